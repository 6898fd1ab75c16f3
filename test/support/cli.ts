import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** Runs the built command, as a user would. */
export async function cli(args, { input = '', ...options } = {}) {
  const child = spawn(process.execPath, [MAIN, ...args], options);
  child.stdin.end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { code, stdout, stderr, json: () => JSON.parse(stdout) };
}

/** Starts `serve` and resolves once it listens. The caller stops it. */
export async function serve(config, options = {}) {
  const child = spawn(process.execPath, [MAIN, 'serve', '--config', config], options);
  const stderr = text(child.stderr);
  const closed = once(child, 'close');
  const log = [];
  const url = await new Promise((resolve, reject) => {
    createInterface({ input: child.stdout }).on('line', (line) => {
      log.push(JSON.parse(line));
      if (log.at(-1).msg === 'listening') resolve(log.at(-1).url);
    });
    closed.then(async () => reject(new Error(`serve ended: ${await stderr}`)));
  });
  return {
    url,
    log,
    pid: child.pid,
    status: async () => (await fetch(`${url}/api/status`)).json(),
    post: (records) => fetch(`${url}/v1/interactions`, { method: 'POST', body: JSON.stringify(records) }),
    /** Resolves to its exit code. */
    async stop(signal = 'SIGTERM') {
      child.kill(signal);
      return (await closed)[0];
    },
  };
}
