import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import * as fc from 'fast-check';
import xxhash from 'xxhash-wasm';
import { until } from '../../../bench/support/product.ts';
import { freePort, type KafkaBroker } from '../../services/support/index.ts';
import { serve } from '../../support/cli.ts';
import { startJudgeServer } from '../../support/judge-server.ts';
import { audit, jobsLeft } from './audit.ts';
import { metric, postTo, startLoad } from './load.ts';

const MAIN = fileURLToPath(new URL('../../../dist/cli/main.js', import.meta.url));
const RATE = 0.25;
const PER_SECOND = 100;
const LONGEST_LIFE = 2000;
/** It takes its time, so that many kills find it in the middle of a batch. */
const MODULE = `export default async ({ output }) => {
  await new Promise((resolve) => setTimeout(resolve, 2));
  return !output.includes('rude');
};`;

/** Kills `serve` again and again while records come over HTTP and Kafka, then audits what it has. */
export async function surviveKills(folder: string, broker: KafkaBroker, kills: number) {
  const [port, topic] = [await freePort(), 'kills'];
  const url = `http://127.0.0.1:${port}`;
  const judge = await startJudgeServer(({ graded }) => ({ pass: !graded.includes('rude') }), { delay: 10 });
  const fails_on = [{ output: 'rude' }];
  const graders = {
    polite: { type: 'forbidden', phrases: ['rude'] },
    own: { type: 'module', file: 'own.mjs', fails_on },
    kind: { type: 'judge', question: 'Is it kind?', fails_on },
  };
  const config = join(folder, 'shadoweval.yaml');
  writeFileSync(join(folder, 'own.mjs'), MODULE);
  writeFileSync(
    config,
    JSON.stringify({
      service: 'kills',
      http: { port },
      kafka: { brokers: broker.brokers, topics: [topic], session_timeout: '1s' },
      sample: { rate: RATE },
      slices: ['intent'],
      judge: { base_url: judge.url, model: 'scripted' },
      graders,
    }),
  );
  await broker.createTopic(topic, 3);
  const producer = broker.client.producer();
  await producer.connect();
  const loads = [
    startLoad('http', PER_SECOND, postTo(url)),
    startLoad('kafka', PER_SECOND, async (batch) => {
      await producer.send({ topic, messages: batch.map((each) => ({ value: JSON.stringify(each) })) });
      return true;
    }),
  ];

  const hit = { starting: 0, serving: 0, withKafkaConnected: 0, withJobsQueued: 0 };
  const database = join(folder, 'shadoweval.db');
  const lives = await fc.sample(fc.noBias(fc.integer({ min: 0, max: LONGEST_LIFE })), { seed: 8, numRuns: kills });
  for (const [at, life] of lives.entries()) {
    if (at % 10 === 0) {
      const child = spawn(process.execPath, [MAIN, 'serve', '--config', config], { stdio: 'ignore' });
      const closed = once(child, 'close');
      await sleep(life / 2);
      child.kill('SIGKILL');
      await closed;
      hit.starting++;
    } else {
      const server = await serve(config);
      await sleep(life);
      await server.stop('SIGKILL');
      hit.serving++;
      hit.withKafkaConnected += Number(server.log.some(({ part, level }) => part === 'consumer' && level === 'info'));
      hit.withJobsQueued += Number(jobsLeft(database) !== 0);
    }
  }

  const server = await serve(config);
  try {
    await Promise.all(loads.map((load) => load.stop()));
    const stoppedAt = Date.now();
    const isRead = async () =>
      (await metric(url, 'watermark_lag_seconds', 'polite')) * 1000 < Date.now() - stoppedAt - 500;
    await until('the topic to be read', isRead);
    await until('the last verdict', async () => (await metric(url, 'kafka_lag_records')) === 0 && !jobsLeft(database));
  } finally {
    await Promise.all([server.stop(), producer.disconnect(), judge.close()]);
  }
  const { h64 } = await xxhash();
  const acknowledged = loads.flatMap((load) => load.acknowledged);
  const sampled = acknowledged.filter((id) => Number(h64(id)) / 2 ** 64 < RATE);
  const counts = audit(database, sampled, Object.keys(graders));
  return { kills: hit, acknowledged: acknowledged.length, sampled: sampled.length, counts };
}
