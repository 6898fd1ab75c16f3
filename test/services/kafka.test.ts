import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { kafkaSettings } from '../../src/config/kafka.ts';
import { Overloaded, UsageError } from '../../src/domain/errors.ts';
import { createMasker } from '../../src/mask/masker.ts';
import { maskSettings } from '../../src/mask/settings.ts';
import { probeKafka } from '../../src/sources/kafka/probe.ts';
import { startKafkaSource } from '../../src/sources/kafka/source.ts';
import { freePort, type KafkaBroker, startKafka } from './support/index.ts';

const SOON = { timeout: 60_000, interval: 50 };
const CODECS = ['gzip', 'snappy', 'lz4', 'zstd'] as const;

let kafka: KafkaBroker;
beforeAll(async () => {
  kafka = await startKafka();
});
afterAll(() => kafka?.stop());

const settingsFor = (topic: string, more = {}) =>
  kafkaSettings.parse({ brokers: kafka.brokers, topics: [topic], group: topic, ...more });

const records = (count: number, padding = '') =>
  Array.from({ length: count }, (_, n) => JSON.stringify({ request_id: `req-${n}`, output: `Ответ ${n}${padding}` }));

const committed = (topic: string) =>
  kafka.admin(async (admin) => {
    const [group] = await admin.fetchOffsets({ groupId: topic, topics: [topic] });
    return group.partitions.reduce((sum, { offset }) => sum + Math.max(0, Number(offset)), 0);
  });

/** A source whose clock stands still until the test moves it, and whose store is a list. */
function read(topic: string, context, more = {}, upstream = undefined) {
  const run = { now: 1000, batches: [], logs: [], attempts: 0, beforeStoring: async () => {} };
  const write = (fields, message) => run.logs.push(`${message} ${JSON.stringify(fields)}`);
  const source = startKafkaSource({
    settings: settingsFor(topic, more),
    upstream,
    clock: () => run.now,
    masker: createMasker(maskSettings.parse({})),
    log: { info: write, warn: write, error: write },
    async admit(deliveries) {
      run.attempts++;
      await run.beforeStoring();
      run.batches.push(deliveries);
      return { stored: deliveries.length, sampled_out: 0, duplicate: 0, rejected: [] };
    },
  });
  context.onTestFinished(() => source.stop());
  return Object.assign(run, source, {
    texts: () => run.batches.flat().map(({ text, bytes }) => text ?? bytes?.toString()),
    log: () => run.logs.join('\n'),
  });
}

describe.concurrent('reading', () => {
  test('delivers a backlog in order and in bounded portions, and resumes after it', async (context) => {
    const { expect } = context;
    const sent = [...records(1200), ...records(30, 'x'.repeat(9000))];
    await kafka.createTopic('backlog');
    await kafka.produce('backlog', [{ value: '{}', timestamp: '1700000000000' }, ...sent]);
    const first = read('backlog', context);
    await expect.poll(first.readUpTo, SOON).toBe(1000);
    expect(first.texts()).toEqual(['{}', ...sent]);
    expect(first.batches[0][0]).toEqual({
      place: 'backlog[0] offset 0',
      sentAt: 1700000000000,
      bytes: Buffer.from('{}'),
    });
    expect(Math.max(...first.batches.map((batch) => batch.length))).toBe(1000);
    await first.stop();
    expect(first.ready()).toBe(false);

    await kafka.produce('backlog', ['"later"']);
    await expect.poll(read('backlog', context).texts, SOON).toEqual(['"later"']);
  });

  test('commits nothing, and holds the watermark, until admit resolves', async (context) => {
    const { expect } = context;
    await kafka.createTopic('held', 3);
    const source = read('held', context);
    await expect.poll(source.ready, SOON).toBe(true);
    expect(source.readUpTo()).toBe(1000);

    let release = () => {};
    source.beforeStoring = () => new Promise((resolve) => (release = resolve));
    await kafka.produce(
      'held',
      records(7).map((value) => ({ value, partition: 1 })),
    );
    source.now = 2000;
    await expect.poll(() => source.lag().map(({ records }) => records), SOON).toEqual([0, 7, 0]);
    await expect.poll(() => source.attempts, SOON).toBe(1);
    expect(await committed('held')).toBe(0);
    expect(source.readUpTo()).toBe(1000);

    release();
    await expect.poll(source.readUpTo, SOON).toBe(2000);
    expect(await committed('held')).toBe(7);
    expect(source.lag()[1]).toEqual({ topic: 'held', partition: 1, records: 0 });
  });

  test('outlasts a full store for longer than the session time-out, and loses nothing', async (context) => {
    const { expect } = context;
    await kafka.createTopic('full');
    await kafka.produce('full', records(5));
    const source = read('full', context);
    source.beforeStoring = async () => {
      if (source.attempts === 1) throw new SyntaxError('unexpected token in "anna@mail.example"');
      if (source.attempts <= 10) throw new Overloaded('the store is full');
    };
    await expect.poll(() => source.attempts, SOON).toBeGreaterThan(5);
    expect([await committed('full'), source.readUpTo()]).toEqual([0, 0]);
    await expect.poll(source.readUpTo, SOON).toBe(1000);
    expect(source.texts()).toEqual(records(5));
    expect(source.log()).toMatch(/cannot store records.*full\[0\] offset 0.*SyntaxError/);
    expect(source.log()).not.toMatch(/anna|re-joining/);
  });

  test('a stop while the store is full leaves the records for the next run', async (context) => {
    const { expect } = context;
    await kafka.createTopic('stopped');
    await kafka.produce('stopped', records(3));
    const first = read('stopped', context);
    first.beforeStoring = () => Promise.reject(new Overloaded('the store is full'));
    await expect.poll(() => first.attempts, SOON).toBeGreaterThan(1);
    await first.stop();
    await expect.poll(read('stopped', context).texts, SOON).toEqual(records(3));
  });

  test('two members share the partitions, and the one that stays takes them all over', async (context) => {
    const { expect } = context;
    const toEach = (value) =>
      kafka.produce(
        'shared',
        [0, 1].map((partition) => ({ value, partition })),
      );
    await kafka.createTopic('shared', 2);
    const first = read('shared', context);
    await expect.poll(first.ready, SOON).toBe(true);
    const second = read('shared', context);
    await expect.poll(second.ready, SOON).toBe(true);
    await toEach('split');
    await expect.poll(() => [first.texts(), second.texts()], SOON).toEqual([['split'], ['split']]);
    await first.stop();
    await toEach('alone');
    await expect.poll(second.texts, SOON).toEqual(['split', 'alone', 'alone']);
  });

  test('members that come and go in the middle of a backlog admit each record once', async (context) => {
    const { expect } = context;
    const sent = records(240, 'x'.repeat(2 ** 16));
    const slowly = () => {
      const source = read('moving', context, { session_timeout: '5s' });
      return Object.assign(source, { beforeStoring: () => sleep(900) });
    };
    await kafka.createTopic('moving', 4);
    for (let at = 0; at < sent.length; at += 10) await kafka.produce('moving', sent.slice(at, at + 10));
    const first = slowly();
    await expect.poll(() => first.batches.length, SOON).toBeGreaterThan(0);
    const second = slowly();
    await expect.poll(() => second.batches.length, SOON).toBeGreaterThan(0);
    await first.stop();
    expect(await committed('moving')).toBeLessThan(sent.length);
    second.beforeStoring = async () => {};
    await expect.poll(second.readUpTo, SOON).toBe(1000);
    const ids = (texts) => texts.map((text) => JSON.parse(text).request_id).sort();
    expect(ids([...first.texts(), ...second.texts()])).toEqual(ids(sent));
  });

  test('holds the watermark for what the forwarders have yet to pass on', async (context) => {
    const { expect } = context;
    for (const topic of ['raw', 'refined']) await kafka.createTopic(topic);
    await kafka.produce('raw', records(3));
    const monitor = read('refined', context, {}, settingsFor('raw'));
    await expect.poll(monitor.ready, SOON).toBe(true);
    expect([monitor.readUpTo(), monitor.lag().map(({ records }) => records)]).toEqual([0, [3, 0]]);
    read('raw', context);
    await expect.poll(monitor.readUpTo, SOON).toBe(1000);
  });

  test('hands over the values of OTLP topics untouched', async (context) => {
    const value = Buffer.from([0, 10, 255, 1, 2, 3, 4]);
    for (const topic of ['spans', 'logs']) {
      await kafka.createTopic(topic);
      await kafka.produce(topic, [{ key: 'not an id', value }]);
    }
    const source = read('spans', context, {
      topics: [],
      request_id: 'key',
      otlp: { traces: ['spans'], logs: ['logs'] },
    });
    await context.expect.poll(source.readUpTo, SOON).toBe(1000);
    const sentAt = context.expect.any(Number);
    context.expect(source.batches.flat().sort((a, b) => a.place.localeCompare(b.place))).toEqual([
      { place: 'logs[0] offset 0', sentAt, otlp: value, signal: 'logs' },
      { place: 'spans[0] offset 0', sentAt, otlp: value, signal: 'traces' },
    ]);
  });

  test.for(CODECS)("reads the Java producer's %s intact", async (codec, context) => {
    const sent = records(600, ' возврат комиссии'.repeat(20));
    await kafka.createTopic(codec);
    await kafka.produceWithJava(codec, sent, codec);
    const source = read(codec, context);
    await context.expect.poll(source.readUpTo, SOON).toBe(1000);
    context.expect(source.texts()).toEqual(sent);
  });

  test('strips Schema Registry framing, and counts tombstones and binary values', async (context) => {
    const framed = (...prefix) => ({ value: Buffer.concat([Buffer.from(prefix), Buffer.from('{"a":1}')]) });
    await kafka.createTopic('framing');
    await kafka.produce('framing', [
      framed(0, 0, 0, 0, 200),
      framed(1, ...Array(16).fill(255)),
      { key: 'gone', value: null },
      framed(0, 0, 0, 0, 1, 255),
      '',
      '{"b":2}',
    ]);
    const source = read('framing', context);
    await context.expect.poll(source.readUpTo, SOON).toBe(1000);
    context
      .expect(source.batches.flat())
      .toMatchObject([
        { bytes: Buffer.from('{"a":1}') },
        { bytes: Buffer.from('{"a":1}') },
        { problem: context.expect.stringContaining('tombstone') },
        { problem: context.expect.stringContaining('not UTF-8') },
        { text: '' },
        { bytes: Buffer.from('{"b":2}') },
      ]);
  });

  test('reads committed transactions only, and catches up past a trailing aborted one', async (context) => {
    const { expect } = context;
    await kafka.createTopic('transactions');
    const source = read('transactions', context);
    const producer = kafka.client.producer({ transactionalId: 'agent', idempotent: true, maxInFlightRequests: 1 });
    await producer.connect();
    context.onTestFinished(() => producer.disconnect());
    for (const ending of ['commit', 'abort']) {
      const transaction = await producer.transaction();
      await transaction.send({ topic: 'transactions', messages: [{ value: ending }] });
      await transaction[ending]();
      await expect.poll(source.texts, SOON).toEqual(['commit']);
    }
    await expect.poll(() => committed('transactions'), SOON).toBe(4);
    source.now = 2000;
    await expect.poll(source.readUpTo, SOON).toBe(2000);
    expect(source.texts()).toEqual(['commit']);
  });

  test('from_beginning: false passes over the old records, but not those written during a stop', async (context) => {
    const { expect } = context;
    await kafka.createTopic('latest', 2);
    await kafka.produce('latest', [{ value: 'old', partition: 0 }]);
    const first = read('latest', context, { from_beginning: false });
    await expect.poll(() => first.ready() && first.readUpTo(), SOON).toBe(1000);
    await first.stop();
    await kafka.produce(
      'latest',
      [0, 1].map((partition) => ({ value: 'new', partition })),
    );
    await expect.poll(read('latest', context, { from_beginning: false }).texts, SOON).toEqual(['new', 'new']);
    expect(first.texts()).toEqual([]);
  });

  test('waits for a missing topic without creating it, then reads it by SASL over TLS', async (context) => {
    const { expect } = context;
    const source = read('late', context, kafka.secure);
    await expect.poll(source.log, SOON).toContain('there is no topic "late"');
    expect([source.ready(), source.readUpTo(), source.lag()]).toEqual([false, 0, []]);
    await kafka.createTopic('late');
    await kafka.produce('late', records(2));
    await expect.poll(source.texts, SOON).toEqual(records(2));
  });

  test('the probe gives a summary, or the cause and the remedy', async ({ expect }) => {
    await kafka.createTopic('probed', 2);
    await kafka.produce('probed', records(3));
    expect(await probeKafka(settingsFor('probed', kafka.secure))).toBe(
      'probed: 2 partition(s), 3 record(s) unread by group probed',
    );
    expect(await probeKafka(settingsFor('probed'), { topic: 'probed' })).toMatch(/probed-forward; probed: 2 partition/);
    const faults = [
      [{ dead_letter_topic: 'no-letters' }, /no topic "no-letters"/],
      [{ topics: ['probed', 'misspelt'] }, /no topic "misspelt"/],
      [{ brokers: [`127.0.0.1:${await freePort()}`] }, /ECONNREFUSED.*Check that the broker is up/],
      [{ ...kafka.secure, sasl: { ...kafka.secure.sasl, password: 'wrong' } }, /password in kafka.sasl/],
      [{ ...kafka.secure, ssl: true }, /certificate.*kafka.ssl.ca/],
      [{ ...kafka.secure, ssl: { ca: 'absent.pem' } }, /kafka.ssl.ca: ENOENT/],
      [{ brokers: kafka.secure.brokers }, /TLS off, SASL off/],
    ];
    for (const [more, message] of faults) {
      const error = await probeKafka(settingsFor('probed', more)).catch((error) => error);
      expect(error).toBeInstanceOf(UsageError);
      expect(error.message).toMatch(message);
    }
  });

  test('a server that never answers holds up neither the probe, a stop nor the exit of the process', async (context) => {
    const port = await freePort();
    const server = createServer((socket) => socket.resume()).listen(port, '127.0.0.1');
    await once(server, 'listening');
    context.onTestFinished(() => void server.close());
    const script = `
      import { startKafkaSource } from './dist/sources/kafka/source.js';
      const settings = ${JSON.stringify(settingsFor('silent', { brokers: [`127.0.0.1:${port}`] }))};
      const source = startKafkaSource({ settings, log: console, clock: Date.now });
      setTimeout(() => source.stop().then(() => console.log('stopped')), 500);`;
    const { stdout } = await promisify(execFile)('node', ['--input-type=module', '-e', script], { timeout: 20_000 });
    context.expect(stdout).toBe('stopped\n');
    const probe = probeKafka(settingsFor('silent', { brokers: [`127.0.0.1:${port}`] }));
    await context.expect(probe).rejects.toThrow('no answer within 8 s');
  });
});

// The limit is one for the whole process, so these run alone. They read the topics that the Java producer filled.
test('a batch past max_batch_size stops the consumer in plain sight, in every codec', async (context) => {
  const { expect } = context;
  const readAll = (more) => CODECS.map((codec) => read(codec, context, { group: `capped-${codec}`, ...more }));
  for (const [index, source] of readAll({ max_batch_size: '512B' }).entries()) {
    await expect.poll(source.log, SOON).toMatch(new RegExp(`${CODECS[index]} batch .* kafka.max_batch_size`, 'i'));
    expect([source.ready(), source.readUpTo(), source.texts(), source.lag()[0].records]).toEqual([false, 0, [], 600]);
    await source.stop();
  }
  for (const source of readAll({})) await expect.poll(() => source.texts().length, SOON).toBe(600);
});

test('a broker restart fails readiness and holds the watermark, then reading resumes', async (context) => {
  const { expect } = context;
  await kafka.createTopic('restart', 2);
  await kafka.produce('restart', ['before']);
  const source = read('restart', context);
  await expect.poll(() => source.ready() && source.readUpTo(), SOON).toBe(1000);
  await kafka.restart(async () => {
    source.now = 2000;
    await expect.poll(source.log, SOON).toMatch(/Check that the broker is up.*"consumer"/);
    expect([source.ready(), source.readUpTo()]).toEqual([false, 1000]);
  });
  await kafka.produce('restart', ['after']);
  source.now = 3000;
  await expect.poll(() => source.ready() && source.readUpTo(), SOON).toBe(3000);
  expect(source.texts()).toEqual(['before', 'after']);
});
