import { type ForkOptions, fork } from 'node:child_process';
import { on, once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

/**
 * Runs a program of bench/ in a fresh process, as the product has. `next` is its next message. The programs are plain
 * JavaScript, so that no compiler runs in them.
 */
export async function withChild<T>(
  name: string,
  args: string[],
  use: (next: () => Promise<unknown>) => Promise<T>,
  options: ForkOptions = {},
): Promise<T> {
  const path = fileURLToPath(new URL(`../${name}.js`, import.meta.url));
  const child = fork(path, args, { execArgv: [], stdio: ['ignore', 'ignore', 'pipe', 'ipc'], ...options });
  const stderr = child.stderr && text(child.stderr);
  const closed = once(child, 'close');
  const messages = on(child, 'message', { close: ['close'] });
  const next = async (): Promise<unknown> => {
    const { done, value } = await messages.next();
    if (done) throw new Error(`bench/${name}.js ended early: ${await stderr}`);
    return value[0];
  };
  return use(next).finally(() => child.kill('SIGKILL') && closed);
}
