import type { KnownValues } from './known-values.ts';
import type { MaskedRange } from './ranges.ts';
import type { Reading } from './reading.ts';
import { digitsOf, fold } from './spelling.ts';
import { wordsIn } from './words.ts';

/** What is remembered of a long text that comes with record after record, such as the system prompt. */
export class StandingText {
  readonly #words: Set<string>;
  readonly #digits: string;
  #last?: { known: string; spans: MaskedRange[] };

  constructor(readonly reading: Reading) {
    this.#words = new Set(wordsIn(fold(reading.text)));
    this.#digits = digitsOf(reading.text);
  }

  /** It is searched again only when a record knows other values that could be in it. */
  spans(values: KnownValues, search: () => MaskedRange[]): MaskedRange[] {
    const known = values.summary(this.#words, this.#digits);
    if (this.#last?.known !== known) this.#last = { known, spans: search() };
    return this.#last.spans;
  }
}
