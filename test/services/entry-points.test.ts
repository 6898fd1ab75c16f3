import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { loadForwarderConfig, startForwarder } from '../../src/server/forward/forwarder.ts';
import { startAgent } from '../gate/support.ts';
import { cli, serve } from '../support/cli.ts';
import { startJudgeServer } from '../support/judge-server.ts';
import { QUESTION } from '../support/judged.ts';
import { scratch, writeConfig } from '../support/monitor.ts';
import { type KafkaBroker, startKafka } from './support/index.ts';

const SOON = { timeout: 60_000, interval: 100 };

// Only `customer_name`, which is not kept, shows that the reply holds a name. The reply is found by `fields`, though
// the record has our own shape.
const RECORD = {
  request_id: 'r1',
  customer_name: 'Omar Davis',
  earlier_turns: [],
  context: [],
  input: 'Where is my card?',
  reply: 'It is with Omar Davis, at omar@example.com.',
};
const MASKED = 'It is with [NAME_1] [NAME_2], at [EMAIL_1].';

let kafka: KafkaBroker;
beforeAll(async () => {
  kafka = await startKafka();
});
afterAll(() => kafka?.stop());

/** A folder of its own for one entry point, with the record in a file and a case that its reply fails. */
async function project(more = {}) {
  const seen = [];
  const judge = await startJudgeServer(({ graded }) => ({ pass: seen.push(graded) > 0 }));
  onTestFinished(() => judge.close());
  const folder = scratch();
  const judged = { graders: { kind: QUESTION }, judge: { base_url: judge.url, model: 'scripted' } };
  const config = writeConfig({ fields: { output: 'reply' }, ...judged, ...more }, folder);
  writeFileSync(join(folder, 'record.jsonl'), JSON.stringify({ ...RECORD, human: 'pass' }));
  mkdirSync(join(folder, 'golden'));
  const golden = { id: 'r1', query: RECORD.input, forbidden: ['Omar Davis'] };
  writeFileSync(join(folder, 'golden', 'r1.json'), JSON.stringify(golden));
  const run = async (...args) => {
    const { stdout, stderr, json } = await cli([...args, '--json'], { cwd: folder });
    expect(stdout + stderr + JSON.stringify(judge.requests)).not.toMatch(/omar|davis/i);
    return json();
  };
  return {
    config,
    run,
    seen,
    async serving(send) {
      const server = await serve(config);
      onTestFinished(() => server.stop());
      await send(server);
      await expect.poll(() => seen.length, SOON).toBe(1);
      return (await run('explain', 'r1')).interaction.output;
    },
    async gate(...args) {
      const { output } = (await run('gate', ...args)).candidates[0].cases[0].evidence[0];
      expect(seen).toEqual([output]);
      return output;
    },
  };
}

const ENTRY_POINTS = {
  HTTP: async () => (await project()).serving((server) => server.post([RECORD])),
  async Kafka() {
    await kafka.createTopic('direct');
    const { serving } = await project({ kafka: { brokers: kafka.brokers, topics: ['direct'], group: 'direct' } });
    return serving(() => kafka.produce('direct', [JSON.stringify(RECORD)]));
  },
  async forward() {
    await kafka.createTopic('sampled');
    const forward = { topic: 'sampled', secret: 'a synthetic secret for tests' };
    const { config, serving } = await project({ kafka: { brokers: kafka.brokers, group: 'forwarded' }, forward });
    const silent = { info() {}, warn() {}, error() {} };
    const { url, stop } = await startForwarder(loadForwarderConfig(config), silent, Date.now);
    onTestFinished(stop);
    return serving(() => fetch(`${url}/v1/interactions`, { method: 'POST', body: JSON.stringify(RECORD) }));
  },
  async replay() {
    const { run } = await project();
    await run('replay', 'record.jsonl');
    return (await run('explain', 'r1')).interaction.output;
  },
  async 'cases add'() {
    const { run } = await project();
    await run('cases', 'add', '--file', 'record.jsonl');
    return (await run('cases', 'show', '1')).examples[0].interaction.output;
  },
  async 'judge calibrate'() {
    const { run, seen } = await project();
    await run('judge', 'calibrate', 'record.jsonl');
    return seen[0];
  },
  'gate --answers': async () => (await project()).gate('--answers', 'record.jsonl'),
  'gate --agent': async () => (await project()).gate('--agent', (await startAgent(() => RECORD)).url),
  'mask preview': async () =>
    (await (await project()).run('mask', 'preview', 'record.jsonl')).records[0].changes[0].masked,
};

test('one record has the same masked text through every entry point', async () => {
  const texts = {};
  for (const [name, enter] of Object.entries(ENTRY_POINTS)) texts[name] = await enter();
  expect(texts).toEqual(Object.fromEntries(Object.keys(ENTRY_POINTS).map((name) => [name, MASKED])));
});
