import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../../../bench/support/product.ts';
import { serve } from '../../support/cli.ts';
import { metric, postTo, residentMb } from './load.ts';

const KEYS = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h'];
const BATCH = 250;

/** Sends records whose eight watched slices never repeat a value, and looks at `serve` after each quarter. */
export async function floodLabels(folder: string, values: number) {
  const config = join(folder, 'shadoweval.yaml');
  const graders = { polite: { type: 'forbidden', phrases: ['rude'] } };
  const settings = { service: 'labels', http: { port: 0 }, sample: { rate: 1 }, independent: true, slices: KEYS };
  writeFileSync(config, JSON.stringify({ ...settings, graders }));
  const server = await serve(config);
  const url = String(server.url);
  const quarters = [];
  try {
    for (let sent = 0; quarters.length < 4;) {
      for (; sent * KEYS.length < ((quarters.length + 1) * values) / 4; sent += BATCH) {
        const batch = Array.from({ length: BATCH }, (_none, at) => ({
          request_id: `r-${sent + at}`,
          output: at % 10 === 0 ? 'rude' : 'kind',
          slices: Object.fromEntries(KEYS.map((key) => [key, `${key}-${(sent + at).toString(36)}`])),
        }));
        assert.ok(await postTo(url)(batch));
      }
      await until('the last verdict', async () => (await metric(url, 'graded_total')) === sent);
      const lines = (await (await fetch(`${url}/metrics`)).text()).split('\n');
      const slices = new Set(lines.flatMap((line) => /slice="([^"]*)"/.exec(line)?.[1] ?? []));
      quarters.push({
        values: sent * KEYS.length,
        slices: slices.size,
        lines: lines.length,
        mb: residentMb(server.pid),
      });
    }
  } finally {
    await server.stop();
  }
  // A hundred values and `other` for each key, and `all`.
  for (const { slices } of quarters) assert.equal(slices, KEYS.length * 101 + 1);
  return quarters;
}
