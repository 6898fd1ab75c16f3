import { isObject, type Json, parseIfJson } from '../domain/json.ts';
import type { Finder, Place } from './finder.ts';
import { type KeyField, NO_FIELD } from './keys.ts';
import { KnownValues } from './known-values.ts';
import { Numbering } from './placeholders.ts';
import { type MaskedRange, rewriteRanges } from './ranges.ts';
import { identityOf } from './spelling.ts';
import { embeddedJson, type Leaf, leavesOf } from './wrappings/json.ts';

/** JSON in a string in JSON in a string… Deeper than this, it is masked as plain text. */
const DEEPEST_STRING = 8;
const SHORTEST_JSON = 20;
const DEEPEST_FIELD = 3;
const LONGEST_FIELD = 200;
const LONG_INTEGER = /^\d{7,20}(?:\.0)?$/;
const PROSE: Place = { field: NO_FIELD };
const IDENTIFIER: Place = { field: NO_FIELD, identifier: true };

/** A masked value, to be asked for once the whole record has been read. */
export type Later<T> = () => T;

type Write = (numbering: Numbering) => string;

/**
 * The masking of one record. Every part is read before any is written, since people give their name before a tool
 * returns it. Placeholders are numbered in the order in which the parts are asked for.
 */
export class Masking {
  /** How many distinct values of each kind were masked. */
  readonly found = new Map<string, number>();
  readonly #finder: Finder;
  readonly #known: KnownValues;
  readonly #numbering = new Numbering();
  readonly #counted = new Set<string>();
  /** The same few keys and values fill most of a tool's result, so each is searched once. */
  readonly #texts = new Map<string, Place & { fromTool: boolean; write: Write }>();

  constructor(finder: Finder, known = new KnownValues()) {
    this.#known = known;
    this.#finder = finder;
  }

  value<T extends Json | undefined>(value: T, fromTool = false): Later<T> {
    if (value === undefined) return () => value;
    if (typeof value === 'string') {
      const write = this.#readString(value, PROSE, fromTool, 0);
      return () => write(this.#numbering) as T;
    }
    const json = JSON.stringify(value);
    const write = this.#readJson(json, NO_FIELD, fromTool, 0);
    return () => {
      const masked = write(this.#numbering);
      return masked === json ? value : JSON.parse(masked);
    };
  }

  /** A record's other fields are not kept, but one such as `customer_name` says what to hide in those that are. */
  learnFrom(source: Record<string, unknown>, parent = NO_FIELD, depth = 0): void {
    for (const key in source) {
      const value = source[key];
      const field = this.#finder.keys.field(key, parent);
      if (isObject(value) && depth < DEEPEST_FIELD) this.learnFrom(value, field, depth + 1);
      else if (field.kind && typeof value === 'string' && value.length <= LONGEST_FIELD)
        this.#finder.learn(value, { field }, false, this.#known);
    }
  }

  /** A text that most records share. */
  standing(text: string | undefined): Later<string | undefined> {
    const write = text === undefined ? undefined : this.#readString(text, { ...PROSE, repeats: true }, false, 0);
    return () => write?.(this.#numbering);
  }

  /** A name that records are grouped by. It is numbered on its own, so it comes out the same in every record. */
  label(text: string, key?: string): Later<string> {
    const field = key === undefined ? NO_FIELD : this.#finder.keys.field(key, NO_FIELD);
    const place = { field, identifier: true };
    const write = this.#readString(text, place, false, 0);
    const outlines = parseIfJson(text) === text && this.#finder.bare(text, place);
    return () => {
      if (outlines && !this.#known.mayBeAmong(outlines)) return text;
      const numbering = new Numbering();
      numbering.reserve(text);
      return write(numbering);
    };
  }

  #readString(text: string, place: Place, fromTool: boolean, depth: number): Write {
    const isJson = depth < DEEPEST_STRING && parseIfJson(text) !== text;
    if (isJson) return this.#readJson(text, place.field, fromTool, depth + 1);
    // Read only for what it gives away. The text around it is then searched as a whole.
    if (depth < DEEPEST_STRING && text.length > SHORTEST_JSON)
      for (const json of embeddedJson(text)) this.#readJson(json, NO_FIELD, fromTool, depth + 1);
    return this.#readText(text, place, fromTool);
  }

  #readText(text: string, place: Place, fromTool: boolean): Write {
    const outlines = this.#finder.bare(text, place);
    if (!outlines) return this.#searched(text, place, fromTool);
    // Not all of the record's values are known until all of it has been read, so this is asked only on writing.
    return (numbering) => (this.#known.mayBeAmong(outlines) ? this.#searched(text, place, fromTool)(numbering) : text);
  }

  #searched(text: string, place: Place, fromTool: boolean): Write {
    const { field, identifier } = place;
    const seen = this.#texts.get(text);
    if (seen?.field === field && seen.identifier === identifier && seen.fromTool === fromTool) return seen.write;
    this.#numbering.reserve(text);
    const read = this.#finder.learn(text, place, fromTool, this.#known);
    let spans: MaskedRange[] | undefined;
    const write: Write = (numbering) => {
      spans ??= this.#finder.find(text, read, this.#known);
      if (spans.length === 0) return text;
      return rewriteRanges(text, spans, ({ kind, start, end, spelling }) => {
        const identity = identityOf(kind, spelling ?? text.slice(start, end));
        this.#count(kind, identity);
        return numbering.placeholder(kind, identity);
      });
    };
    this.#texts.set(text, { field, identifier, fromTool, write });
    return write;
  }

  #readJson(json: string, root: KeyField, fromTool: boolean, depth: number): Write {
    const leaves: (Leaf & { write?: Write })[] = leavesOf(json, root, this.#finder.keys);
    for (const leaf of leaves) {
      const { role, text, field } = leaf;
      if (role === 'key') leaf.write = this.#readText(text, IDENTIFIER, false);
      else if (role === 'string') leaf.write = this.#readString(text, { field }, fromTool, depth);
      else if (field.kind || LONG_INTEGER.test(text)) leaf.write = this.#readText(text, { field }, false);
    }
    return (numbering) => {
      const separate = keySeparator();
      return rewriteRanges(json, leaves, ({ role, text, container, write }) => {
        const masked = write?.(numbering) ?? text;
        if (masked === text) return undefined;
        return JSON.stringify(role === 'key' ? separate(masked, container?.start) : masked);
      });
    };
  }

  #count(kind: string, identity: string): void {
    if (this.#counted.has(`${kind} ${identity}`)) return;
    this.#counted.add(`${kind} ${identity}`);
    this.found.set(kind, (this.found.get(kind) ?? 0) + 1);
  }
}

/** Two keys of one object may mask to the same text. The later ones get a count, so that no entry is lost. */
export function keySeparator(): (key: string, container?: number) => string {
  const uses = new Map<string, number>();
  return (key, container = 0) => {
    const count = (uses.get(`${container} ${key}`) ?? 0) + 1;
    uses.set(`${container} ${key}`, count);
    return count === 1 ? key : `${key} (${count})`;
  };
}
