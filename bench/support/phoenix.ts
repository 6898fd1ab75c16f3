import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import Sqlite from 'better-sqlite3';
import { freePort, startDaemon } from '../../test/services/support/daemon.ts';
import { installPhoenix } from './install.ts';
import { inScratch, until } from './product.ts';

const LAUNCHER = fileURLToPath(new URL('../peers/phoenix_server.py', import.meta.url));
const NOTHING_OUTSIDE = [
  'PHOENIX_HOST=127.0.0.1',
  'PHOENIX_TELEMETRY_ENABLED=false',
  'PHOENIX_ALLOW_EXTERNAL_RESOURCES=false',
  'PHOENIX_DISABLE_AGENT_ASSISTANT=true',
  'PHOENIX_ENABLE_MCP_SERVER=false',
  'PHOENIX_ALLOWED_SANDBOX_PROVIDERS=NONE',
];

export interface Phoenix {
  url: string;
  pid: number;
  /** Resolves when its database holds this many spans, and its API gives one. */
  untilStored(spans: number): Promise<void>;
}

/** The Arize Phoenix server, on an empty SQLite database. */
export async function withPhoenix<T>(use: (phoenix: Phoenix) => Promise<T>): Promise<T> {
  const [python, port] = [await installPhoenix(), await freePort()];
  const url = `http://127.0.0.1:${port}`;
  return inScratch(async (home) => {
    const env = [...NOTHING_OUTSIDE, `HOME=${home}`, `PHOENIX_WORKING_DIR=${home}`, `PHOENIX_PORT=${port}`];
    let pid = Number.NaN;
    const stop = await startDaemon('env', ['-i', ...env, python, LAUNCHER, 'serve'], async (output) => {
      pid = Number(/Started server process \[(\d+)\]/.exec(output)?.[1]);
      return pid > 0 && (await fetch(`${url}/healthz`).catch(() => undefined))?.ok === true;
    });
    const untilStored = async (spans: number): Promise<void> => {
      const db = new Sqlite(join(home, 'phoenix.db'), { readonly: true });
      const stored = db.prepare('SELECT count(*) FROM spans').pluck();
      await until("Phoenix's spans", async () => stored.get() === spans).finally(() => db.close());
      const answer = await (await fetch(`${url}/v1/projects/default/spans?limit=1`)).text();
      if (!answer.includes('trace_id')) throw new Error(`Phoenix gave no span: ${answer}`);
    };
    return use({ url, pid, untilStored }).finally(stop);
  });
}
