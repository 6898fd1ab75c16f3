import type { FastifyInstance } from 'fastify';
import type { Config } from '../../config/schema.ts';
import type { Delivery, Rejection } from '../../domain/delivery.ts';
import { isObject } from '../../domain/json.ts';
import { utf8 } from '../../domain/text.ts';
import { quoteLongIntegers } from '../../record/structure.ts';
import { deliveryOfLine, eachLine } from '../files/json-lines.ts';
import { bodyOf, HttpError } from './request.ts';

const MAX_RECORDS = 100_000;
const NEWLINE = 10;

const placeOf = (index: number): string => `HTTP record ${index}`;

function tooMany(): HttpError {
  return new HttpError(413, `The body has over ${MAX_RECORDS} records. Send smaller batches.`);
}

function linesOf(body: Buffer): Delivery[] {
  const deliveries: Delivery[] = [];
  const take = (line: Buffer): void => {
    const delivery = line.length > 0 && deliveryOfLine(placeOf(deliveries.length), line, true);
    if (delivery && deliveries.push(delivery) > MAX_RECORDS) throw tooMany();
  };
  take(eachLine(body, NEWLINE, take));
  return deliveries;
}

function itemsOf(text: string): unknown[] | undefined {
  try {
    const items = JSON.parse(text) as unknown[];
    const exact = quoteLongIntegers(text);
    if (exact === text) return items;
    // A long number in a tool's result keeps its digits. As a request id it is refused, as it is on a line of its own.
    return (JSON.parse(exact) as unknown[]).map((item, at) => {
      const rounded = items[at];
      return isObject(item) && isObject(rounded) ? { ...item, request_id: rounded.request_id } : item;
    });
  } catch {
    return undefined;
  }
}

/** One record, an array or NDJSON. Senders often leave the type at their client's default, so the bytes count too. */
export function deliveriesOf(body: Buffer, contentType = ''): Delivery[] {
  if (/ndjson|jsonl|json-?lines/i.test(contentType)) return linesOf(body);
  const text = utf8(body)?.trim();
  // No JSON value has one object right after another.
  if (!text || /\}[ \r]{0,9}\n\s{0,9}[^\s,\]}]/.test(text)) return linesOf(body);
  const items = text.startsWith('[') ? itemsOf(text) : undefined;
  if (items && items.length > MAX_RECORDS) throw tooMany();
  return items?.map((value, index) => ({ place: placeOf(index), value })) ?? [{ place: placeOf(0), text }];
}

/** Each route takes a batch, answers after its commit, and says what became of the records. */
export function routeBatches(
  server: FastifyInstance,
  { limits }: Config,
  routes: Record<string, (deliveries: Delivery[]) => Promise<{ rejected: Rejection[] }>>,
): void {
  for (const [path, take] of Object.entries(routes)) {
    server.post(path, { config: { role: 'ingest' } }, async (request, reply) => {
      const deliveries = deliveriesOf(await bodyOf(request, limits.body), request.headers['content-type']);
      if (deliveries.length === 0) throw new HttpError(400, 'The body holds no record. Send one, an array, or NDJSON.');
      const { rejected, ...fates } = await take(deliveries);
      const accepted = deliveries.length - rejected.length;
      if (accepted === 0) reply.code(rejected.every(({ code }) => code === 'too_large') ? 413 : 400);
      return { accepted, ...fates, rejected: rejected.map(({ index, error }) => ({ index, error })) };
    });
  }
}
