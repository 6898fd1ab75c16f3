import { type ComponentChildren, createContext, type JSX } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import type { Role } from '../config/schema.ts';
import type { Session } from '../server/api/session.ts';
import { SIGNED_OUT, send } from './api.ts';
import { Field, Form } from './parts/form.tsx';
import { Loaded, Problem } from './parts/loaded.tsx';
import { useAction, useData } from './use-data.ts';

interface Person extends Session {
  /** The token's name, or else the one typed into this browser. Empty until then. */
  by: string;
  rename(name: string): void;
  signOut(): Promise<void>;
  /** Why this person may not do what needs a role. Undefined if they may. */
  lacks(role: Role): string | undefined;
}

const NAME_KEY = 'shadoweval.name';
const PersonContext = createContext<Person | undefined>(undefined);

export function usePerson(): Person {
  return useContext(PersonContext) as Person;
}

function SignIn({ service, onDone }: { service: string; onDone(): void }): JSX.Element {
  const { run, error, isBusy } = useAction();
  return (
    <main class="sign-in card padded stack">
      <img src="icon.svg" alt="" width="36" height="36" />
      <h1>Sign in to {service}</h1>
      <Form class="stack" onSubmit={({ token }) => run(() => send('session', { token }).then(onDone))}>
        <Field label="Token" hint="One of auth.tokens in the monitor's config.">
          <input name="token" type="password" autocomplete="current-password" required />
        </Field>
        <Problem text={error} />
        <button type="submit" class="primary" disabled={isBusy}>
          Sign in
        </button>
      </Form>
    </main>
  );
}

/** Shows its children once the person may read. The address is kept, so a page's link survives signing in. */
export function SessionGate({ children }: { children: ComponentChildren }): JSX.Element {
  const data = useData<Session>('session');
  const [typed, setTyped] = useState(localStorage.getItem(NAME_KEY) ?? '');
  useEffect(() => addEventListener(SIGNED_OUT, data.reload), []);
  const personOf = (session: Session): Person => ({
    ...session,
    by: session.name ?? typed,
    rename: (name) => {
      localStorage.setItem(NAME_KEY, name.trim());
      setTyped(name.trim());
    },
    signOut: () => send('session', {}, 'DELETE').then(data.reload),
    lacks: (role) =>
      session.roles.includes(role) ? undefined : `This needs the role "${role}", which your token lacks.`,
  });
  return (
    <Loaded data={data}>
      {(session) =>
        session.roles.includes('read') ? (
          <PersonContext.Provider value={personOf(session)}>{children}</PersonContext.Provider>
        ) : (
          <SignIn service={session.service} onDone={data.reload} />
        )
      }
    </Loaded>
  );
}
