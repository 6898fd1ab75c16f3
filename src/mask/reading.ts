import { type KeyField, LIKELY_NAME, type PersonalKeys } from './keys.ts';
import { mentionsIn } from './mentions.ts';
import { namesIn } from './names/find.ts';
import { plain } from './spelling.ts';
import type { Entry } from './wrappings/entries.ts';
import { type Unescaped, unescaped } from './wrappings/escapes.ts';
import { markupEntries } from './wrappings/markup.ts';
import { pairEntries } from './wrappings/pairs.ts';
import { tableEntries } from './wrappings/tables.ts';

/** Under these keys, Charlotte and Mercedes are not people. */
const OF_A_THING =
  /(?:^| )(?:city|town|state|country|region|origin|destination|airport|brand|make|model|product|merchant|company|plan|colou?r|version|город|страна|бренд|модель|товар|тариф)(?: name)?$/;
const SHORTEST_PAIR = 5;

/** What a text says of itself, before it is searched for values. Ranges are those of the unescaped text. */
export interface Reading {
  unescaped: Unescaped | undefined;
  /** The values that stand under a personal key written in the text. */
  keyed: Entry[];
  /** The values that its sentences give away. */
  mentions: [kind: string, value: string][];
}

export function read(
  written: string,
  { field, identifier }: { field: KeyField; identifier?: boolean },
  fromTool: boolean,
  keys: PersonalKeys,
): Reading {
  const undone = unescaped(written);
  const text = plain(undone?.text ?? written);
  const mentions = mentionsIn(text);
  // In a tool's name or a label, one word that is also a name is a coincidence.
  if (!field.kind && (!identifier || text.includes(' '))) {
    const names = namesIn(text);
    if (names.length > 0 && !OF_A_THING.test(field.key)) for (const name of names) mentions.push([LIKELY_NAME, name]);
  }
  const keyed =
    text.length < SHORTEST_PAIR || !/[:=<\n[(]/.test(text)
      ? []
      : pairEntries(text, fromTool, keys).concat(markupEntries(text, keys), tableEntries(text, keys));
  return { unescaped: undone, keyed, mentions };
}
