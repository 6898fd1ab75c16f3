import { fork } from 'node:child_process';
import { on, once } from 'node:events';
import { fileURLToPath } from 'node:url';

/** Runs a program of bench/ceilings in a fresh process, as the product has. `next` is its next message. */
export async function withCeiling<T>(
  name: string,
  args: string[],
  use: (next: () => Promise<unknown>) => Promise<T>,
): Promise<T> {
  const child = fork(fileURLToPath(new URL(`../ceilings/${name}.js`, import.meta.url)), args, { execArgv: [] });
  const closed = once(child, 'close');
  const messages = on(child, 'message', { close: ['close'] });
  const next = async (): Promise<unknown> => {
    const { done, value } = await messages.next();
    if (done) throw new Error(`The ${name} ceiling ended early.`);
    return value[0];
  };
  return use(next).finally(() => child.kill() && closed);
}
