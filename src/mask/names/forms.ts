import { memoized } from '../../domain/memo.ts';
import { BASIC, flagsOf, isCyrillic, ORDINARY, RARE, THING } from '../lexicon.ts';
import { NOT_NAMES, nameForms } from '../rewordings.ts';
import { fold } from '../spelling.ts';
import { wordsIn } from '../words.ts';

const CACHED_NAMES = 10_000;

interface NameForm {
  form: string;
  words: string[];
  spelling: string;
  isEveryday: boolean;
}

/** The form of a name from which its other cases are made, so that «Ивану» and «Иван» get one placeholder. */
function nominativeOf(name: string): string {
  if (!isCyrillic(name) || flagsOf(name) & BASIC) return name;
  const stems = [1, 2, 3].map((letters) => name.slice(0, -letters));
  const bases = stems.flatMap((stem) => ['', 'а', 'я', 'й', 'ь', 'ий', 'ая', 'ел'].map((ending) => stem + ending));
  const fitting = bases.filter((base) => nameForms(base).includes(name));
  const isWhole = /(?:[ое]в|[иы]н|ич|[вч]на|кий|кая|[ую]к|ян)$/;
  const listed = fitting.find((base) => flagsOf(base) & BASIC);
  return (
    listed ??
    (isWhole.test(name)
      ? name
      : (fitting.find((base) => isWhole.test(base)) ?? name.replace(/(?<=[ое]в|[иы]н)ой$/, 'а')))
  );
}

/** The ways in which one word of a name may be written elsewhere in its record, in lower case. */
export const formsOfName = memoized(CACHED_NAMES, (word): NameForm[] => {
  const seen = fold(word);
  const parts = new Set([seen, ...seen.split('-').filter((part) => part.length > 2)]);
  return [...parts]
    .filter((part) => part.length > 1 && !NOT_NAMES.has(part))
    .flatMap((part) => {
      const spelling = nominativeOf(part);
      return [...new Set([part, spelling, ...nameForms(spelling)])].map((form) => ({
        form,
        words: wordsIn(form),
        spelling,
        isEveryday: form.length < 3 || (flagsOf(form) & (ORDINARY | RARE | THING)) !== 0,
      }));
    });
});
