import type { JSX } from 'preact';
import { href } from '../route.ts';

/** The server words its messages for the command line. These are the console's names for the same things. */
const FIELDS = new Map([
  ['add --force', 'tick “Approve it as it is”'],
  ['--from', '“From”'],
  ['--to', '“To”'],
  ['--exclude', '“Leave out”'],
  ['--expect', '“Expectations”'],
  ['--forbid', '“Forbidden phrases”'],
  ['--reference', '“Reference”'],
  ['--id', '“Case name”'],
  ['--by', '“Your name”'],
  ['--reason', '“Reason”'],
]);
const VIEWS: [RegExp, string][] = [
  [/^alerts show (\d+)$/, 'alerts/$1'],
  [/^alerts list$/, 'alerts'],
  [/^baseline (approve|regrade|list)$/, 'baselines'],
  [/^cases list$/, 'triage'],
  [/^judge calibrate$/, 'judge'],
];

function Command({ text }: { text: string }): JSX.Element {
  const view = VIEWS.find(([pattern]) => pattern.test(text));
  const code = <code>{text}</code>;
  return view ? <a href={href(text.replace(...view))}>{code}</a> : code;
}

/** For the server's own words. A record's text never comes through here. */
export function Message({ text }: { text: string }): JSX.Element {
  const parts = text
    .split(/`([^`]+)`/)
    .map((part, at) =>
      at % 2 ? (
        <Command key={at} text={part} />
      ) : (
        part.replace(/add --force|--[a-z]+/g, (flag) => FIELDS.get(flag) ?? flag)
      ),
    );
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
