import type { JSX } from 'preact';
import { href } from '../route.ts';

const VIEWS: [RegExp, string][] = [
  [/^alerts show (\d+)$/, 'alerts/$1'],
  [/^alerts list$/, 'alerts'],
  [/^baseline (approve|regrade|list|show)$/, 'baselines'],
  [/^cases list$/, 'triage'],
  [/^cases show (\d+)$/, 'triage?id=$1'],
  [/^cases undo \d+$/, 'triage?state=rejected'],
  [/^interactions list$/, 'slices'],
  [/^judge calibrate$/, 'judge'],
];

function Command({ text }: { text: string }): JSX.Element {
  const view = VIEWS.find(([pattern]) => pattern.test(text));
  const code = <code>{text}</code>;
  return view ? <a href={href(text.replace(...view))}>{code}</a> : code;
}

/** For the server's own words. A record's text never comes through here. */
export function Message({ text }: { text: string }): JSX.Element {
  const parts = text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? <Command key={at} text={part} /> : part));
  return <span class="message">{parts}</span>;
}

export function Remarks({ texts }: { texts: string[] }): JSX.Element | null {
  if (texts.length === 0) return null;
  return (
    <ul class="remarks">
      {texts.map((text) => (
        <li key={text}>
          <Message text={text} />
        </li>
      ))}
    </ul>
  );
}
