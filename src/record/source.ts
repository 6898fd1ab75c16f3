import type { Delivery } from '../domain/delivery.ts';
import { isObject } from '../domain/json.ts';
import { utf8 } from '../domain/text.ts';
import { fitted, withoutPayloads } from './attachments.ts';
import { otherExport } from './exports/known.ts';
import { refuse, tooLarge } from './invalid.ts';

/** A delivery as an object, under its sender's own names. */
export interface Source {
  record: Record<string, unknown>;
  /** The JSON that it was parsed from. For a row, its cells end to end. */
  text: string;
  isRow?: boolean;
}

export function sourceOf(delivery: Delivery, maxBytes: number): Source {
  const fit = (text: string): string =>
    fitted(text, maxBytes) ?? refuse('too_large', otherExport(text) ?? tooLarge(maxBytes).problem);
  const parsed = (json: string): Source => {
    const text = fit(json);
    return { record: asRecord(parseJson(text)), text };
  };
  if ('text' in delivery) return parsed(delivery.text);
  if ('bytes' in delivery)
    return parsed(utf8(delivery.bytes) ?? refuse('unreadable', 'the record is not UTF-8 text; send JSON in UTF-8'));
  if ('row' in delivery) {
    const whole = Object.values(delivery.row).join();
    const text = fit(whole);
    const cells = (): [string, string][] =>
      Object.entries(delivery.row).map(([name, cell]) => [name, withoutPayloads(cell)]);
    return { record: text === whole ? delivery.row : Object.fromEntries(cells()), text, isRow: true };
  }
  if ('problem' in delivery) refuse(delivery.code ?? 'unreadable', delivery.problem);
  if (!('value' in delivery))
    refuse('unreadable', 'this is an OTLP export, which holds spans and not records; give it to `replay` or `init`');
  const text = JSON.stringify(asRecord(delivery.value));
  return fit(text) === text ? { record: asRecord(delivery.value), text } : parsed(text);
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.charCodeAt(0) === 0xfeff ? text.slice(1) : text);
  } catch (error) {
    // The parser's message may quote the text, so only a position at its very end is passed on.
    const position = / JSON at position (\d+)(?: \(line \d+ column \d+\))?$/.exec(String(error))?.[1];
    const near = position ? ` at character ${Number(position) + 1}` : '';
    return refuse(
      'bad_json',
      `not valid JSON${near}; send each record as one complete JSON object, with null in place of NaN`,
    );
  }
}

export function asRecord(value: unknown): Record<string, unknown> {
  return isObject(value)
    ? value
    : refuse('bad_json', 'the record is not a JSON object; send {"request_id": …, "output": …}');
}
