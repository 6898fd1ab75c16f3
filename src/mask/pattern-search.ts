import type { RE2JS } from 're2js';
import type { TextRange } from './pattern.ts';

interface Instruction {
  op: number;
  out: number;
  arg: number;
  runes: ArrayLike<number>;
  matchRune(rune: number): boolean;
}

/** RE2's instructions, which re2js does not export. A test compares this search with its own. */
const [ALT, ALT_MATCH, EMPTY_WIDTH, FAIL, MATCH] = [1, 2, 4, 5, 6];
const [RUNE, RUNE1, RUNE_ANY, RUNE_ANY_NOT_NL, LOOKBEHIND_ENDS, LOOKBEHIND] = [8, 9, 10, 11, 12, 13];
const [BEGIN_LINE, END_LINE, BEGIN_TEXT, END_TEXT, WORD_BOUNDARY, NO_WORD_BOUNDARY] = [1, 2, 4, 8, 16, 32];
const NEWLINE = 10;

/** About a second. It is counted and not timed, so that a text fares the same on every machine. */
const MOST_STEPS = 50_000_000;

export class TooCostly extends Error {
  constructor() {
    super(`the pattern takes too long on this record. Shorten its repeats, such as {1,1000}`);
  }
}

/** The words that every match has, as RE2 works them out. */
interface Literals {
  type: number;
  str: string;
  subs: Literals[];
}

const [LITERAL, ALL_OF, ANY_OF] = [1, 2, 3];

function hasLiterals(text: string, { type, str, subs }: Literals): boolean {
  if (type === LITERAL) return text.includes(str);
  if (type === ANY_OF) return subs.some((sub) => hasLiterals(text, sub));
  return type !== ALL_OF || subs.every((sub) => hasLiterals(text, sub));
}

function contextAt(text: string, at: number): number {
  const [before, after] = [text.charAt(at - 1), text.charAt(at)];
  return (
    (before === '' ? BEGIN_TEXT | BEGIN_LINE : before === '\n' ? BEGIN_LINE : 0) |
    (after === '' ? END_TEXT | END_LINE : after === '\n' ? END_LINE : 0) |
    (/\w/.test(before) === /\w/.test(after) ? NO_WORD_BOUNDARY : WORD_BOUNDARY)
  );
}

/**
 * All the matches of a compiled pattern in one text. RE2 finds one match in linear time, but starts afresh for the
 * next, so `a(?:.*b)?` reads to the end of the line for every `a`. This backtracks through the same program, and
 * remembers from match to match which choices led nowhere, so that none is tried twice at one place.
 */
export class PatternSearch {
  readonly #program: { inst: Instruction[]; start: number; lbStarts: number[] };
  /** For each instruction that chooses, a bit for each place in the text. */
  readonly #tried: (Uint8Array | undefined)[] = [];
  /** Likewise for each lookbehind, where its text ends. */
  readonly #lookbehindEnds: Uint8Array[] = [];
  readonly #mayMatch: boolean;
  readonly #pending: number[] = [];

  constructor(
    compiled: RE2JS,
    private readonly text: string,
    /** Searches that share this share one limit. */
    private readonly spent = { steps: 0 },
  ) {
    const { prog, prefilter } = compiled.re2();
    this.#program = prog;
    this.#mayMatch = !prefilter || hasLiterals(text, prefilter);
  }

  *matches(): Generator<TextRange> {
    const { text } = this;
    if (!this.#mayMatch) return;
    for (const lookbehind of this.#program.lbStarts) this.#endFrom(lookbehind, 0);
    for (let start = 0; start <= text.length;) {
      const end = this.#endFrom(this.#program.start, start);
      if (end >= 0) {
        yield { start, end };
        // The choices made here led to a match, and the next one may start here.
        for (const bits of this.#tried) if (bits) bits[end >> 3] = (bits[end >> 3] as number) & ~(1 << (end & 7));
        this.spent.steps += this.#tried.length;
      }
      start = end > start ? end : start + ((text.codePointAt(start) ?? 0) > 0xffff ? 2 : 1);
    }
  }

  /** Where the preferred match from one place ends, or -1. */
  #endFrom(first: number, start: number): number {
    const { text, spent } = this;
    const [{ inst }, pending] = [this.#program, this.#pending];
    for (let next = first, at = start; ;) {
      if (++spent.steps > MOST_STEPS) throw new TooCostly();
      const instruction = inst[next] as Instruction;
      const { op, arg } = instruction;
      let holds = op !== FAIL;
      if (op >= RUNE && op <= RUNE_ANY_NOT_NL) {
        const rune = text.codePointAt(at) ?? -1;
        holds =
          rune >= 0 &&
          (op === RUNE
            ? instruction.matchRune(rune)
            : op === RUNE1
              ? rune === instruction.runes[0]
              : op === RUNE_ANY || rune !== NEWLINE);
        at += rune > 0xffff ? 2 : 1;
      } else if (op === ALT || op === ALT_MATCH) {
        holds = this.#mark(this.#tried, next, at);
        if (holds) pending.push(arg, at);
      } else if (op === MATCH) {
        pending.length = 0;
        return at;
      } else if (op === EMPTY_WIDTH) holds = (arg & ~contextAt(text, at)) === 0;
      else if (op === LOOKBEHIND_ENDS) {
        this.#mark(this.#lookbehindEnds, Math.abs(arg), at);
        holds = false;
      } else if (op === LOOKBEHIND)
        holds = (((this.#lookbehindEnds[Math.abs(arg)]?.[at >> 3] ?? 0) >> (at & 7)) & 1) === Number(arg > 0);

      if (holds) next = instruction.out;
      else if (pending.length === 0) return -1;
      else {
        at = pending.pop() as number;
        next = pending.pop() as number;
      }
    }
  }

  /** False if the bit was set already. */
  #mark(sets: (Uint8Array | undefined)[], set: number, at: number): boolean {
    let bits = sets[set];
    if (!bits) {
      bits = new Uint8Array((this.text.length >> 3) + 1);
      sets[set] = bits;
      this.spent.steps += bits.length;
    }
    const byte = bits[at >> 3] as number;
    bits[at >> 3] = byte | (1 << (at & 7));
    return (byte & (1 << (at & 7))) === 0;
  }
}
