import type { JSX } from 'preact';
import { useEffect, useErrorBoundary } from 'preact/hooks';
import { Empty } from './parts/card.tsx';
import { Problem } from './parts/loaded.tsx';
import { href, type Route, useRoute } from './route.ts';
import { AlertScreen } from './screens/alert/alert.tsx';
import { AlertsScreen } from './screens/alert/alerts.tsx';
import { BaselinesScreen } from './screens/baselines/baselines.tsx';
import { InteractionScreen } from './screens/interaction/interaction.tsx';
import { JudgeScreen } from './screens/judge/judge.tsx';
import { OverviewScreen } from './screens/overview/overview.tsx';
import { SlicesScreen } from './screens/slices/slices.tsx';
import { TriageScreen } from './screens/triage/triage.tsx';
import { usePerson } from './session.tsx';
import { toggleTheme } from './theme.ts';
import { useAction } from './use-data.ts';
import { LiveVerdict, VerdictBar } from './verdict.tsx';

const TABS = Object.entries({
  '': 'Overview',
  alerts: 'Alerts',
  slices: 'Slices',
  triage: 'Triage',
  baselines: 'Baselines',
  judge: 'Judge',
});

function Screen({ path: [name = '', id], params }: Route): JSX.Element {
  if (name === '') return <OverviewScreen />;
  if (name === 'alerts') return id ? <AlertScreen id={id} /> : <AlertsScreen params={params} />;
  if (name === 'slices') return <SlicesScreen params={params} />;
  if (name === 'interaction') return <InteractionScreen requestId={params.get('request_id') ?? ''} />;
  if (name === 'triage') return <TriageScreen params={params} />;
  if (name === 'baselines') return <BaselinesScreen id={id} params={params} />;
  if (name === 'judge') return <JudgeScreen />;
  return (
    <Empty title="There is no such view">
      Start from the <a href={href('')}>overview</a>.
    </Empty>
  );
}

/** A screen that fails to draw must not leave its last, perhaps healthy, picture standing. */
function Guarded(route: Route): JSX.Element {
  const [error] = useErrorBoundary();
  return error ? <Problem text={`This view could not be drawn (${error}). Reload the page.`} /> : <Screen {...route} />;
}

function Account(): JSX.Element {
  const { needs_token, by, signOut, rename } = usePerson();
  const { run, error } = useAction();
  return (
    <div class="account">
      <Problem text={error} />
      {by && <span class="muted clip">{by}</span>}
      {by && (
        <button type="button" class="quiet" onClick={() => (needs_token ? run(signOut) : rename(''))}>
          {needs_token ? 'Sign out' : 'Not you?'}
        </button>
      )}
      <button type="button" class="quiet" onClick={toggleTheme} aria-label="Light or dark" title="Light or dark">
        <svg viewBox="0 0 16 16" width="16" height="16" aria-hidden="true">
          <circle cx="8" cy="8" r="6.5" fill="none" stroke="currentColor" stroke-width="1.5" />
          <path d="M8 1.5a6.5 6.5 0 0 1 0 13z" fill="currentColor" />
        </svg>
      </button>
    </div>
  );
}

export function Shell(): JSX.Element {
  const route = useRoute();
  const { service } = usePerson();
  const [name = ''] = route.path;
  const view = route.path.join('/');
  const current = TABS.find(([path]) => path === (name === 'interaction' ? 'slices' : name));
  useEffect(() => {
    scrollTo(0, 0);
  }, [view]);
  return (
    <LiveVerdict view={view} title={[current?.[1], service, 'shadoweval'].filter(Boolean).join(' · ')}>
      <header class="top">
        <a class="brand" href={href('')}>
          <img src="icon.svg" alt="shadoweval" width="22" height="22" />
          <span class="clip">{service}</span>
        </a>
        <nav class="tabs" aria-label="Screens">
          {TABS.map((tab) => (
            <a key={tab[0]} href={href(tab[0])} aria-current={tab === current ? 'page' : undefined}>
              {tab[1]}
            </a>
          ))}
        </nav>
        <Account />
      </header>
      <VerdictBar isOverview={name === ''} />
      <main class="page stack">
        <Guarded key={view} {...route} />
      </main>
      <footer class="page muted small">Times are UTC. Intervals are 95%. Records are shown as masked.</footer>
    </LiveVerdict>
  );
}
