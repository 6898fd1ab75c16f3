import type { Interaction } from '../domain/interaction.ts';
import type { Json } from '../domain/json.ts';
import type { Masked } from '../domain/masked.ts';
import type { MaskSettings } from './settings.ts';

export interface Masker {
  /** `found` counts, by kind, the distinct values that the producer failed to mask. */
  interaction(raw: Interaction): { masked: Masked<Interaction>; found: Record<string, number> };
  text(text: string): Masked<string>;
  json(value: Json): Masked<Json>;
  find(text: string): { kind: string; start: number; end: number }[];
  /** What a fingerprint must cover. */
  rules: Json;
}

const SHAPES =
  /(?<email>[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8})|(?<card>\b\d{4}(?: ?\d{4}){3}\b)|\+\d(?:[ ()-]{0,2}\d){7,14}/g;
const PLACEHOLDER = /\[([A-Z][A-Z0-9_]{0,39})_\d{1,9}\]/g;

export function placeholdersIn(text: string): { kind: string; start: number; end: number }[] {
  return [...text.matchAll(PLACEHOLDER)].map((m) => ({
    kind: (m[1] ?? '').toLowerCase(),
    start: m.index,
    end: m.index + m[0].length,
  }));
}

export function createMasker(settings: MaskSettings): Masker {
  const find: Masker['find'] = (text) =>
    [...text.matchAll(SHAPES)].map((m) => ({
      kind: m.groups?.email ? 'email' : m.groups?.card ? 'card' : 'phone',
      start: m.index,
      end: m.index + m[0].length,
    }));
  const mask = <T>(value: T, found: Record<string, number> = {}): Masked<T> => {
    const known = new Map<string, string>();
    const replace = (match: string, email?: string, card?: string): string => {
      const kind = email ? 'email' : card ? 'card' : 'phone';
      if (!known.has(match)) {
        found[kind] = (found[kind] ?? 0) + 1;
        known.set(match, `[${kind.toUpperCase()}_${found[kind]}]`);
      }
      return known.get(match) ?? '';
    };
    return JSON.parse(JSON.stringify(value), (_key, item: unknown) =>
      typeof item === 'string' ? item.replace(SHAPES, replace) : item,
    );
  };
  return {
    interaction(raw) {
      const found: Record<string, number> = {};
      return { masked: { ...mask(raw, found), request_id: raw.request_id }, found };
    },
    text: (text) => mask(text),
    json: (value) => mask(value),
    find,
    rules: { version: 1, ...settings },
  };
}
