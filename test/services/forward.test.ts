import { execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { loadConfig } from '../../src/config/load.ts';
import { positionOf } from '../../src/domain/hash.ts';
import { DAY, MINUTE } from '../../src/domain/time.ts';
import { erase } from '../../src/pipeline/erase.ts';
import { explain } from '../../src/report/explain.ts';
import { loadForwarderConfig, startForwarder } from '../../src/server/forward/forwarder.ts';
import { testApp } from '../support/app.ts';
import { START, testMonitor, traffic, writeConfig } from '../support/monitor.ts';
import { IDS, leaksIn, MASK, plantedRecord } from '../support/planted.ts';
import { type KafkaBroker, startKafka } from './support/index.ts';

const SOON = { timeout: 60_000, interval: 50 };
const EMAIL = 'anna.k@example.com';
const secret = 'a synthetic secret for tests';

let kafka: KafkaBroker;
beforeAll(async () => {
  kafka = await startKafka();
});
afterAll(() => kafka?.stop());

const reading = (topics, more = {}) => ({ brokers: kafka.brokers, topics, group: topics[0] ?? 'none', ...more });
const createTopics = (...topics) => Promise.all(topics.map((topic) => kafka.createTopic(topic)));
const counts = (app) => () => app.monitor.status().counts;
const notices = (app) => () => app.monitor.status().notices.map(({ kind }) => kind);
const textAt = async (url) => (await fetch(url)).text();

async function forwarderHere(settings) {
  const log = [];
  const write = (fields, message) => log.push(`${message} ${JSON.stringify(fields)}`);
  const config = loadForwarderConfig(writeConfig(settings));
  const { url, stop } = await startForwarder(config, { info: write, warn: write, error: write }, Date.now);
  onTestFinished(stop);
  return { url, log: () => log.join('\n') };
}

async function forwarderProcess(config) {
  const child = spawn(process.execPath, ['dist/cli/main.js', 'forward', '--config', config]);
  onTestFinished(() => void child.kill('SIGKILL'));
  const closed = once(child, 'close');
  const log = [];
  createInterface({ input: child.stdout }).on('line', (line) => log.push(JSON.parse(line)));
  child.stderr.pipe(process.stderr);
  await expect.poll(() => log.some(({ msg }) => msg === 'listening'), SOON).toBe(true);
  const { url } = log.find(({ msg }) => msg === 'listening');
  return {
    log,
    forwarded: async () => Number(/fate="forwarded"} (\d+)/.exec(await textAt(`${url}/metrics`))[1]),
    stop: async (signal) => child.kill(signal) && (await closed)[0],
  };
}

test('a topic that would feed itself, or none at all, is a config error', () => {
  const faults = [
    [{ kafka: reading(['a'], { dead_letter_topic: 'a' }) }, /line \d+: kafka.dead_letter_topic: "a" is also read/],
    [{ kafka: reading(['a'], { dead_letter_topic: 'b', otlp: { logs: ['b'] } }) }, /"b" is also read/],
    [{ kafka: reading(['a'], { dead_letter_topic: 'b' }), forward: { topic: 'b', secret } }, /"b" is also read/],
    [{ kafka: reading(['a']), forward: { topic: 'a', secret } }, /forward.topic: "a" is also a source/],
    [{ kafka: reading(['a'], { otlp: { traces: ['a'] } }) }, /named twice/],
    [{ kafka: reading([]) }, /nothing would be read/],
    [{ kafka: reading(['a']), forward: { topic: 'b' } }, /forward.secret: .*random characters/],
    [{ forward: { topic: 'a', secret } }, /forwarders write to Kafka/],
  ];
  for (const [settings, message] of faults) expect(() => loadConfig(writeConfig(settings))).toThrow(message);
});

test.for([
  ['key', (key) => ({ key })],
  [{ header: 'x-request-id' }, (id) => ({ key: 'customer-1', headers: { 'x-request-id': id } })],
])('takes the request id from %j, and never decodes an unsampled record', async ([request_id, carrying]) => {
  const topic = `ids-${typeof request_id}`;
  const ids = Array.from({ length: 40 }, (_, n) => `запрос-${n}`);
  const sampled = ids.filter((id) => positionOf(id) < 0.5);
  const contentOf = (id) => (sampled.includes(id) ? '{"request_id":"same","output":"Hi"}' : Buffer.from([255, 254]));
  await createTopics(topic);
  await kafka.produce(topic, [
    ...ids.map((id) => ({ ...carrying(id), value: contentOf(id) })),
    JSON.stringify({ request_id: sampled[0], output: 'Its id is in the value' }),
    { ...carrying(Buffer.from([0, 0, 0, 7])), value: '{"output":"Hi"}' },
  ]);
  const app = await testApp({ kafka: reading([topic], { request_id }), sample: { rate: 0.5 } });
  await expect.poll(counts(app), SOON).toMatchObject({
    received: 42,
    graded: sampled.length,
    sampled_out: 40 - sampled.length,
    duplicate: 1,
    invalid: 1,
  });
  expect(sampled.every((id) => app.monitor.store.interactions.has(id))).toBe(true);
});

test('dead letters are masked, and are written before the offset is committed', async () => {
  await createTopics('faulty');
  await kafka.produce('faulty', [
    {
      key: EMAIL,
      headers: { from: EMAIL },
      value: `{"output":"Write to ${EMAIL}","first_name":"\\u0410нна","result":"last_name: Petrova"}`,
    },
    '{"request_id":"good","output":"Hi"}',
    '{"first_name": "Анна", "output": "anna\\u0040exa',
    { value: Buffer.concat([Buffer.from([255]), Buffer.from(EMAIL)]) },
    { value: null },
    JSON.stringify({ noise: randomBytes(9000).toString('base64') }),
  ]);
  const app = await testApp({ kafka: reading(['faulty'], { dead_letter_topic: 'letters' }) });
  const lag = async () => /kafka_lag_records{.*} (\d+)/.exec(await textAt(`${app.url}/metrics`))?.[1];
  await expect.poll(counts(app), SOON).toMatchObject({ received: 6, graded: 1 });
  await expect.poll(lag, SOON).toBe('6');
  const [group] = await kafka.admin((admin) => admin.fetchOffsets({ groupId: 'faulty', topics: ['faulty'] }));
  expect(group.partitions[0].offset).toBe('-1');

  await kafka.createTopic('letters', 1, { 'max.message.bytes': '4000' });
  await expect.poll(lag, SOON).toBe('0');
  const letters = await kafka.contents('letters');
  const told = (name) => letters.map(({ headers }) => headers[`shadoweval-${name}`]);
  expect(letters.map(({ value }) => value)).toEqual([
    '{"output":"Write to [EMAIL_1]","first_name":"[NAME_1]","result":"last_name: [NAME_2]"}',
    '{"**********": "****", "******": "****\\********',
    '',
    '',
    '',
  ]);
  expect(told('value')).toEqual(['masked', 'outline', 'omitted', 'omitted', 'omitted']);
  expect(told('cause')).toEqual(['bad_id', 'bad_json', 'unreadable', 'unreadable', 'bad_id']);
  expect(told('offset')).toEqual(['0', '2', '3', '4', '5']);
  expect([told('topic')[0], told('partition')[0], told('error')[0]]).toEqual([
    'faulty',
    '0',
    expect.stringMatching(/no id/),
  ]);
  expect(JSON.stringify(letters)).not.toMatch(/anna|нна/);
  expect(counts(app)()).toMatchObject({ received: 6, invalid: 5 });
});

test('beside a pod it answers only once Kafka has the records, and needs no secret but its own', async () => {
  const unset = ['$', '{SHADOWEVAL_UNSET}'].join('');
  const { url, log } = await forwarderHere({
    kafka: reading([]),
    forward: { topic: 'from-pod', secret },
    fields: { output: 'reply.text', subject_id: 'customer' },
    sample: { rate: 0 },
    judge: { base_url: unset, model: 'judge', api_key: unset },
    graders: { honest: { type: 'judge', question: 'Honest?', sample: 1, fails_on: [{ output: 'No' }] } },
    auth: {
      tokens: [
        { name: 'agent', token: 'for-the-agent', roles: ['ingest'] },
        { name: 'lead', token: unset, roles: ['approve'] },
      ],
    },
  });
  const records = [
    { request_id: 'huge', reply: { text: randomBytes(9000).toString('base64') } },
    { request_id: 'a', timestamp: START, customer: 'c-9', reply: { text: `Write to ${EMAIL}` } },
    { reply: { text: 'No id' } },
  ];
  const post = (token = 'for-the-agent') =>
    fetch(`${url}/v1/interactions`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify(records),
    });
  const statusAt = async (path) => (await fetch(url + path)).status;
  expect([(await post('wrong')).status, (await post()).status]).toEqual([401, 503]);
  expect([await statusAt('/healthz'), await statusAt('/readyz'), await statusAt('/api/status')]).toEqual([
    200, 503, 404,
  ]);
  expect(log()).toContain('Cannot write to "from-pod": there is no such topic');

  await kafka.createTopic('from-pod', 1, { 'max.message.bytes': '4000' });
  await expect.poll(() => statusAt('/readyz'), SOON).toBe(200);
  expect(await (await post()).json()).toMatchObject({
    accepted: 1,
    rejected: [{ index: 0, error: expect.stringContaining('max.message.bytes') }, { index: 2 }],
  });
  const written = await kafka.contents('from-pod');
  expect(written).toMatchObject([{ key: 'a', headers: { 'shadoweval-rate': '1' } }]);
  expect(JSON.parse(written[0].value)).toMatchObject({
    output: 'Write to [EMAIL_1]',
    timestamp: expect.stringMatching(/^2026-03-01T00:00:00/),
    subject_id: expect.stringMatching(/^anon_/),
  });
  const metrics = await textAt(`${url}/metrics`);
  expect(metrics).toMatch(/fate="forwarded"} 1\n.*fate="sampled_out"} 0\n.*fate="invalid"} 2\n/);
  expect(metrics).toMatch(/forward_masked_values_total{.*kind="email"} 1/);
});

test('planted personal data reaches no topic, and the monitor samples, finds and erases by the original ids', async () => {
  await createTopics('planted', 'planted-on', 'planted-letters');
  const settings = {
    mask: MASK,
    sample: { rate: 0.4 },
    kafka: reading(['planted'], { dead_letter_topic: 'planted-letters' }),
    forward: { topic: 'planted-on', secret },
  };
  const records = Array.from({ length: 30 }, (_none, at) => plantedRecord(`-${at}`));
  const sampled = records.map(({ request_id }) => request_id).filter((id) => positionOf(id) < 0.4);
  await kafka.produce(
    'planted',
    [{ ...plantedRecord(), timestamp: 'never' }, ...records].map((record) => ({
      key: record.request_id,
      value: JSON.stringify(record),
    })),
  );
  const [forwarder, app] = [await forwarderHere(settings), await testApp(settings)];
  await expect.poll(counts(app), SOON).toMatchObject({ received: sampled.length, graded: sampled.length });
  await expect.poll(() => kafka.contents('planted-letters'), SOON).toHaveLength(1);

  const topics = await Promise.all(['planted-on', 'planted-letters'].map((topic) => kafka.contents(topic)));
  const explained = sampled.map((id) => explain(app.monitor, id));
  const seen = [...topics, explained, forwarder.log(), await textAt(`${forwarder.url}/metrics`)];
  expect(seen.map((each) => leaksIn(JSON.stringify(each)))).toEqual([[], [], [], [], []]);
  expect(explained.map(({ verdicts }) => verdicts.length)).toEqual(sampled.map(() => 1));
  const wanted = { request: [], conversation: [], subject: [IDS.subject] };
  expect(erase(app.monitor, wanted, { by: 'tester', reason: '' }, false).records).toBe(sampled.length);

  const stranger = await testApp({
    kafka: reading([], { group: 'stranger' }),
    forward: { topic: 'planted-on', secret: `another ${secret}` },
  });
  await expect.poll(counts(stranger), SOON).toMatchObject({ invalid: sampled.length, graded: 0 });
});

test('a forwarder that samples less than the monitor is noticed, even if it passes on nothing', async () => {
  await createTopics('silent', 'thin');
  const settings = { kafka: reading([]), forward: { topic: 'silent', secret } };
  await forwarderHere({ ...settings, sample: { rate: 0 } });
  await kafka.produce('thin', [{ value: '{"request_id":"a","output":"Hi"}', headers: { 'shadoweval-rate': '0.5' } }]);
  const [announced, told] = [await testApp(settings), await testApp({ kafka: reading(['thin']) })];
  for (const app of [announced, told]) await expect.poll(notices(app), SOON).toContain('forwarder_rate');
  expect([counts(announced)().received, counts(told)().received]).toEqual([0, 1]);
});

test('three forwarders on twelve partitions, one killed midway, give the verdicts and alerts of one process', async () => {
  await Promise.all([kafka.createTopic('source', 12), kafka.createTopic('sampled', 3)]);
  const settings = {
    sample: { rate: 0.3, slices: { 'intent=refund': 0.6 } },
    slices: ['intent'],
    fields: { input: 'question' },
    graders: {
      polite: { type: 'forbidden', phrases: ['rude'] },
      discreet: { type: 'pii', sample: 0.5 },
    },
  };
  const more = (at) => ({
    question: `Вопрос ${at} от ${EMAIL}`,
    slices: { intent: at % 3 ? 'balance' : 'refund' },
    ...(at % 50 === 0 && { output: 'Your card is 4111 1111 1111 1111' }),
  });
  const good = traffic(0, 7, { perDay: 400, more });
  const live = [...traffic(7, 9, { perDay: 1200, more }), ...traffic(9, 11, { perDay: 1200, rude: 0.4, more })];
  const write = (records) =>
    kafka.produce(
      'source',
      records.map((record) => ({ key: record.request_id, value: JSON.stringify(record) })),
    );
  const sharedFile = { kafka: reading(['source'], { session_timeout: '3s' }), forward: { topic: 'sampled', secret } };
  const [alone, behind] = [{ kafka: reading(['source'], { group: 'alone' }) }, sharedFile].map((sections) =>
    testMonitor({ ...settings, ...sections }),
  );
  for (const monitor of [alone, behind]) {
    await monitor.send(good);
    await monitor.approve(0, 7);
    monitor.time.now = START + 11 * DAY + MINUTE;
  }
  const config = writeConfig({ ...settings, ...sharedFile });
  const forwarders = await Promise.all([1, 2, 3].map(() => forwarderProcess(config)));
  const shares = async () => {
    const { groups } = await kafka.admin((admin) => admin.describeGroups(['source-forward']));
    return `${groups[0].state} ${groups[0].members.length}`;
  };
  await expect.poll(shares, SOON).toBe('Stable 3');

  const [victim, ...survivors] = forwarders;
  const writing = write(live.slice(0, 3000));
  await expect.poll(victim.forwarded, { ...SOON, interval: 5 }).toBeGreaterThan(0);
  await victim.stop('SIGKILL');
  await writing;
  await write(live.slice(3000));
  // The monitor starts while part of the stream is stuck, and must not test those minutes without it.
  for (const monitor of [behind, alone]) await testApp({}, monitor);

  const taken = live.filter(({ request_id }) => positionOf(request_id) < 0.6);
  const outcome = (monitor) => {
    const { counts, series, alerts } = monitor.status();
    const verdicts = monitor.store.db.all(
      'SELECT request_id, outcome, reason FROM verdicts JOIN interactions i ON i.id = interaction_id ORDER BY 1, 2, 3',
    );
    return { graded: counts.graded, series, verdicts, alerts: alerts.map(({ id, ...alert }) => alert) };
  };
  await expect
    .poll(() => alone.status().counts, SOON)
    .toMatchObject({ received: good.length + live.length, pending: 0 });
  await expect.poll(() => alone.status().alerts.length, SOON).toBe(3);
  await expect.poll(() => behind.status().counts.graded, SOON).toBe(alone.status().counts.graded);
  const patience = { timeout: 30_000, interval: 300 };
  await vi.waitFor(() => expect(outcome(behind)).toEqual(outcome(alone)), patience);
  expect(new Set(outcome(behind).alerts.map(({ grader }) => grader))).toEqual(new Set(['polite']));
  expect(outcome(behind).verdicts.filter(({ reason }) => /card/i.test(reason)).length).toBeGreaterThan(0);
  expect(behind.status().counts.invalid).toBe(0);
  expect(behind.status().notices.map(({ kind }) => kind)).not.toContain('forwarder_rate');

  const written = await kafka.contents('sampled');
  expect(new Set(written.map(({ key }) => key))).toEqual(new Set(taken.map(({ request_id }) => request_id)));
  expect(JSON.stringify([written, forwarders.map(({ log }) => log)])).not.toMatch(/anna\.k|4111 1111/);
  expect(await Promise.all(survivors.map(({ stop }) => stop('SIGTERM')))).toEqual([0, 0]);
  expect(await shares()).toBe('Empty 0');
  expect(readdirSync(dirname(config))).toEqual(['shadoweval.yaml']);
});

test('the producer recipe in the docs gets a record graded', async () => {
  const [, recipe] = /```js\n(import kafkajs.*?)```/s.exec(readFileSync('docs/sending.md', 'utf8'));
  await createTopics('agent.interactions');
  const env = { ...process.env, KAFKA_BROKERS: kafka.brokers.join() };
  const { stderr } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', recipe], { env });
  expect(stderr).not.toContain('shadoweval:');
  const app = await testApp({ kafka: reading(['agent.interactions'], { request_id: 'key' }) });
  await expect.poll(counts(app), SOON).toMatchObject({ received: 1, graded: 1 });
  expect(app.monitor.store.interactions.has('req-7')).toBe(true);
});
