import { HANDLE, LIKELY_NAME } from './keys.ts';
import { Match } from './match.ts';
import { areAdjacent, isAbout, withInitials } from './names/context.ts';
import { formsOfName } from './names/forms.ts';
import type { MaskedRange } from './ranges.ts';
import { dateForms, EVERYDAY_NAMES, NOT_NAMES, nameForms } from './rewordings.ts';
import { digitsOf, fold, NATIONAL_DIGITS } from './spelling.ts';
import { classes, classify, DIGIT, GAP, IDEOGRAPH, wordEnd, wordStart, wordsIn } from './words.ts';

/** Bounds the work done at each word of a text. A longer value is recognised by its start. */
const MOST_WORDS = 24;
const LONGEST_GAP = 3;
/** A shorter value, such as a flat number, would match all over the record. */
const SHORTEST_VALUE = 4;
const SPACED_NUMBER = /^[+(]{0,2}\d(?:[ ().-]{0,3}\d){6,19}$/;
const NAME_IN_HANDLE = /^([a-z]{2,20})[._]([a-z]{2,20})[._]?\d{0,8}\.?$/;
export const NAME_WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}'’-]{0,63}/gu;

interface Known {
  kind: string;
  spelling: string;
  /** Also an everyday word, so it needs a capital or another name beside it. */
  everyday?: boolean;
  /** No key gave it. */
  likely?: boolean;
}

interface Node {
  known?: Known;
  next?: Map<string, Node>;
}

type Found = MaskedRange & Known;

const OUTLINES = 2048;

/** A cheap hash of a word's ends and length. */
function outline(text: string, start: number, end: number): number {
  return (text.charCodeAt(start) * 961 + text.charCodeAt(end - 1) * 31 + (end - start) * 7) & (OUTLINES - 1);
}

const A_NUMBER = -1;

export function outlinesIn(text: string): number[] {
  const outlines = wordsIn(fold(text)).map((word) => outline(word, 0, word.length));
  return /\d/.test(text) ? [...outlines, A_NUMBER] : outlines;
}

/** The values that a record holds under personal keys, in a tree of words: the search is as fast for thousands as for one. */
export class KnownValues {
  readonly #root: Node = {};
  /** Marks the outline of each first word, which rules out most words without copying them. */
  #outlines: Uint8Array | undefined;
  readonly #numbers = new Map<string, Known>();
  readonly #added = new Set<string>();

  get isEmpty(): boolean {
    return !this.#outlines && this.#numbers.size === 0;
  }

  add(kind: string, value: string): void {
    // An address is found by its shape; looking for its words would only join neighbours.
    if (kind === 'email' || this.#added.has(`${kind} ${value}`)) return;
    this.#added.add(`${kind} ${value}`);
    const known = { kind, spelling: value };
    if (kind === 'name') {
      for (const word of value.match(NAME_WORD) ?? []) this.#addName(word);
    } else if (kind === LIKELY_NAME) {
      const words = value.match(NAME_WORD) ?? [];
      for (const word of words) {
        for (const { form, words: parts, spelling, isEveryday } of formsOfName(word)) {
          // «меня зовут вера» shows that this writer uses no capitals.
          const everyday = isEveryday && !(words.length === 1 && form === word);
          this.#addPhrase(form, { kind: 'name', spelling, everyday, likely: true }, parts);
        }
      }
    } else if (kind === HANDLE) {
      // These are only probably names, so they count as everyday words until a name field confirms them.
      const words = NAME_IN_HANDLE.exec(fold(value))?.slice(1) ?? [];
      if (words.some((word) => NOT_NAMES.has(word))) return;
      for (const word of words) this.#addPhrase(word, { kind: 'name', spelling: word, everyday: true, likely: true });
    } else if (kind === 'birth_date') {
      if (value.length >= 6) for (const form of [value, ...dateForms(value)]) this.#addPhrase(form, known);
    } else if (SPACED_NUMBER.test(value)) {
      const digits = digitsOf(value);
      const national = digits.slice(-NATIONAL_DIGITS);
      const forms = kind === 'phone' ? ['', '0', '1', '7', '8'].map((prefix) => prefix + national) : [];
      for (const form of [digits, ...forms]) this.#numbers.set(form, known);
    } else if (value.length >= SHORTEST_VALUE) {
      this.#addPhrase(value, known);
      if (kind === 'address') this.#addStreet(value);
    }
  }

  /**
   * In an identifier, such as a tool's name or a version, one word of a name is taken for a coincidence: a customer
   * called Claude must not rename the model.
   */
  find(text: string, identifier: boolean): MaskedRange[] {
    if (this.isEmpty) return [];
    const folded = fold(text);
    const found: Found[] = [];
    const hasNumbers = this.#numbers.size > 0;
    // `wordStart` and `wordEnd` are written out, as this loop runs over every character of most records.
    for (let start = 0, end = 1; start < folded.length; start = end++) {
      const code = folded.charCodeAt(start);
      const kind = classes[code] || classify(code);
      if (kind === GAP) continue;
      for (; end < folded.length && kind !== IDEOGRAPH; end++) {
        const next = folded.charCodeAt(end);
        if ((classes[next] || classify(next)) !== kind) break;
      }
      const phrase = this.#hasOutline(outline(folded, start, end)) ? this.#phraseAt(folded, start) : undefined;
      const hit = phrase ?? (hasNumbers && kind === DIGIT ? this.#numberAt(folded, start) : undefined);
      if (hit) found.push(hit);
      end = hit?.end ?? end;
    }
    if (found.length === 0) return found;
    const kept = found.filter((hit, index) => {
      const value = text.slice(hit.start, hit.end);
      if (hit.kind !== 'name') return !/^\d{1,20}$/.test(value) || !new Match(text, hit.start, value, '').isAmount;
      if (areOneName(text, found[index - 1], hit) || areOneName(text, hit, found[index + 1])) return true;
      if (isAbout(text, hit)) return false;
      if (!hit.everyday && !identifier) return true;
      return /^\p{Lu}/u.test(value) && (!identifier || value === text);
    });
    return withInitials(text, kept);
  }

  /** False if no known value is in a text whose words have these outlines. */
  mayBeAmong(outlines: readonly number[]): boolean {
    return outlines.some((bit) => (bit === A_NUMBER ? this.#numbers.size > 0 : this.#hasOutline(bit)));
  }

  #hasOutline(bit: number): boolean {
    return ((this.#outlines?.[bit >> 3] ?? 0) & (1 << (bit & 7))) !== 0;
  }

  /** Equal for two sets of values that would be found alike in a text with these words and digits. */
  summary(words: ReadonlySet<string>, digits: string): string {
    let summary = '';
    const add = (value: string, known?: Known): void => {
      if (known) summary += `${value}: ${known.kind} ${known.spelling} ${known.everyday}\n`;
    };
    const visit = ({ next }: Node, phrase: string): void => {
      for (const [word, node] of next ?? []) {
        if (!words.has(word)) continue;
        add(`${phrase} ${word}`, node.known);
        visit(node, `${phrase} ${word}`);
      }
    };
    visit(this.#root, '');
    for (const [number, known] of this.#numbers) if (digits.includes(number)) add(number, known);
    return summary;
  }

  #addName(word: string): void {
    const folded = fold(word);
    const parts = folded.split('-').filter((part) => part !== folded);
    for (const name of [folded, ...parts].filter(
      (part) => part.length > 1 && !NOT_NAMES.has(part) && /\p{L}/u.test(part),
    )) {
      const everyday = /^[a-zа-я]{2}$/.test(name) || EVERYDAY_NAMES.has(name);
      this.#addPhrase(name, { kind: 'name', spelling: name, everyday });
      for (const form of nameForms(name)) {
        this.#addPhrase(form, { kind: 'name', spelling: name, everyday: everyday || form.length <= 4 });
      }
    }
  }

  /** People repeat the street of a full address without its town. */
  #addStreet(address: string): void {
    for (const part of address.split(',')) {
      const words = wordsIn(part);
      if (words.length >= 3 || /(?:^|\s)(?:ул|улица|проспект|пер)[. ]/i.test(part))
        this.#addPhrase(part, { kind: 'address', spelling: part });
    }
  }

  #addPhrase(phrase: string, known: Known, words = wordsIn(fold(phrase)).slice(0, MOST_WORDS)): void {
    if (!words[0]) return;
    this.#outlines ??= new Uint8Array(OUTLINES / 8);
    const bit = outline(words[0], 0, words[0].length);
    this.#outlines[bit >> 3] = (this.#outlines[bit >> 3] as number) | (1 << (bit & 7));
    let node = this.#root;
    for (const word of words) {
      node.next ??= new Map();
      const child = node.next.get(word) ?? {};
      node.next.set(word, child);
      node = child;
    }
    if (!node.known || rankOf(known, phrase) > rankOf(node.known, phrase)) node.known = known;
  }

  #phraseAt(text: string, start: number): Found | undefined {
    let longest: Found | undefined;
    let node: Node | undefined = this.#root;
    for (let at = start; node?.next;) {
      const end = wordEnd(text, at);
      node = node.next.get(text.slice(at, end));
      if (node?.known) longest = foundAt(node.known, start, end);
      at = wordStart(text, end);
      if (at === text.length || at - end > LONGEST_GAP) break;
    }
    return longest;
  }

  #numberAt(text: string, start: number): Found | undefined {
    let longest: Found | undefined;
    let digits = '';
    for (let at = start, gap = 0; at < text.length && digits.length < 20 && gap <= LONGEST_GAP; at++) {
      const character = text.charAt(at);
      if (character >= '0' && character <= '9') {
        digits += character;
        gap = 0;
        const known =
          digits.length >= 7 && wordEnd(text, at, at + 2) === at + 1 ? this.#numbers.get(digits) : undefined;
        if (known) longest = foundAt(known, start, at + 1);
      } else if (' ().-'.includes(character)) gap++;
      else break;
    }
    return longest;
  }
}

/** A key outranks the word lists, and a name's own spelling a case of another: Александра is not a case of Александр. */
function rankOf({ likely, spelling, everyday }: Known, phrase: string): number {
  return (likely ? 0 : 4) + (spelling === phrase ? 2 : 0) + (everyday ? 0 : 1);
}

function foundAt({ kind, spelling, everyday }: Known, start: number, end: number): Found {
  return { kind, spelling, everyday, start, end };
}

function areOneName(text: string, left: Found | undefined, right: Found | undefined): boolean {
  return (
    left?.kind === 'name' &&
    right?.kind === 'name' &&
    areAdjacent(text, left, right) &&
    left.spelling !== right.spelling
  );
}
