import { formatNumber, plural } from '../../domain/format.ts';
import { type Json, textOf } from '../../domain/json.ts';
import { placeholdersIn } from '../../mask/masker.ts';
import { heading, page, printable, table } from '../terminal.ts';

interface Change {
  path: string;
  masked: string;
}

export interface Preview {
  read: number;
  changed: number;
  invalid: number;
  /** Distinct values in each record, added up by kind. */
  found: Record<string, number>;
  records: { place: string; found: Record<string, number>; changes: Change[] }[];
}

const CONTEXT = 30;

const hasParts = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

/** Paths and texts both come from the masked side, since a key can be personal too. */
export function changesIn(raw: unknown, masked: unknown, path = ''): Change[] {
  if (!hasParts(raw) || !hasParts(masked)) return raw === masked ? [] : [{ path, masked: textOf(masked as Json) }];
  return Object.entries(masked).flatMap(([key, value]) =>
    changesIn(raw[key], value, Array.isArray(masked) ? `${path}[${key}]` : path ? `${path}.${key}` : key),
  );
}

/** The placeholders, each with a few words on either side. */
function excerpt(text: string): string {
  const spans = [...placeholdersIn(text), { start: text.length, end: text.length }];
  const pieces = spans.map(({ start, end }, at) => {
    const gap = text.slice(spans[at - 1]?.end ?? 0, start);
    const kept = gap.length > 2 * CONTEXT ? `${gap.slice(0, CONTEXT)}…${gap.slice(-CONTEXT)}` : gap;
    return kept + text.slice(start, end);
  });
  return pieces.join('').toWellFormed();
}

export function previewPage({ read, changed, invalid, found, records }: Preview): string {
  const lineOf = ({ path, masked }: Change): string =>
    `  ${printable(`${path}: ${excerpt(masked)}`.replace(/\s+/g, ' '))}`;
  const kinds = Object.entries(found).map(([kind, values]) => [kind, formatNumber(values)]);
  return page(
    ...records.map(({ place, changes }) => [heading(place), ...changes.map(lineOf)].join('\n')),
    changed > records.length && `… and ${plural(changed - records.length, 'more record')}. Raise --limit to see them.`,
    kinds.length > 0 && table(['KIND', 'VALUES'], kinds),
    `Read ${plural(read, 'record')}: ${formatNumber(changed)} would change, ${formatNumber(invalid)} invalid.`,
  );
}
