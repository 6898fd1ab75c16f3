import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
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
