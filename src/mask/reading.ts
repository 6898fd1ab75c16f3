import { type KeyField, LIKELY_NAME, type PersonalKeys } from './keys.ts';
import { mentionsIn } from './mentions.ts';
import { NAME_WORDS, namesIn } from './names/find.ts';
import { sign, skim } from './skim.ts';
import { plain } from './spelling.ts';
import type { Entry } from './wrappings/entries.ts';
import { type Unescaped, unescaped } from './wrappings/escapes.ts';
import { markupEntries } from './wrappings/markup.ts';
import { pairEntries } from './wrappings/pairs.ts';
import { tableEntries } from './wrappings/tables.ts';

/** Under these keys, Charlotte and Mercedes are not people. */
const OF_A_THING =
  /(?:^| )(?:city|town|state|country|region|origin|destination|airport|brand|make|model|product|merchant|company|plan|colou?r|version|город|страна|бренд|модель|товар|тариф)(?: name)?$/;
const ESCAPE = sign(/[\\%&]/);
const VARIANT = sign((token) => plain(token) !== token);
const PAIR = sign(/[:=]/);
const MARKUP = sign(/</);
const ROWS = sign(/[\n[(]/);

/** What a text says of itself, before it is searched for values. Ranges are those of the unescaped text. */
export interface Reading {
  /** Unescaped, and with plain spaces, dashes and digits. */
  text: string;
  signs: number;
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
  const sent = skim(written, NAME_WORDS);
  const undone = sent.signs & ESCAPE ? unescaped(written) : undefined;
  const text = undone || sent.signs & VARIANT ? plain(undone?.text ?? written) : written;
  const { signs, words } = text === written ? sent : skim(text, NAME_WORDS);
  const mentions = mentionsIn(text, signs);
  // In a tool's name or a label, one word that is also a name is a coincidence.
  if (words.length > 0 && !field.kind && (!identifier || text.includes(' '))) {
    const names = namesIn(text, words);
    if (names.length > 0 && !OF_A_THING.test(field.key)) for (const name of names) mentions.push([LIKELY_NAME, name]);
  }
  const keyed = signs & PAIR ? pairEntries(text, fromTool, keys) : [];
  if (signs & MARKUP) for (const entry of markupEntries(text, keys)) keyed.push(entry);
  if (signs & ROWS) for (const entry of tableEntries(text, keys)) keyed.push(entry);
  return { text, signs, unescaped: undone, keyed, mentions };
}
