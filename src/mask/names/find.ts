import { GIVEN, ORDINARY, SURNAME, THING } from '../lexicon.ts';
import { NOT_NAMES } from '../rewordings.ts';
import { type Skimmed, sign, type Wanted } from '../skim.ts';
import { isLetter } from '../words.ts';
import { CUE_END, cueBefore, isInAPlace, namesAThing } from './cues.ts';
import { LONGEST_WORD, Word } from './word.ts';

const MOST_WORDS = 6;
const CLAUSE_END = /^(?:[,.!?;)\n]|$| [-—–]| (?:and|from|here|и|из)\b)/;
const CALENDAR = /day$|^(?:january|february|march|july|\p{L}+ber)$/u;
const SPEAKS =
  /^ (?:said|told|promised|wrote|called|asked|(?:сказал|обещал|пообещал|написал|звонил|позвонил|ответил|просил|попросил|перевел|отправил)а?)(?!\p{L})|^, (?!котор|что|как|and|or)/u;
const INITIALS_AFTER = /^ \p{Lu}\. ?\p{Lu}(?!\p{L})/u;
const INITIALS_BEFORE = /(?<![\p{L}.])(?!U\.S|U\.K|P\.S|[AP]\.M|D\.C|Т\. ?[ДЕКП])\p{Lu}\. ?\p{Lu}\. ?$/u;

/** Whether a word in lower case or in capitals, where neither says anything, belongs to the name beside it. */
function joinsUncased(word: Word, name: Word): boolean {
  if (word.casing !== name.casing) return word.casing === 'upper' && word.isRussian && word.isSurname;
  if (!word.isRussian) {
    const isSurname = word.isSurname || (word.start > name.start && name.isFamiliar && word.folded.length > 4);
    return word.folded.length > 3 && !word.has(ORDINARY) && (isSurname || word.isFamiliar);
  }
  if (word.isSurname || (word.has(GIVEN) && (!word.has(ORDINARY) || name.isPatronymic))) return true;
  return word.hasSurnameEnding && word.folded.length > 6 && (name.isPatronymic || name.next?.isPatronymic === true);
}

/** Whether a word belongs to the name that stands right beside it. */
function joins(word: Word, name: Word): boolean {
  if (word.isRussian !== name.isRussian || word.folded.length < 2 || NOT_NAMES.has(word.folded) || word.isInCode)
    return false;
  if (word.isPatronymic && !(word.has(ORDINARY) && word.folded.endsWith('ой'))) return true;
  if (word.casing !== 'title') return joinsUncased(word, name);
  const follows = word.start > name.start;
  if (follows && word.text[word.start - 1] === '-' && word.next?.casing !== 'title') return true;
  if (word.isRussian) {
    if (word.has(GIVEN) || word.isSurname) return true;
    if (!follows && (word.has(THING) || isInAPlace(word))) return name.isPatronymic;
    return word.mayBeName || (word.standsOut && !/^(?:вы|ва[смш].{0,3})$/.test(word.folded));
  }
  if (!word.has(ORDINARY | THING)) return true;
  // "Denise Archer" is one name, and neither "Will Omar pay?" nor "Omar Davis Gold" is.
  if (!follows) return word.isFamiliar;
  if (CALENDAR.test(word.folded) && !word.has(SURNAME)) return false;
  if (name.has(GIVEN) && !word.has(ORDINARY)) return true;
  if (name.isFamiliar)
    return word.mayBeName || (!name.has(ORDINARY) && word.folded.length > 2 && word.next?.casing !== 'title');
  return word.has(SURNAME) && (name.has(ORDINARY) ? name.has(GIVEN) : !(name.has(SURNAME) && word.has(ORDINARY)));
}

/** The words of a name on one side of a word of it. Initials and particles count when more of the name lies past them. */
function extend(from: Word, side: 'next' | 'previous'): Word[] {
  const words: Word[] = [];
  let [name, taken] = [from, 0];
  for (let word = from[side]; word && words.length < MOST_WORDS; word = word[side]) {
    const isJoined = joins(word, name) && !(word.isParticle && word.casing === 'lower');
    if (!isJoined && !word.isInitial && !word.isParticle) break;
    words.push(word);
    if (isJoined) [name, taken] = [word, words.length];
    // O'Brien, D'Souza.
    else if (side === 'previous' && word.isInitial && /['’]/.test(word.text.charAt(word.end))) taken = words.length;
  }
  return words.slice(0, taken);
}

function hasInitials(word: Word): boolean {
  const { text, start, end } = word;
  if (word.casing === 'lower') return false;
  const mayBeSurname = word.mayBeName || (word.isRussian && word.hasSurnameEnding);
  if (INITIALS_BEFORE.test(text.slice(Math.max(0, start - 7), start)))
    return mayBeSurname || (word.isRussian && text[start - 1] === '.');
  if (INITIALS_AFTER.test(text.slice(end, end + 7))) return mayBeSurname || (word.isRussian && word.standsOut);
  const [previous, next] = [word.previous, word.next];
  if (previous?.isInitial && text[previous.end] === '.')
    return word.isRussian
      ? mayBeSurname && (word.hasSurnameEnding || !word.has(ORDINARY))
      : word.isUnknown || (word.isSurname && !word.has(ORDINARY));
  return next?.isInitial === true && text[next.end] === '.' && (word.isFamiliar || (word.isRussian && word.isSurname));
}

function isAnnounced(word: Word): boolean {
  const cue = cueBefore(word);
  if (!cue) return false;
  const isLast = CLAUSE_END.test(word.text.slice(word.end, word.end + 6));
  if (word.casing !== 'title') {
    if (word.isFamiliar) return !word.has(ORDINARY | THING) || (cue === 'stated' && isLast);
    if (cue === 'stated' || cue === 'title')
      return (word.isUnknown && word.folded.length > 3) || (word.isSurname && (word.isRussian || !word.has(ORDINARY)));
    return word.isUnknown && word.has(GIVEN) && word.folded.length > 3;
  }
  if (cue === 'title') return word.mayBeName || !word.isRussian;
  if (cue === 'stated') return word.mayBeName || isLast;
  if (word.has(THING) && !word.has(GIVEN | SURNAME)) return false;
  if (word.has(ORDINARY | THING)) return word.isFamiliar ? isLast || cue === 'role' : word.has(GIVEN) && isLast;
  return cue === 'greeting' || word.has(GIVEN | SURNAME) || word.hasSurnameEnding;
}

/** Whether it is said to speak, or is spoken to. */
function speaks({ text, end }: Word): boolean {
  return SPEAKS.test(text.slice(end, end + 14));
}

function isRussianName(word: Word): boolean {
  const isPlain = !word.has(ORDINARY);
  if (word.isPatronymic) return isPlain || word.standsOut;
  if (word.has(GIVEN)) {
    if (word.casing === 'title') return isPlain || word.standsOut || speaks(word) || extend(word, 'next').length > 0;
    return (isPlain && word.folded.length > 2) || (word.next?.isSurname === true && !word.next.has(ORDINARY));
  }
  if (word.casing !== 'title') return isPlain && word.has(SURNAME) && !word.has(THING);
  if (word.has(SURNAME)) return isPlain || word.standsOut;
  // Two words that Russian does not have, each with a capital, are a foreign name.
  const isForeign = (each?: Word): boolean => each?.casing === 'title' && each.isRussian && !each.has(ORDINARY | THING);
  if (isForeign(word) && word.text[word.end] === ' ' && isForeign(word.next)) return true;
  if (!word.hasSurnameEnding || word.has(THING)) return false;
  // An adjective in «-ский» is more often a place's than a person's.
  if (/[сц]к..?.?$/.test(word.folded)) return isPlain && word.standsOut;
  return isPlain;
}

function isLatinName(word: Word): boolean {
  const isPlain = !word.has(ORDINARY | THING);
  if (word.casing !== 'title') {
    if (!word.isFamiliar || word.has(ORDINARY)) return false;
    return (word.isUnknown && word.folded.length > 4) || extend(word, 'next').length > 0;
  }
  if (isPlain && (word.isFamiliar || (word.has(GIVEN) && word.standsOut))) return true;
  if (word.isUnknown && word.folded.length > 3) {
    if (word.has(GIVEN) || word.hasSurnameEnding || (word.has(SURNAME) && word.standsOut)) return true;
  }
  const surname = extend(word, 'next').at(-1);
  if (!surname) return word.isFamiliar && !word.has(THING) && speaks(word);
  if (!word.has(ORDINARY))
    return word.has(GIVEN) || (word.isUnknown && (surname.has(SURNAME) || !surname.has(ORDINARY | THING)));
  if (word.isFamiliar) return word.standsOut || surname.has(SURNAME);
  const isMidSentence = word.standsOut && word.previous?.casing === 'lower';
  return word.has(GIVEN) && surname.has(SURNAME) && (isMidSentence || !surname.has(ORDINARY | THING));
}

function isName(word: Word, isLed: boolean): boolean {
  if (word.isInCode || NOT_NAMES.has(word.folded)) return false;
  return (
    (word.isRussian ? isRussianName(word) : isLatinName(word)) || hasInitials(word) || (isLed && isAnnounced(word))
  );
}

/** A word by itself, if it could start a name in some company. */
function candidate(token: string): Word | undefined {
  return token.length > 1 && token.length <= LONGEST_WORD && isLetter(token, 0) ? new Word(token, 0) : undefined;
}

/** The words that are worth a look wherever they stand, and those that are only after a cue or an initial. */
export const NAME_WORDS: Wanted = {
  alone: sign((token) => {
    const word = candidate(token);
    if (!word) return /^[А-ЯA-HJ-Z]$/.test(token);
    if (word.casing === 'title')
      return word.isRussian ? word.mayBeName : word.has(GIVEN) || !word.has(ORDINARY | THING);
    if (!word.isRussian) return word.isFamiliar && !word.has(ORDINARY);
    return word.has(GIVEN) || (!word.has(ORDINARY) && (word.has(SURNAME) || word.isPatronymic));
  }),
  leads: sign((token) => CUE_END.test(token) || /^\p{Lu}$/u.test(token)),
  follows: sign((token) => {
    const word = candidate(token);
    return (
      word !== undefined &&
      (word.casing === 'title' || word.isUnknown || word.isFamiliar || (word.isRussian && word.isSurname))
    );
  }),
};

/** People's names in free text, each with all its words but the initials at its ends. `wanted` are its `NAME_WORDS`. */
export function namesIn(text: string, wanted: Skimmed['words']): string[] {
  const names: string[] = [];
  let taken = 0;
  for (const { start, isLed } of wanted) {
    if (start < taken) continue;
    const here = new Word(text, start);
    // An initial points to the surname before it.
    const word = here.isInitial ? (text[here.end] === '.' ? here.previous : undefined) : here;
    if (word && word.start >= taken && word.folded.length > 1 && isName(word, isLed)) {
      const before = extend(word, 'previous').filter((each) => each.start >= taken);
      const words = [...before.reverse(), word, ...extend(word, 'next')];
      taken = (words.at(-1) as Word).end;
      if (!namesAThing(words)) names.push(text.slice(words[0]?.start, taken));
    }
  }
  return names;
}

/** How much of the start of a text reads as a name, where a label has said that one may follow. */
export function nameLength(text: string): number {
  const first = isLetter(text, 0) ? new Word(text, 0) : undefined;
  if (!first?.mayBeName || NOT_NAMES.has(first.folded)) return 0;
  const { end } = extend(first, 'next').at(-1) ?? first;
  // "Will be shown here" begins with a name too.
  return end === first.end && first.has(ORDINARY) && first.next ? 0 : end;
}
