import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'yaml';
import type { Status } from '../../dist/report/status.js';
import { serve } from '../../test/support/cli.ts';
import { SETTINGS } from './workload.ts';

export async function inScratch<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'shadoweval-bench-'));
  return use(folder).finally(() => rmSync(folder, { recursive: true }));
}

/** The workload's config with more settings, beside an empty database. */
export function withConfig<T>(settings: object, use: (config: string) => Promise<T>): Promise<T> {
  return inScratch((folder) => {
    const config = join(folder, 'shadoweval.yaml');
    writeFileSync(config, stringify({ ...SETTINGS, ...settings }));
    return use(config);
  });
}

/** The built `serve`, on an empty database. */
export function withServer<T>(settings: object, use: (url: string) => Promise<T>): Promise<T> {
  return withConfig(settings, async (config) => {
    const server = await serve(config);
    return use(String(server.url)).finally(() => server.stop());
  });
}

/** Only Linux tells another process's time, and in hundredths of a second. */
export function cpuOf(pid: number | undefined): number {
  const path = `/proc/${pid}/stat`;
  if (!existsSync(path)) return Number.NaN;
  const [user, system] = readFileSync(path, 'utf8').split(') ')[1]?.split(' ').slice(11) ?? [];
  return (Number(user) + Number(system)) * 10;
}

export async function until(what: string, isDone: () => Promise<boolean>): Promise<void> {
  const deadline = Date.now() + 300_000;
  while (!(await isDone())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await sleep(50);
  }
}

/** A run that refused records, or could not grade them, would be fast for the wrong reason. */
export function requireGraded({ counts, series }: Status, records: number): void {
  const whole = counts.graded > 0 && counts.graded + counts.sampled_out === records;
  const errors = series.reduce((sum, { verdicts }) => sum + verdicts.error, 0);
  if (whole && errors === 0) return;
  throw new Error(`${records} records were sent, but the counts are ${JSON.stringify({ ...counts, errors })}.`);
}

/** Resolves when the server has stored the last verdict. */
export function untilGraded(url: string, records: number): Promise<void> {
  return until('the last verdict', async () => {
    const status = (await (await fetch(`${url}/api/status`)).json()) as Status;
    if (status.counts.received < records || status.counts.pending > 0) return false;
    requireGraded(status, records);
    return true;
  });
}
