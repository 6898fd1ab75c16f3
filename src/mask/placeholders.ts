import type { MaskedRange } from './ranges.ts';

/** Six digits at most: too few for a phone or a card to hide in. */
const PLACEHOLDER = /\[([A-Z][A-Z0-9_]{0,31})_\d{1,6}\]/g;

/** Where a masked text held personal data, and of which kind: `card` for `[CARD_1]`. */
export function placeholdersIn(text: string): MaskedRange[] {
  if (!text.includes('[') || text.search(PLACEHOLDER) < 0) return [];
  return Array.from(text.matchAll(PLACEHOLDER), ({ 0: whole, 1: label = '', index }) => ({
    kind: label.toLowerCase(),
    start: index,
    end: index + whole.length,
  }));
}

/** Gives each value one placeholder, so that a grader can still tell the right card from a wrong one. */
export class Numbering {
  readonly #taken = new Set<string>();
  readonly #given = new Map<string, string>();
  readonly #last = new Map<string, number>();

  /** Keeps the placeholders that a text already holds from being given to other values. */
  reserve(text: string): void {
    for (const { start, end } of placeholdersIn(text)) this.#taken.add(text.slice(start, end));
  }

  placeholder(kind: string, identity: string): string {
    const value = `${kind} ${identity}`;
    let placeholder = this.#given.get(value);
    if (placeholder) return placeholder;
    let number = this.#last.get(kind) ?? 0;
    do placeholder = `[${kind.toUpperCase()}_${++number}]`;
    while (this.#taken.has(placeholder));
    this.#last.set(kind, number);
    this.#given.set(value, placeholder);
    return placeholder;
  }
}
