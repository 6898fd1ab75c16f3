import { memoized } from '../../domain/memo.ts';
import { BASIC, flagsOf, GIVEN, isCyrillic, ORDINARY, RARE, SURNAME, THING } from '../lexicon.ts';
import { fold } from '../spelling.ts';
import { isLetter, letterStart, wordEnd } from '../words.ts';

const PATRONYMIC =
  /^(?:\p{L}{2,}[ое]в|иль|кузьм|фом|лук|никит|савв)(?:ич(?:а|у|ем|е)?|(?:ичн|иничн|н)(?:а|ы|е|у|ой))$|^(?:[оу]глы|кызы|[оу]гли|кизи)$/u;
const RUSSIAN_SURNAME =
  /^\p{L}{2,}(?:(?:[ое]в|[иы]н)(?:а|у|ым|е|ой|ы|ых)?|[сц]к(?:ий|ого|ому|им|ом|ая|ой|ую)|[еи]нко|(?:[ую]к|ян)(?:а|у|ом|е)?|дзе|швили|заде)$/u;
const LATIN_SURNAME =
  /^\p{L}{3,}(?:[oe]va?|ová|enko|[sc]k[iya]|skaya|[oe]vich|ić|shvili|dze|sson|sen|escu|poulos|d[oó]ttir)$/u;
const PARTICLE = /^(?:van|von|de[lnr]?|d[aiu]|dos|l[ae]|al|el|bin|binti|ibn|ван|фон|де|аль|ибн)$/;
/** What a capital follows when it only starts a sentence, a cell or a quotation. */
const OPENING = /[^\p{L}\p{N},)]/u;

export const LONGEST_WORD = 30;
const CACHED_WORDS = 20_000;

/** What the word lists and its ending say of a word, wherever it stands. */
interface Traits {
  flags: number;
  folded: string;
  isRussian: boolean;
  casing: 'lower' | 'title' | 'upper';
  isPatronymic: boolean;
  hasSurnameEnding: boolean;
}

const traitsOf = memoized(CACHED_WORDS, (word): Traits => {
  const [folded, isRussian] = [fold(word), isCyrillic(word)];
  const isCapital = (letter: string): boolean => letter !== letter.toLowerCase();
  return {
    flags: flagsOf(word),
    folded,
    isRussian,
    casing: isCapital(word.charAt(0)) ? (word.length > 1 && isCapital(word.slice(-1)) ? 'upper' : 'title') : 'lower',
    isPatronymic: isRussian && PATRONYMIC.test(folded),
    hasSurnameEnding: (isRussian ? RUSSIAN_SURNAME : LATIN_SURNAME).test(folded),
  };
});

/** A word in its text. */
export class Word implements Traits {
  readonly flags: number;
  readonly folded: string;
  readonly isRussian: boolean;
  readonly casing: Traits['casing'];
  readonly isPatronymic: boolean;
  readonly hasSurnameEnding: boolean;

  constructor(
    readonly text: string,
    readonly start: number,
    readonly end: number = wordEnd(text, start),
  ) {
    const traits = traitsOf(text.slice(start, Math.min(end, start + LONGEST_WORD + 1)));
    this.flags = traits.flags;
    this.folded = traits.folded;
    this.isRussian = traits.isRussian;
    this.casing = traits.casing;
    this.isPatronymic = traits.isPatronymic;
    this.hasSurnameEnding = traits.hasSurnameEnding;
  }

  has(flags: number): boolean {
    return (this.flags & flags) !== 0;
  }

  /** No dictionary has it, as with most of the world's names. */
  get isUnknown(): boolean {
    return !this.has(ORDINARY | RARE | THING) && this.folded.length > 2;
  }

  get isFamiliar(): boolean {
    return this.has(GIVEN) && (this.isRussian || this.has(BASIC));
  }

  get isSurname(): boolean {
    return this.has(SURNAME) || (this.isUnknown && this.hasSurnameEnding);
  }

  get isInitial(): boolean {
    return (
      this.folded.length === 1 &&
      (this.casing === 'title' || (/[b-hj-rt-w]/.test(this.folded) && this.text[this.start - 1] === ' '))
    );
  }

  get isParticle(): boolean {
    return PARTICLE.test(this.folded);
  }

  /** Whether it could be a name, given other evidence that one stands here. */
  get mayBeName(): boolean {
    return this.has(GIVEN | SURNAME) || !this.has(ORDINARY | THING) || this.isPatronymic;
  }

  /** Whether it has a capital where an everyday word would have none. */
  get standsOut(): boolean {
    const { text, start } = this;
    return this.casing === 'title' && start > 1 && text[start - 1] === ' ' && !OPENING.test(text.charAt(start - 2));
  }

  /** Whether it is a piece of an id, an address or a path. */
  get isInCode(): boolean {
    const { text, start, end } = this;
    const [before, after] = [text.slice(Math.max(0, start - 2), start), text.slice(end, end + 2)];
    if (/[\d@\]]$/.test(before) || /^[\d@[]/.test(after)) return true;
    // A capital still counts in a file's name, such as `Statement_Omar_Davis.pdf`.
    return this.casing !== 'title' && (/[_/\\#]$|[a-z\d]\.$/.test(before) || /^_|^\.[a-z]/.test(after));
  }

  /** The word after it in one name: past a space, a hyphen, an apostrophe or an initial's full stop. */
  get next(): Word | undefined {
    const { text, end } = this;
    const start = end + (this.folded.length === 1 && text.startsWith('. ', end) ? 2 : 1);
    const isJoined = " -_'’".includes(text.charAt(end)) || (this.folded.length === 1 && text[end] === '.');
    return isJoined && isLetter(text, start) ? new Word(text, start) : undefined;
  }

  get previous(): Word | undefined {
    const { text, start } = this;
    const end = start - (text.startsWith('. ', start - 2) ? 2 : 1);
    if (end <= 0 || !isLetter(text, end - 1) || !" -_'’.".includes(text.charAt(end))) return undefined;
    const word = new Word(text, letterStart(text, end), end);
    return text[end] !== '.' || word.folded.length === 1 ? word : undefined;
  }
}
