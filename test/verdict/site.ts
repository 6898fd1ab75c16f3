import { expect, onTestFinished, vi } from 'vitest';
import { activateBaseline } from '../../src/baseline/approve.ts';
import { sliceName } from '../../src/domain/labels.ts';
import { DAY, HOUR, isoOf } from '../../src/domain/time.ts';
import { createAdmit } from '../../src/pipeline/admit/admit.ts';
import { Assembly } from '../../src/pipeline/admit/traces.ts';
import { Grading } from '../../src/pipeline/grade/grade.ts';
import { WatchLoop } from '../../src/pipeline/watch/watch.ts';
import { liveWatermark } from '../../src/pipeline/watch/watermark.ts';
import { startApp } from '../../src/server/app.ts';
import { drain, listen } from '../../src/server/listener.ts';
import { createServer } from '../../src/server/routes.ts';
import { LIVE } from '../../src/store/spans.ts';
import { chat, request, span } from '../record/otlp/support.ts';
import { START, testMonitor, traffic } from '../support/monitor.ts';

export const SIGNED = { by: 'tester', reason: 'a test' };
export const POLITE = { type: 'forbidden', phrases: ['rude'] };
export const LATENCY = { type: 'metric', metric: 'latency_ms', worse: 'higher' };
export const PROVIDER_ERROR = { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } };

const WEEK = 7;
const USUAL = { perDay: 240, rude: 0.01, more: (_index) => ({}) };

/** Gives a monitor a synthetic good week, and approves it at its end. */
export async function approveWeek(monitor, usual = {}) {
  monitor.time.now = START + WEEK * DAY;
  await monitor.send(traffic(0, WEEK, { ...USUAL, ...usual }));
  await monitor.approve(0, WEEK);
  return monitor;
}

/** The same database under another config, at the same time. */
export function reopened(monitor, settings = {}) {
  const edited = testMonitor(settings, monitor.folder);
  edited.time.now = monitor.time.now;
  return edited;
}

/** Has the text of the first baseline expire, but for its last hours, while later ones are in force. Then goes back to it. */
export async function outliveText(monitor) {
  for (let later = 0; later < 3; later++) await monitor.approve(WEEK - 0.25, WEEK);
  monitor.time.now += 31 * DAY;
  await monitor.send([]);
  await activateBaseline(monitor, '1', SIGNED);
}

/** The routes and stages of `serve`, with a round of each on demand where `serve` has one a second. */
async function startStepped(monitor) {
  const admit = createAdmit(monitor, { source: 'live' });
  const server = createServer(monitor, { admit, readUpTo: monitor.clock, lag: () => [], obstacles: () => [] });
  const [assembly, grading, watch] = [new Assembly(monitor), new Grading(monitor), new WatchLoop(monitor)];
  const round = async () => {
    await assembly.run(LIVE);
    await grading.drain();
    await watch.pass(liveWatermark(monitor, monitor.clock));
  };
  return { ...(await listen(server, monitor.config.http, () => drain(server))), round };
}

let sent = 0;

/**
 * A monitor that takes synthetic live traffic over HTTP while its clock moves. With `serve` it is the whole sidecar,
 * whose rounds a test has to wait for.
 */
export async function openSite(monitor, usual = {}, { serve = false } = {}) {
  const app = await (serve ? startApp(monitor) : startStepped(monitor));
  let stopped: Promise<void> | undefined;
  const stop = () => {
    stopped ??= app.stop();
    return stopped;
  };
  onTestFinished(stop);
  const get = (path) => fetch(app.url + path);
  const site = {
    monitor,
    stop,
    get,
    round: async () => app.round?.(),
    status: async () => (await get('/api/status')).json(),

    async post(body, path = '/v1/interactions') {
      const headers = { 'content-type': 'application/json' };
      const response = await fetch(app.url + path, { method: 'POST', headers, body: JSON.stringify(body) });
      await response.text();
      return response.status;
    },

    /** Moves the clock on by an hour, and gives that hour's records. */
    nextHour(change = {}) {
      const { perDay, rude } = { ...USUAL, ...usual, ...change };
      const from = monitor.time.now;
      const size = perDay / 24;
      const first = Math.floor((from - START) / HOUR) * size;
      monitor.time.now += HOUR;
      return Array.from({ length: size }, (_none, at) => {
        const index = first + at;
        return {
          request_id: `live-${++sent}`,
          timestamp: isoOf(from + Math.floor((at * HOUR) / size)),
          input: 'Hello',
          output: Math.floor((index + 1) * rude) > Math.floor(index * rude) ? 'A rude reply' : 'A kind reply',
          ...usual.more?.(index),
          ...change.more?.(index),
        };
      });
    },

    /** Each hour's records are sent at its end. */
    async run(hours, change = {}) {
      for (let hour = 0; hour < hours; hour++) {
        expect(await site.post(site.nextHour(change))).toBe(200);
        await site.round();
      }
    },

    async wait(time) {
      monitor.time.now += time;
      await site.round();
    },

    /** The sum of a metric's samples that have these labels, or undefined if it has none. */
    async metric(name, labels = {}) {
      const values = (await (await get('/metrics')).text())
        .split('\n')
        .filter((line) => line.startsWith(`shadoweval_${name}{`))
        .filter((line) => Object.entries(labels).every(([key, value]) => line.includes(`${key}="${value}"`)))
        .map((line) => Number(line.split(' ').at(-1)));
      return values.length > 0 ? values.reduce((sum, value) => sum + value) : undefined;
    },

    /** Under `serve` the check is tried until the loops have caught up. */
    eventually: (check) => (serve ? vi.waitFor(check, { timeout: 20_000, interval: 100 }) : check()),

    expectOk: () =>
      site.eventually(async () => {
        const { verdict, reasons } = await site.status();
        expect({ verdict, reasons }).toEqual({ verdict: 'ok', reasons: [] });
        expect(await site.metric('verdict', { verdict: 'ok' })).toBe(1);
      }),

    expectCannotTell: (remedy) =>
      site.eventually(async () => {
        const { verdict, reasons } = await site.status();
        expect(`${verdict}: ${reasons.join('\n')}`).toMatch(/^cannot_tell/);
        expect(reasons.join('\n')).toMatch(remedy);
        expect(await site.metric('verdict', { verdict: 'cannot_tell' })).toBe(1);
      }),

    /** Resolves to the open page. */
    expectPage: ({ grader = 'polite', slice = 'all', test = 'drift' } = {}) =>
      site.eventually(async () => {
        const { verdict, reasons, alerts } = await site.status();
        const open = alerts.filter(({ state }) => state === 'open');
        const names = open.map((alert) => `${alert.test} ${alert.grader} ${sliceName(alert.slice)}`);
        expect(names, `${verdict}: ${reasons}`).toContain(`${test} ${grader} ${slice}`);
        expect(verdict).toBe('worse');
        expect(reasons.join('\n')).toMatch(/See `alerts show \d+`/);
        expect(await site.metric(`${test}_alert`, { grader, slice })).toBeGreaterThanOrEqual(1);
        return open[names.indexOf(`${test} ${grader} ${slice}`)];
      }),
  };
  return site;
}

/** A site with an approved week and a good half day after it, which is seen to be `ok`. */
export async function healthySite(settings = {}, usual = {}, { monitor = testMonitor(settings), serve = false } = {}) {
  const site = await openSite(await approveWeek(monitor, usual), usual, { serve });
  await site.run(12);
  await site.expectOk();
  return site;
}

/** Records as an OTLP request with a trace of one span for each. */
export function asTraces(records, attributesOf = ({ input, output }) => chat(input, output)) {
  return request(
    records.map((record) => {
      const time = `${Date.parse(record.timestamp)}000000`;
      return span(1, attributesOf(record), { trace: ++sent, startTimeUnixNano: time, endTimeUnixNano: time });
    }),
  );
}
