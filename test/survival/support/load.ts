import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** A synthetic record of about 1 KB. Every tenth is rude, and so fails every grader of these tests. */
export function record(id: string, number: number) {
  return {
    request_id: id,
    conversation_id: `chat-${id}`,
    timestamp: new Date().toISOString(),
    slices: { intent: ['refund', 'transfer', 'card'][number % 3] },
    input: `Question ${number}. ${'Where is my money? Где мои деньги? '.repeat(15)}`,
    output: number % 10 === 0 ? 'A rude reply' : 'A kind reply',
  };
}

export const records = (prefix: string, count: number, from = 0) =>
  Array.from({ length: count }, (_none, at) => record(`${prefix}-${from + at}`, from + at));

/** Sends a batch every tenth of a second, and repeats one until `send` says that it was acknowledged. */
export function startLoad(prefix: string, perSecond: number, send: (batch: object[]) => Promise<boolean>) {
  const acknowledged: string[] = [];
  const began = Date.now();
  let stopped = false;
  const running = (async () => {
    while (!stopped) {
      const batch = records(prefix, perSecond / 10, acknowledged.length);
      while (!(await send(batch).catch(() => false))) await sleep(50);
      acknowledged.push(...batch.map(({ request_id }) => request_id));
      await sleep(Math.max(0, began + (acknowledged.length / perSecond) * 1000 - Date.now()));
    }
  })();
  return {
    acknowledged,
    async stop() {
      stopped = true;
      await running;
    },
  };
}

export const postTo = (url: string) => async (batch: object[]) => {
  const response = await fetch(`${url}/v1/interactions`, { method: 'POST', body: JSON.stringify(batch) });
  await response.arrayBuffer();
  return response.ok;
};

/** The sum of a metric's samples whose labels hold `label`, as Prometheus would scrape them. NaN if there is none. */
export async function metric(url: string, name: string, label = ''): Promise<number> {
  const lines = (await (await fetch(`${url}/metrics`)).text()).split('\n');
  const samples = lines.filter((line) => line.startsWith(`shadoweval_${name}{`) && line.includes(label));
  return samples.length > 0 ? samples.reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0) : Number.NaN;
}

/** Megabytes that a process holds. Linux only. */
export const residentMb = (pid: number | undefined): number =>
  Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
