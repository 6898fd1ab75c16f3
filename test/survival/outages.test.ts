import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { HOUR, MINUTE } from '../../src/domain/time.ts';
import { testApp } from '../support/app.ts';
import { cli, serve } from '../support/cli.ts';
import { judgedMonitor, QUESTION } from '../support/judged.ts';
import { START, scratch, writeConfig } from '../support/monitor.ts';
import { audit, jobsLeft } from './support/audit.ts';
import { metric, postTo, records, startLoad } from './support/load.ts';

const SOON = { timeout: 30_000, interval: 20 };
const idsOf = (sent) => sent.map(({ request_id }) => request_id);

test('a judge that is down for a day raises its notice, and every record is judged once it is back', async () => {
  const graders = { polite: { type: 'forbidden', phrases: ['rude'] }, kind: QUESTION };
  const { judge, monitor } = await judgedMonitor({ graders });
  const { url, post } = await testApp({}, monitor);
  const sent = [];
  judge.mode = 'down';
  for (let hour = 0; hour < 24; hour++) {
    const batch = records('r', 10, sent.length).map((each) => ({ ...each, timestamp: undefined }));
    sent.push(...batch);
    await post('/v1/interactions', batch);
    await expect.poll(() => metric(url, 'pending'), SOON).toBe(0);
    monitor.time.now += HOUR;
  }
  expect(await metric(url, 'notices', 'erroring')).toBe(1);
  expect(monitor.series('kind')).toMatchObject({ state: 'erroring', verdicts: { pass: 0, fail: 0, error: 240 } });
  expect(judge.requests.length).toBeLessThan(240);

  judge.mode = 'up';
  const jobsAfterAWhile = () => {
    monitor.time.now += 2 * MINUTE;
    return jobsLeft(monitor.store.path);
  };
  await expect.poll(jobsAfterAWhile, SOON).toBe(0);
  audit(monitor.store.path, idsOf(sent), ['kind', 'polite']);
  expect(await metric(url, 'notices', 'erroring')).not.toBeGreaterThan(0);
});

test('replay, approve, accept, erase and backup beside a loaded `serve` cost it no request', async () => {
  const folder = scratch();
  const config = writeConfig({}, folder);
  const server = await serve(config);
  const answers = new Set();
  const load = startLoad('live', 100, async (batch) => answers.add(await postTo(server.url)(batch)).has(true));
  onTestFinished(() => load.stop().then(() => server.stop()));
  const run = async (...args) => {
    const result = await cli([...args, '--config', config, '--json']);
    expect(result.code, result.stderr).toBe(0);
    return result.json();
  };

  const old = records('old', 500).map((each, at) => ({ ...each, timestamp: new Date(START + at * 5 * MINUTE) }));
  writeFileSync(join(folder, 'old.json'), JSON.stringify(old));
  await run('replay', join(folder, 'old.json'));
  await Promise.all([
    run('baseline', 'approve', '--from', '2026-03-01', '--to', '2026-03-03', '--by', 'tester', '--reason', 'good'),
    run('cases', 'accept', '1', '--forbid', 'rude'),
    run('backup', join(folder, 'backup.db')),
  ]);
  // An erasure keeps the counts and drops the rows, so the audit comes first.
  await load.stop();
  const database = join(folder, 'shadoweval.db');
  await expect.poll(() => jobsLeft(database), SOON).toBe(0);
  const { graded } = audit(database, [...idsOf(old), ...load.acknowledged], ['polite']);

  const more = startLoad('more', 100, async (batch) => answers.add(await postTo(server.url)(batch)).has(true));
  await run('erase', '--request', 'old-7', '--reason', 'asked').finally(() => more.stop());
  await expect.poll(() => metric(server.url, 'graded_total'), SOON).toBe(graded + more.acknowledged.length);
  expect(await (await server.post(old[7])).json()).toMatchObject({ stored: 0, duplicate: 1 });
  expect((await server.status()).baseline).not.toBeNull();
  expect([...answers]).toEqual([true]);
  expect(server.log.filter(({ level }) => level !== 'info')).toEqual([]);
});
