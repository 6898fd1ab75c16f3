import type { JSX } from 'preact';

/** A record's text, as text, with every occurrence of each quote marked. */
export function Marked({ text, quotes }: { text: string; quotes: string[] }): JSX.Element {
  const patterns = quotes
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
    .map((quote) => quote.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const parts = patterns.length > 0 ? text.split(new RegExp(`(${patterns.join('|')})`)) : [text];
  return <>{parts.map((part, at) => (at % 2 ? <mark key={at}>{part}</mark> : part))}</>;
}
