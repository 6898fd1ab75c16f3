import { statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { loadConfig } from '../../dist/config/load.js';
import { cli } from '../../test/support/cli.ts';
import { memoryIn, requireGraded, withConfig } from './product.ts';
import type { Pace } from './throughput.ts';
import { SYNTHETIC } from './workload.ts';

/** Loaded first, this has the command tell its peak memory as it ends. */
const TELL_MEMORY = `import fs from 'node:fs';
import { isMainThread } from 'node:worker_threads';
if (isMainThread && process.platform === 'linux') process.on('exit', () => fs.writeSync(2, fs.readFileSync('/proc/self/status')));`;
const env = { ...process.env, NODE_OPTIONS: `--import=data:text/javascript;base64,${btoa(TELL_MEMORY)}` };

async function runReplay(config: string, lines: string[]) {
  const file = join(dirname(config), 'records.jsonl');
  writeFileSync(file, `${lines.join('\n')}\n`);
  const began = performance.now();
  const { code, stderr, json } = await cli(['replay', file, '--config', config, '--json'], { env });
  const took = (performance.now() - began) / 1000;
  if (code !== 0) throw new Error(`replay failed: ${stderr}`);
  requireGraded(json());
  return { took, graded: json().counts.graded, memory: memoryIn(stderr, 'VmHWM') };
}

export interface Replayed extends Pace {
  took: number;
  /** What the database grew by, for each record. */
  bytes: number;
}

/** The built `replay` at 100%, less its start-up: the shorter of two runs on one record. */
export function replayPace(settings: object, lines: string[]): Promise<Replayed> {
  return withConfig({ ...settings, sample: { rate: 1 } }, async (config) => {
    const [first, second] = [await runReplay(config, SYNTHETIC.lines(1)), await runReplay(config, SYNTHETIC.lines(1))];
    const size = (): number => statSync(loadConfig(config).database).size;
    const [before, records] = [size(), lines.length];
    const { took: whole, graded, memory } = await runReplay(config, lines);
    if (graded - second.graded !== records) throw new Error(`replay graded ${graded - second.graded} of ${records}.`);
    const took = whole - Math.min(first.took, second.took);
    return { records, took, rate: records / took, memory, bytes: (size() - before) / records };
  });
}
