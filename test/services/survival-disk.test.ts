import { statfsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ProcessLock } from '../../src/store/lock.ts';
import { serve } from '../support/cli.ts';
import { scratch, writeConfig } from '../support/monitor.ts';
import { audit, jobsLeft, runsCounted } from '../survival/support/audit.ts';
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
  expect(await metric(server.url, 'disk_free_bytes')).toBeGreaterThan(200_000);
  disk.squeeze(server.pid, 200_000);
  await expect.poll(() => server.log.some(({ msg }) => msg === 'a request failed'), SOON).toBe(true);
  const refused = await server.post(records('refused', 500));
  expect([refused.status, refused.headers.get('retry-after')]).toEqual([503, '5']);
  const { blocks, bsize } = statfsSync(dirname(database));
  expect(await metric(server.url, 'disk_size_bytes')).toBe(blocks * bsize);
  // A limit on a process's files leaves the disk itself with room, so there the gauge can only be under the disk's size.
  expect(await metric(server.url, 'disk_free_bytes')).toBeLessThan(disk.isMounted ? 200_000 : blocks * bsize);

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
  expect((await waiting.post(records('r', 1))).ok).toBe(true);
  disk.squeeze(waiting.pid, 0);
  owner.release();
  // Room comes half a page at a time: enough in the end to count a run as begun, or later to take the count back, but
  // never for a verdict. Four runs that stayed counted would condemn the record.
  let [counted, begun] = [0, 0];
  const runsBegun = () => {
    const now = runsCounted(database);
    if (now > counted) begun++;
    counted = now;
    disk.squeeze(waiting.pid, 4096);
    return begun;
  };
  await expect.poll(runsBegun, { timeout: 90_000, interval: 100 }).toBeGreaterThanOrEqual(4);
  expect(counted).toBe(1);
  disk.relieve(waiting.pid);
  await expect.poll(() => jobsLeft(database), SOON).toBe(0);
  audit(database, ['r-0'], ['polite']);
});
