import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { stringify } from 'yaml';
import { loadConfig } from '../../dist/config/load.js';
import type { Status } from '../../dist/report/status.js';
import { Store } from '../../dist/store/store.js';
import { serve } from '../../test/support/cli.ts';
import { SETTINGS } from './workload.ts';

export const SENDERS = 4;

let scratch: string | undefined;

/** It lasts until the run ends. */
export function scratchFolder(): string {
  if (scratch === undefined) {
    const root = mkdtempSync(join(tmpdir(), 'shadoweval-bench-'));
    process.once('exit', () => rmSync(root, { recursive: true, force: true }));
    scratch = root;
  }
  return mkdtempSync(join(scratch, 'part-'));
}

export async function inScratch<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = scratchFolder();
  return use(folder).finally(() => rmSync(folder, { recursive: true }));
}

/** The workload's config with more settings, beside an empty database unless they name another. */
export function withConfig<T>(settings: object, use: (config: string) => Promise<T>): Promise<T> {
  return inScratch((folder) => {
    const config = join(folder, 'shadoweval.yaml');
    writeFileSync(config, stringify({ ...SETTINGS, ...settings }));
    return use(config);
  });
}

export async function withStore<T>(config: string, use: (store: Store) => Promise<T>): Promise<T> {
  const store = new Store(loadConfig(config).database, { ifMissing: 'create' });
  return use(store).finally(() => store.close());
}

export interface Server extends Awaited<ReturnType<typeof serve>> {
  url: string;
  /** Waits for this many records since its start, and for the last verdict. Resolves to how many were graded. */
  untilGraded(records: number): Promise<number>;
}

/** The built `serve`, once it listens. Its progress is read from the database, which costs it nothing. */
export function withServer<T>(settings: object, use: (server: Server) => Promise<T>, env = process.env): Promise<T> {
  return withConfig(settings, (config) =>
    withStore(config, async ({ ledger }) => {
      const before = ledger.counts();
      const server = await serve(config, { env });
      const untilGraded = async (records: number): Promise<number> => {
        await until('the last verdict', async () => {
          const { received, pending } = ledger.counts();
          return received >= before.received + records && pending === 0;
        });
        return ledger.counts().graded - before.graded;
      };
      try {
        const result = await use({ ...server, url: String(server.url), untilGraded });
        requireGraded(await server.status());
        return result;
      } finally {
        await server.stop();
      }
    }),
  );
}

/** A run that refused records, or could not grade them, would be fast for the wrong reason. */
export function requireGraded({ counts, series }: Status): void {
  const errors = series.reduce((sum, { verdicts }) => sum + verdicts.error, 0);
  if (counts.graded + counts.sampled_out === counts.received && errors === 0) return;
  throw new Error(`Not every record was graded or sampled out: ${JSON.stringify({ ...counts, errors })}.`);
}

export function postAll(url: string, type: string, bodies: Uint8Array[]): Promise<unknown> {
  return pLimit(SENDERS).map(bodies, async (body) => {
    const response = await fetch(url, { method: 'POST', headers: { 'content-type': type }, body });
    const answer = await response.text();
    if (!response.ok) throw new Error(`A batch was refused with ${response.status}: ${answer}`);
  });
}

export async function scrapeOf(url: string): Promise<void> {
  const text = Buffer.from(await (await fetch(`${url}/metrics`)).arrayBuffer());
  if (!text.includes('intent-19')) throw new Error('The scrape does not show the slices.');
}

/** Only Linux tells another process's time, and in hundredths of a second. */
export function cpuOf(pid: number | undefined): number {
  const path = `/proc/${pid}/stat`;
  if (!existsSync(path)) return Number.NaN;
  const [user, system] = readFileSync(path, 'utf8').split(') ')[1]?.split(' ').slice(11) ?? [];
  return (Number(user) + Number(system)) * 10;
}

/** Resident memory in MB of 2^20 bytes, from Linux's status of a process: now (`VmRSS`) or at its peak (`VmHWM`). */
export function memoryIn(status: string, field: 'VmRSS' | 'VmHWM'): number {
  return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1]) / 1024;
}

export function memoryOf(pid: number | undefined, field: 'VmRSS' | 'VmHWM'): number {
  const path = `/proc/${pid}/status`;
  return existsSync(path) ? memoryIn(readFileSync(path, 'utf8'), field) : Number.NaN;
}

export async function until(what: string, isDone: () => Promise<boolean>): Promise<void> {
  const deadline = Date.now() + 300_000;
  while (!(await isDone())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await sleep(20);
  }
}
