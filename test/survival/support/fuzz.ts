import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const JITI = fileURLToPath(new URL('../../../node_modules/.bin/jiti', import.meta.url));
const HEAP_MB = 128;
/** The heap's cap does not cover buffers, so the whole process is measured too. */
const PROCESS_MB = 400;

const CONFIG = {
  service: 'fuzz',
  sample: { rate: 1 },
  slices: ['intent'],
  versions: ['prompt'],
  graders: {
    polite: { type: 'forbidden', phrases: ['rude'] },
    amounts: { type: 'grounded_amounts' },
    tools: { type: 'tool', no_errors: true },
    latency: { type: 'metric', metric: 'latency_ms', worse: 'higher' },
  },
};

/** Rejects if the child crashes, outgrows its memory or is still running at the deadline. */
export async function fuzz(folder: string, inputs: number, seed: number, deadline: number) {
  writeFileSync(join(folder, 'shadoweval.yaml'), JSON.stringify(CONFIG));
  const child = fileURLToPath(new URL('fuzz-child.ts', import.meta.url));
  const { stdout } = await promisify(execFile)(
    process.execPath,
    [`--max-old-space-size=${HEAP_MB}`, JITI, child, folder, `${inputs}`, `${seed}`],
    { timeout: deadline, killSignal: 'SIGKILL' },
  );
  const report = JSON.parse(stdout);
  assert.ok(report.peakMb < PROCESS_MB, `the decoders took too much memory: ${stdout}`);
  return report;
}
