// Feeds damaged input to every decoder, and on through masking, storing and grading. It prints what became of it.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import Sqlite from 'better-sqlite3';
import kafkajs from 'kafkajs';
import lz4 from 'lz4js';
import snappy from 'snappyjs';
import { loadConfig } from '../../../dist/config/load.js';
import { UsageError } from '../../../dist/domain/errors.js';
import { openMonitor } from '../../../dist/monitor/open.js';
import { createAdmit } from '../../../dist/pipeline/admit/admit.js';
import { takeFeedback } from '../../../dist/pipeline/admit/feedback.js';
import { Assembly } from '../../../dist/pipeline/admit/traces.js';
import { settle } from '../../../dist/pipeline/stages.js';
import { statusOf } from '../../../dist/report/status.js';
import { readDeliveries } from '../../../dist/sources/files/read.js';
import { deliveriesOf } from '../../../dist/sources/http/records.js';
import { registerCodecs } from '../../../dist/sources/kafka/codecs.js';
import { seededRandom } from '../../../dist/stats/random.js';
import { encoded } from '../../record/otlp/wire.ts';
import { mutator } from './mutate.ts';

const [folder, inputs, seed] = process.argv.slice(2);
const { pick, bytes, reshape, json } = mutator(seededRandom(Number(seed)));
const monitor = openMonitor(loadConfig(join(folder, 'shadoweval.yaml')), { ifMissing: 'create' });
const admit = createAdmit(monitor, { source: 'file' });
registerCodecs(64 * 2 ** 20);

const call = { id: 'c1', type: 'function', function: { name: 'fee', arguments: '{"month":"2027-01"}' } };
const SHAPES = [
  {
    input: 'Верните комиссию, ann@example.com',
    output: 'I refunded $199.00 [kb-1].',
    tool_calls: [{ name: 'fee', arguments: { month: 1 }, result: '{"amount":199,"card":"4111 1111 1111 1111"}' }],
    context: [{ id: 'kb-1', text: 'Fees are refunded.' }],
    earlier_turns: [{ input: 'Hello', output: 'Hello' }],
    turn: 2,
  },
  {
    messages: [
      { role: 'user', content: [{ type: 'text', text: 'My fee?' }] },
      { role: 'assistant', tool_calls: [call] },
      { role: 'tool', tool_call_id: 'c1', content: '199' },
      { role: 'assistant', content: [{ type: 'tool_use', id: 'c2', name: 'fee', input: {} }] },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'c2', content: 'none' }] },
      { type: 'function_call', call_id: 'c3', name: 'fee', arguments: '{}' },
      { type: 'function_call_output', call_id: 'c3', output: '199' },
      { role: 'assistant', content: 'It is $199.' },
    ],
  },
];
const record = (id) => ({
  request_id: id,
  timestamp: '2026-03-01T10:15:00Z',
  conversation_id: id,
  subject_id: 'ann',
  slices: { intent: 'refund' },
  versions: { prompt: 'v4' },
  metrics: { latency_ms: 840 },
  ...pick(SHAPES),
});
const table = (id) =>
  `request_id,timestamp,input,output,metrics.latency_ms\n${id},2026-03-01 10:15,"Привет, ""вы""","Two\nlines",840\n`;

const turn = (role) => [
  {
    role,
    parts: [
      { type: 'text', content: 'Hello' },
      { type: 'tool_call', name: 'fee' },
    ],
  },
];
const attributes = () => ({
  'gen_ai.operation.name': 'chat',
  'gen_ai.input.messages': turn('user'),
  'gen_ai.output.messages': pick([reshape, JSON.stringify])(turn('assistant')),
});
const otlpJson = (traceId) => {
  const pairs = Object.entries(attributes()).map(([key, value]) => ({
    key,
    value: { stringValue: typeof value === 'string' ? value : JSON.stringify(value) },
  }));
  const span = { traceId, spanId: 'b'.repeat(16), endTimeUnixNano: '1772360100000000000', attributes: pairs };
  return { resourceSpans: [{ resource: { attributes: [] }, scopeSpans: [{ spans: [span] }] }] };
};

const BATCH = Buffer.from(JSON.stringify(SHAPES));
const SNAPPY = Buffer.from(snappy.compress(BATCH));
const XERIAL = Buffer.from(`82534e41505059000000000100000001${SNAPPY.length.toString(16).padStart(8, '0')}`, 'hex');
const PACKED = [
  ['GZIP', gzipSync(BATCH)],
  ['Snappy', SNAPPY],
  ['Snappy', Buffer.concat([XERIAL, SNAPPY])],
  ['LZ4', Buffer.from(lz4.compress(BATCH))],
  // Twelve short lines, packed by the zstd command.
  [
    'ZSTD',
    Buffer.from(
      'KLUv/QBYBQQA8oQSGXC3OoHejWoLDeHKqnof3XY5bTM2R6K6eEKlftHZ3cW4F+OiUyukepklRrul/hhCEp80DgARY7x90jhp4MMPId/u4DEHjwqefCEWAOMbAvFVEHzZDNANLALQCBYG6AYWAWgEC5uKbrAIoKERLAzQApYDNAOLAPrAwi5npQc=',
      'base64',
    ),
  ],
];

const isTaken = async (deliveries) => (await admit(deliveries)).rejected.length === 0;

async function file(name, content) {
  const path = join(folder, name);
  writeFileSync(path, content);
  let isWhole = true;
  for await (const batch of readDeliveries(path, { maxBytes: 2 ** 20 })) isWhole = (await isTaken(batch)) && isWhole;
  return isWhole;
}

/** Each says whether its input was taken whole. A UsageError is a refusal, and any other error is a crash. */
const DECODERS = {
  record: (id) => isTaken([{ place: 'fuzz', bytes: json(record(id)) }]),
  csv: (id) => (pick([0, 0, 1]) ? file('a.csv.gz', bytes(gzipSync(table(id)))) : file('a.csv', bytes(table(id)))),
  json: (id) => file('a.json', json([record(id), record(`${id}b`)])),
  jsonl: (id) => file('a.jsonl', Buffer.concat([json(record(id)), Buffer.from('\n'), json(record(`${id}b`))])),
  http: (id) => isTaken(deliveriesOf(json([record(id), record(`${id}b`)]), pick(['', 'application/x-ndjson']))),
  protobuf: (id) =>
    isTaken([{ place: 'fuzz', otlp: bytes(encoded(attributes(), id)), signal: pick(['traces', 'traces', 'logs']) }]),
  otlpJson: (id) => isTaken([{ place: 'fuzz', otlp: json(otlpJson(id)), signal: 'traces' }]),
  feedback: (id) =>
    takeFeedback(monitor, deliveriesOf(json({ request_id: id, metrics: { latency_ms: 1 } }))).rejected.length === 0,
  async codecs() {
    const [name, packed] = pick(PACKED);
    return Buffer.isBuffer(await kafkajs.CompressionCodecs[kafkajs.CompressionTypes[name]]().decompress(bytes(packed)));
  },
};

const names = Object.keys(DECODERS);
const fates = Object.fromEntries(names.map((name) => [name, { taken: 0, refused: 0, slowestMs: 0 }]));
for (let number = 1; number <= Number(inputs); number++) {
  const name = names[number % names.length];
  const began = performance.now();
  try {
    fates[name][(await DECODERS[name](number.toString(16).padStart(32, 'a'))) ? 'taken' : 'refused']++;
  } catch (error) {
    if (!(error instanceof UsageError)) throw new Error(`Input ${number} crashed ${name}.`, { cause: error });
    fates[name].refused++;
  }
  fates[name].slowestMs = Math.max(fates[name].slowestMs, Math.round(performance.now() - began));
}
await new Assembly(monitor).run('file');
await settle(monitor);

const { counts } = statusOf(monitor);
assert.equal(counts.received, counts.invalid + counts.sampled_out + counts.duplicate + counts.graded);
const threw = new Sqlite(monitor.store.path)
  .prepare("SELECT DISTINCT reason FROM verdicts WHERE reason LIKE 'the check threw%'")
  .all();
assert.deepEqual(threw, []);
console.log(JSON.stringify({ fates, counts, peakMb: Math.round(process.resourceUsage().maxRSS / 1024) }));
