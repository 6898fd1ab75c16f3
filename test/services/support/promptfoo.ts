import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

const run = promisify(execFile);
export const PROMPTFOO_VERSION = '0.126.0';

/** With telemetry off, promptfoo still posts an event to say so. Loaded first, this keeps its requests on loopback. */
const LOOPBACK_ONLY = `const send = fetch;
globalThis.fetch = async (to, options) => {
  if (new URL(to.url ?? to).hostname !== '127.0.0.1') throw new Error('Tests reach 127.0.0.1 only.');
  return send(to, options);
};`;
const PRELOAD = `--import=data:text/javascript;base64,${btoa(LOOPBACK_ONLY)}`;

export interface Promptfoo {
  /** Start it with `execFile(process.execPath, [script, 'eval', …], { env })`. */
  script: string;
  /** Keeps its files in `home`, with telemetry, sharing, update checks and the cache off. */
  env(home: string): NodeJS.ProcessEnv;
}

/** The real promptfoo, fetched once. */
export async function installPromptfoo(): Promise<Promptfoo> {
  const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'shadoweval-tests');
  const folder = join(cache, `promptfoo-${PROMPTFOO_VERSION}`);
  if (!existsSync(folder)) {
    mkdirSync(cache, { recursive: true });
    const partial = mkdtempSync(`${folder}-partial-`);
    const quietly = ['--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
    await run('npm', ['install', '--prefix', partial, ...quietly, `promptfoo@${PROMPTFOO_VERSION}`]).catch((error) => {
      rmSync(partial, { recursive: true });
      throw new Error(`Could not install promptfoo:\n${error.message}`);
    });
    if (existsSync(folder)) rmSync(partial, { recursive: true });
    else renameSync(partial, folder);
  }
  const off = ['TELEMETRY', 'SHARING', 'UPDATE', 'REMOTE_GENERATION'].map((part) => [`PROMPTFOO_DISABLE_${part}`, '1']);
  return {
    script: join(folder, 'node_modules/.bin/promptfoo'),
    env: (home) => ({
      HOME: home,
      NODE_OPTIONS: PRELOAD,
      PROMPTFOO_CACHE_ENABLED: 'false',
      ...Object.fromEntries(off),
    }),
  };
}
