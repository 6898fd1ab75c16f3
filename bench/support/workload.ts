import { seededRandom } from '../../dist/stats/random.js';

const RECORD_BYTES = 2048;
const SLICES = 20;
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
 * Seeded synthetic records of 2 KB, ten a second, as lines of JSON. One in ten holds an e-mail address to mask, and
 * each grader that can fail does so on about 2%.
 */
export function syntheticLines(count: number): string[] {
  const random = seededRandom(1);
  const below = (limit: number): number => Math.floor(random() * limit);
  const rarely = (): boolean => random() < 0.02;
  const prose = (bytes: number): string => {
    const words: string[] = [];
    for (let size = 0; size < bytes; ) {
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
      input: `${prose(200)}${random() < 0.1 ? ` user${below(1e6)}@example.com` : ''}`,
      output: `${prose(600)} $${below(500)}.00${rarely() ? ' guaranteed' : ''}${rarely() ? '' : ` [kb-${below(99)}]`}`,
      tool_calls: [
        { name: 'get_fee', arguments: { month: '2026-03' }, result: rarely() ? 'Error: busy' : { amount: below(500) } },
      ],
      slices: { intent: `intent-${conversation % SLICES}` },
      versions: { model: 'mid' },
      metrics: { latency_ms: 300 + below(2000), confidence: rarely() ? 0.3 : 0.9 },
    };
    const withContext = (text: string): string => JSON.stringify({ ...record, context: [{ id: 'kb-1', text }] });
    return withContext(prose(RECORD_BYTES - Buffer.byteLength(withContext(''))));
  });
}
