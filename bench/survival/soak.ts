import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { serve } from '../../test/support/cli.ts';
import { metric, postTo, residentMb, startLoad } from '../../test/survival/support/load.ts';
import { until, withConfig } from '../support/product.ts';

const MINUTES = 10;
const PER_SECOND = 300;
const MAX_MB = 32;
const SETTINGS = {
  sample: { rate: 1 },
  slices: ['intent'],
  versions: [],
  graders: { polite: { type: 'forbidden', phrases: ['rude'] } },
  retention: { max_size: `${MAX_MB}MB` },
};

/** Steady traffic into a database that is full within two minutes, scraped every five seconds. */
export function soak(): Promise<object> {
  return withConfig(SETTINGS, async (config) => {
    const server = await serve(config);
    const url = String(server.url);
    const megabytes = (name: string): number => statSync(join(dirname(config), name)).size / 2 ** 20;
    let refused = 0;
    const load = startLoad('soak', PER_SECOND, async (batch) => {
      const isTaken = await postTo(url)(batch);
      refused += Number(!isTaken);
      return isTaken;
    });
    const peaks: { memory: number; file: number; wal: number }[] = [];
    try {
      for (let minute = 0; minute < MINUTES; minute++) {
        const peak = { memory: 0, file: 0, wal: 0 };
        for (let look = 0; look < 12; look++) {
          await sleep(5000);
          await metric(url, 'pending');
          peak.memory = Math.max(peak.memory, residentMb(server.pid));
          peak.file = Math.max(peak.file, megabytes('shadoweval.db'));
          peak.wal = Math.max(peak.wal, megabytes('shadoweval.db-wal'));
        }
        peaks.push(peak);
        console.error(`minute ${minute + 1}: ${JSON.stringify({ ...peak, refused })}`);
      }
      await load.stop();
      await until('the last verdict', async () => (await metric(url, 'pending')) === 0);
      const { counts } = await server.status();
      assert.deepEqual([counts.graded, counts.invalid, refused], [load.acknowledged.length, 0, 0]);
      assert.ok(Math.max(...peaks.map(({ file }) => file)) <= MAX_MB, 'the file outgrew max_size');
      assert.ok((peaks.at(-1)?.memory ?? 0) < 1.1 * (peaks[2]?.memory ?? 0), 'memory grew by a tenth after minute 3');
      return { counts, peaks };
    } finally {
      await server.stop();
    }
  });
}
