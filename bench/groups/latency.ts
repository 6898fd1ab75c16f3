import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { loadConfig } from '../../dist/config/load.js';
import { formatNumber, percent } from '../../dist/domain/format.js';
import { MINUTE } from '../../dist/domain/time.js';
import type { Monitor } from '../../dist/monitor/monitor.js';
import { openMonitor } from '../../dist/monitor/open.js';
import { withChild } from '../support/child.ts';
import { type Group, QUICK, type Row } from '../support/group.ts';
import { History } from '../support/history.ts';
import { type Server, scrapeOf, until, withConfig, withServer } from '../support/product.ts';
import { standing, type Target, under } from '../support/target.ts';
import { SLICES, SYNTHETIC } from '../support/workload.ts';

// All times are in milliseconds, and one record is due in each.
const WARM_UP = 2000;
const LOAD_TIME = QUICK ? 7000 : 12_000;
const SCRAPE_EVERY = 5000;
/** From the spawn of `serve` to the turn of its minute, which thus falls within the load. */
const STEP_AT = 6500;

/** Sends on a schedule, and times each post from when it was due: a sender that waited would meet a stall only once. */
async function openLoop(url: string, bodies: string[]): Promise<number[]> {
  const agent = new Agent({ keepAlive: true, maxSockets: 256 });
  const post = async (body: string, due: number): Promise<number> => {
    const headers = { 'content-type': 'application/x-ndjson' };
    const [response] = await once(
      request(`${url}/v1/interactions`, { method: 'POST', headers, agent }).end(body),
      'response',
    );
    await text(response);
    return response.statusCode < 300 ? performance.now() - due : Number.NaN;
  };
  const [began, posts] = [performance.now(), [] as Promise<number>[]];
  for (const [at, body] of bodies.entries()) {
    while (performance.now() < began + at) await sleep(1);
    posts.push(post(body, began + at).catch(() => Number.NaN));
  }
  const times = await Promise.all(posts);
  agent.destroy();
  if (times.some(Number.isNaN)) throw new Error(`${times.filter(Number.isNaN).length} posts failed or were refused.`);
  return times.slice(WARM_UP).sort((a, b) => a - b);
}

const liveBodies = (time: number): string[] =>
  SYNTHETIC.lines(WARM_UP + time).map((line) => JSON.stringify({ ...JSON.parse(line), timestamp: undefined }));

function rowOf(server: string, times: number[], target?: Target): Row {
  const at = (share: number): number => times[Math.ceil(share * times.length) - 1] ?? Number.NaN;
  const [Median, p99, Slowest] = [0.5, 0.99, 1].map((share) => `${at(share).toFixed(1)} ms`) as [
    string,
    string,
    string,
  ];
  return { Server: server, Posts: formatNumber(times.length), Median, p99, Slowest, ...standing(at(0.99), target) };
}

/** The watch steps once a minute. Setting the clock of `serve` ahead by under a minute saves waiting for that. */
function clockAhead(): NodeJS.ProcessEnv {
  const ahead = MINUTE - ((Date.now() + STEP_AT) % MINUTE);
  const code = `const { now } = Date; Date.now = () => now() + ${ahead};`;
  return { ...process.env, NODE_OPTIONS: `--import=data:text/javascript;base64,${btoa(code)}` };
}

function underLoad(monitor: Monitor, settings: object): Promise<number[]> {
  const { store, config } = monitor;
  const [{ measures }, bodies] = [new History(monitor, SLICES), liveBodies(LOAD_TIME)];
  const watchedTo = (): number | undefined => store.measures.snapshot(measures[0]?.id ?? 0)?.minute;
  const load = async ({ url, untilGraded }: Server): Promise<number[]> => {
    await until('a watch pass', async () => watchedTo() !== undefined);
    const before = sleep(WARM_UP).then(watchedTo);
    const scrapes = Array.from({ length: Math.floor(LOAD_TIME / SCRAPE_EVERY) }, (_none, at) =>
      sleep((at + 1) * SCRAPE_EVERY).then(() => scrapeOf(url)),
    );
    const [times] = await Promise.all([openLoop(url, bodies), ...scrapes]);
    if (watchedTo() === (await before)) throw new Error('No watch step fell within the load.');
    if (store.expiry.withText(0, 1)[0]?.id === 1) throw new Error('Retention deleted no text during the load.');
    await untilGraded(bodies.length);
    return times;
  };
  return withServer({ ...settings, database: config.database }, load, clockAhead());
}

export const latency: Group = {
  about: `One record of 2 KB a POST, 1,000 a second, each timed from when it was due, after ${WARM_UP / 1000} s of warm-up. Meanwhile
    the monitor grades, steps its watch against a baseline, is scraped every ${SCRAPE_EVERY / 1000} s, and deletes text that is 5 s old.
    The parsing-only server shows what the sender and the machine add.`,
  async run(report) {
    const bare = await withChild('ceilings/http', [], async (next) => openLoop(String(await next()), liveBodies(3000)));
    report(rowOf('parsing only', bare));
    for (const rate of [0.05, 1]) {
      const settings = { sample: { rate }, independent: true, retention: { text: '5s' } };
      const times = await withConfig(settings, async (config) => {
        const monitor = openMonitor(loadConfig(config), { ifMissing: 'create' });
        return underLoad(monitor, settings).finally(() => monitor.store.close());
      });
      report(rowOf(`shadoweval at ${percent(rate)}`, times, under(25, ' ms')));
    }
  },
};
