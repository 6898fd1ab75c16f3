import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { serve } from '../support/cli.ts';
import { scratch, writeConfig } from '../support/monitor.ts';
import { audit, jobsLeft } from '../survival/support/audit.ts';
import { surviveKills } from '../survival/support/kills.ts';
import { metric, records } from '../survival/support/load.ts';
import { type KafkaBroker, startKafka } from './support/index.ts';

const SOON = { timeout: 60_000, interval: 100 };

let kafka: KafkaBroker;
beforeAll(async () => {
  kafka = await startKafka();
});
afterAll(() => kafka.stop());

test('across kill -9 under load, every acknowledged sampled record is graded exactly once', async () => {
  const { sampled } = await surviveKills(scratch(), kafka, 5);
  expect(sampled).toBeGreaterThan(100);
});

test('a broker restart shows as lag, leaves HTTP working, and loses nothing', async () => {
  const folder = scratch();
  await kafka.createTopic('restart', 2);
  const topics = { brokers: kafka.brokers, topics: ['restart'], session_timeout: '2s' };
  const server = await serve(writeConfig({ kafka: topics }, folder));
  onTestFinished(() => server.stop());
  const [before, during, after] = [records('before', 1000), records('during', 100), records('after', 100)];
  const produce = (sent) =>
    kafka.produce(
      'restart',
      sent.map((each) => JSON.stringify(each)),
    );
  const readiness = async () => (await fetch(`${server.url}/readyz`)).status;

  await expect.poll(readiness, SOON).toBe(200);
  await produce(before);
  await kafka.restart(async () => {
    await expect.poll(readiness, SOON).toBe(503);
    await expect.poll(() => metric(server.url, 'watermark_lag_seconds'), SOON).toBeGreaterThan(3);
    expect((await server.post(during)).status).toBe(200);
  });
  await produce(after);
  await expect.poll(() => metric(server.url, 'graded_total'), SOON).toBe(1200);
  await expect.poll(() => metric(server.url, 'watermark_lag_seconds'), SOON).toBeLessThan(3);
  await expect.poll(readiness, SOON).toBe(200);
  const database = join(folder, 'shadoweval.db');
  expect(jobsLeft(database)).toBe(0);
  audit(
    database,
    [...before, ...during, ...after].map(({ request_id }) => request_id),
    ['polite'],
  );
});
