import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { seededRandom } from '../../dist/stats/random.js';
import { dataFile } from '../../test/services/support/data.ts';
import { scaled } from './group.ts';

const RECORD_BYTES = 2048;
export const SLICES = 20;
export const TURNS = 5;
const START = Date.UTC(2026, 2, 1);
const WORDS = `the fee for your account was charged on this card and we can refund it within current billing period
  please check balance transfer limit комиссия по вашему счёту списана за текущий период проверьте баланс`.split(/\s+/);

/** Five code graders and 20 slices. */
export const SETTINGS = {
  service: 'bench',
  http: { port: 0 },
  slices: ['intent'],
  graders: {
    cites_source: { type: 'regex', pattern: '\\[kb-\\d+\\]' },
    no_promises: { type: 'forbidden', phrases: ['guaranteed', 'past periods'] },
    tools_work: { type: 'tool', no_errors: true },
    confident: { type: 'field', path: 'metrics.confidence', at_least: 0.5 },
    latency: { type: 'metric', metric: 'latency_ms', worse: 'higher' },
  },
};

/**
 * Seeded synthetic records of `size` × 2 KB, ten a second, as lines of JSON. One in ten holds an e-mail address to mask, and
 * each grader that can fail does so on about 2%.
 */
export function syntheticLines(count: number, { size = 1, slices = SLICES } = {}): string[] {
  const random = seededRandom(1);
  const below = (limit: number): number => Math.floor(random() * limit);
  const rarely = (): boolean => random() < 0.02;
  const prose = (bytes: number): string => {
    const words: string[] = [];
    for (let size = 0; size < bytes;) {
      const word = WORDS[below(WORDS.length)] ?? '';
      words.push(word);
      size += Buffer.byteLength(word) + 1;
    }
    return words.join(' ');
  };
  return Array.from({ length: count }, (_none, index) => {
    const conversation = Math.floor(index / TURNS);
    const record = {
      request_id: `req-${index}`,
      conversation_id: `conv-${conversation}`,
      timestamp: new Date(START + index * 100).toISOString(),
      input: `${prose(200 * size)}${random() < 0.1 ? ` user${below(1e6)}@example.com` : ''}`,
      output: `${prose(600 * size)} $${below(500)}.00${rarely() ? ' guaranteed' : ''}${rarely() ? '' : ` [kb-${below(99)}]`}`,
      tool_calls: [
        { name: 'get_fee', arguments: { month: '2026-03' }, result: rarely() ? 'Error: busy' : { amount: below(500) } },
      ],
      slices: { intent: `intent-${conversation % slices}` },
      versions: { model: 'mid' },
      metrics: { latency_ms: 300 + below(2000), confidence: rarely() ? 0.3 : 0.9 },
    };
    const withContext = (text: string): string => JSON.stringify({ ...record, context: [{ id: 'kb-1', text }] });
    return withContext(prose(RECORD_BYTES * size - Buffer.byteLength(withContext(''))));
  });
}

export function hasAirline(): boolean {
  try {
    return Boolean(dataFile('airline'));
  } catch {
    return false;
  }
}

export function airlineLines(): string[] {
  const folder = dataFile('airline');
  return readdirSync(folder)
    .filter((file) => file.endsWith('.jsonl.gz'))
    .flatMap((file) =>
      String(gunzipSync(readFileSync(join(folder, file))))
        .trim()
        .split('\n'),
    );
}

export interface Workload {
  name: string;
  settings: { graders: object; unit?: string };
  /** About as many bytes as `count` records of 2 KB, ten a second up to now, under ids that no earlier call gave. */
  lines(count: number): string[];
}

/** `weight` is the size of a record, in records of 2 KB. */
function repeating(read: () => object[], weight: number): Workload['lines'] {
  let bodies: string[] | undefined;
  const anonymous = { request_id: undefined, conversation_id: undefined, timestamp: undefined };
  return (count) => {
    bodies ??= read().map((record) => JSON.stringify({ ...record, ...anonymous }).slice(1));
    const [length, now, run] = [Math.ceil(count / weight), Date.now(), randomUUID().slice(0, 8)];
    return Array.from({ length }, (_none, at) => {
      const head = JSON.stringify({
        request_id: `${run}-${at}`,
        conversation_id: `${run}-conv-${weight === 1 ? Math.floor(at / TURNS) : at}`,
        timestamp: new Date(now - (length - at) * 100),
      });
      return `${head.slice(0, -1)},${bodies?.[at % bodies.length]}`;
    });
  };
}

export const SYNTHETIC: Workload = {
  name: '2 KB',
  settings: { graders: SETTINGS.graders },
  lines: repeating(() => syntheticLines(scaled(20_000)).map((line) => JSON.parse(line)), 1),
};

/** The real text, shuffled so that a short load has every model. The slices and the metrics are synthetic. */
function airlineRecords(): object[] {
  const random = seededRandom(3);
  return airlineLines()
    .map((line) => ({ line, order: random() }))
    .sort((a, b) => a.order - b.order)
    .map(({ line, order }, at) => ({
      ...JSON.parse(line),
      slices: { intent: `intent-${at % SLICES}` },
      metrics: { latency_ms: Math.round(300 + order * 2000), confidence: random() < 0.02 ? 0.3 : 0.9 },
    }));
}

/** These agents cite nothing, so their pattern is another. */
const { cites_source: _unused, ...SHARED_GRADERS } = SETTINGS.graders;
const AIRLINE: Workload = {
  name: 'airline',
  settings: { unit: 'conversation', graders: { punctuates: { type: 'regex', pattern: '[.!?]' }, ...SHARED_GRADERS } },
  lines: repeating(airlineRecords, 9),
};

/** Without the public data, a group fails when it comes to the second. */
export const WORKLOADS = [SYNTHETIC, AIRLINE];
