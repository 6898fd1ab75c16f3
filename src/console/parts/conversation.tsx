import { Fragment, type JSX } from 'preact';
import { plural } from '../../domain/format.ts';
import { allTurns, gradedTurns, type Interaction, type ToolCall, type Turn } from '../../domain/interaction.ts';
import { type Json, textOf } from '../../domain/json.ts';
import { usePerson } from '../session.tsx';
import { Badge } from './badge.tsx';
import { Marked } from './marked.tsx';

interface Quoted {
  /** The verdicts' evidence. */
  quotes: string[];
}

const readable = (value?: Json): string =>
  typeof value === 'object' && value !== null ? JSON.stringify(value, null, 2) : textOf(value);

function Speech({ who, text, quotes }: Quoted & { who: 'User' | 'Agent'; text: string }): JSX.Element {
  return (
    <div class={`speech ${who.toLowerCase()}`}>
      <span class="who">{who}</span>
      <p class="text" dir="auto">
        {text === '' ? <i class="muted">No reply</i> : <Marked text={text} quotes={quotes} />}
      </p>
    </div>
  );
}

interface AsideProps extends Quoted {
  who: string;
  name: string;
  parts: Record<string, string>;
  failed?: boolean;
}

/** Folded, unless it failed or holds evidence. */
function Aside({ who, name, parts, failed, quotes }: AsideProps): JSX.Element {
  const texts = Object.entries(parts).filter(([, text]) => text !== '');
  const isEvidence = quotes.some((quote) => quote && texts.some(([, text]) => text.includes(quote)));
  return (
    <div class="speech">
      <span class="who">{who}</span>
      <details class="aside" open={failed || isEvidence}>
        <summary>
          <Marked text={name} quotes={quotes} /> {failed && <Badge tone="bad">Failed</Badge>}{' '}
          <span class="muted">{texts[0]?.[1].slice(0, 200)}</span>
        </summary>
        {texts.map(([label, text]) => (
          <div key={label}>
            <span class="who">{label}</span>
            <pre class="text">
              <Marked text={text} quotes={quotes} />
            </pre>
          </div>
        ))}
      </details>
    </div>
  );
}

function Call({ call, quotes }: Quoted & { call: ToolCall }): JSX.Element {
  const { name, said, result, error } = call;
  const parts = {
    Arguments: readable(call.arguments),
    Result: readable(result),
    Error: error === true ? '' : (error ?? ''),
  };
  return (
    <>
      {said && <Speech who="Agent" text={said} quotes={quotes} />}
      <Aside who="Tool" name={name} parts={parts} failed={error !== undefined} quotes={quotes} />
    </>
  );
}

function Exchange({ turn: { input, tool_calls, output }, quotes }: Quoted & { turn: Turn }): JSX.Element {
  return (
    <>
      {input && <Speech who="User" text={input} quotes={[]} />}
      {tool_calls.map((call, at) => (
        <Call key={at} call={call} quotes={quotes} />
      ))}
      <Speech who="Agent" text={readable(output)} quotes={quotes} />
    </>
  );
}

function holdsEvidence({ output, tool_calls }: Turn, quotes: string[]): boolean {
  const texts = [output, ...tool_calls.flatMap(Object.values)].map(readable);
  return quotes.some((quote) => quote && texts.some((text) => text.includes(quote)));
}

/** Evidence is marked only where fault can lie: in what the agent did in the graded turns. */
export function Conversation({ interaction, quotes }: Quoted & { interaction: Interaction }): JSX.Element {
  const { system, context, reference } = interaction;
  const graded = gradedTurns(interaction, usePerson().unit);
  const turns = allTurns(interaction);
  const exchanges = turns.map((turn, at) => (
    <Fragment key={at}>
      {at > 0 && turn === graded[0] && <p class="divider">The graded turn</p>}
      <Exchange turn={turn} quotes={graded.includes(turn) ? quotes : []} />
    </Fragment>
  ));
  // A long conversation opens one turn before its evidence, so that the reader need not hunt for it.
  const focus = graded.find((turn) => holdsEvidence(turn, quotes)) ?? graded[0] ?? interaction;
  const folded = Math.max(0, turns.indexOf(focus) - 1);
  return (
    <div class="conversation">
      {system && <Aside who="System" name="prompt" parts={{ Text: system }} quotes={[]} />}
      {context.map(({ id, text }, at) => (
        <Aside key={at} who="Context" name={id ?? 'passage'} parts={{ Text: text }} quotes={[]} />
      ))}
      {folded > 0 && (
        <details class="earlier">
          <summary>{plural(folded, 'earlier turn')}</summary>
          <div class="conversation">{exchanges.slice(0, folded)}</div>
        </details>
      )}
      {exchanges.slice(folded)}
      {reference && <Aside who="Reference" name="answer" parts={{ Text: reference }} quotes={[]} />}
    </div>
  );
}
