import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { ProcessLock } from '../../src/store/lock.ts';
import { serve } from '../support/cli.ts';
import { scratch, writeConfig } from '../support/monitor.ts';
import { audit, jobsLeft } from '../survival/support/audit.ts';
import { smallDisk } from '../survival/support/disk.ts';
import { metric, postTo, records, startLoad } from '../survival/support/load.ts';

const SOON = { timeout: 30_000 };

async function onSmallDisk() {
  const folder = scratch();
  const disk = smallDisk(folder);
  onTestFinished(() => void disk.unmount());
  const database = join(folder, 'shadoweval.db');
  const server = await serve(writeConfig({ database }));
  onTestFinished(() => server.stop('SIGKILL'));
  return { disk, database, server };
}

test('a full disk refuses with 503 and shows in the metrics, and all is graded once there is room', async () => {
  const { disk, database, server } = await onSmallDisk();
  const load = startLoad('r', 200, postTo(server.url));
  await expect.poll(() => load.acknowledged.length, SOON).toBeGreaterThan(50);
  disk.squeeze(server.pid, 200_000);
  await expect.poll(() => server.log.some(({ msg }) => msg === 'a request failed'), SOON).toBe(true);
  const refused = await server.post(records('refused', 500));
  expect([refused.status, refused.headers.get('retry-after')]).toEqual([503, '5']);
  expect(await metric(server.url, 'disk_free_bytes')).toBeLessThan(disk.isMounted ? 200_000 : Infinity);

  const before = load.acknowledged.length;
  disk.relieve(server.pid);
  await expect.poll(() => load.acknowledged.length, SOON).toBeGreaterThan(before + 50);
  await load.stop();
  await expect.poll(() => jobsLeft(database), SOON).toBe(0);
  audit(database, load.acknowledged, ['polite']);
});

test('a disk that keeps filling up again is not taken for a record that crashes the process', async () => {
  const { disk, database, server } = await onSmallDisk();
  const owner = new ProcessLock(database, 'owner');
  await server.stop();
  owner.acquire();
  const waiting = await serve(writeConfig({ database }));
  onTestFinished(() => waiting.stop('SIGKILL'));
  await waiting.post(records('r', 1));
  disk.squeeze(waiting.pid, 0);
  owner.release();
  // Room for the one page that counts a run as begun, and none for its verdict or for taking the count back.
  for (let round = 0; round < 12; round++) {
    disk.squeeze(waiting.pid, 4096);
    await sleep(550);
  }
  disk.relieve(waiting.pid);
  await expect.poll(() => jobsLeft(database), SOON).toBe(0);
  audit(database, ['r-0'], ['polite']);
});
