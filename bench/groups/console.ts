import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isoOfMinute, MINUTES_PER_DAY } from '../../dist/domain/time.js';
import type { Overview } from '../../dist/report/overview.js';
import { type Group, QUICK, type Report, type Row, seconds, summary } from '../support/group.ts';
import { type Million, million } from '../support/million.ts';
import { cpuOf, type Server, withServer } from '../support/product.ts';
import { syntheticLines } from '../support/workload.ts';

/** `shows` is text that the answer must hold: an empty or refused view would be fast for the wrong reason. */
type View = [what: string, path: string, shows: string, target?: number];

// All times are in milliseconds.
const VIEW_TARGET = 200;
const TRIAGE_TARGET = 100;
const ROUNDS = 10;
const BATCH = 10;
const BATCH_EVERY = 50;
const QUIET_TIME = 3000;

async function ask({ url }: Server, path: string, body?: object): Promise<string> {
  const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  const response = await fetch(`${url}/api/${path}`, body && post);
  const text = await response.text();
  if (!response.ok) throw new Error(`${path} was refused with ${response.status}: ${text}`);
  return text;
}

async function viewsOf(server: Server, { from }: Million): Promise<View[]> {
  const { alerts, open_candidates } = JSON.parse(await ask(server, 'overview')) as Overview;
  const alert = alerts.find(({ state }) => state === 'open');
  if (!alert || (!QUICK && open_candidates < 200))
    throw new Error('The database needs an open alert and 200 candidates.');
  const [month, found, none] = [`from=${isoOfMinute(from)}`, '"request_id"', '"interactions":[]'];
  const narrow = 'slice=intent=intent-7&slice=version.model=small';
  return [
    ['overview', 'overview', '"drifting"'],
    ['alert', `alerts/${alert.id}`, found],
    ['timeline, 30 days', `timeline?grader=${alert.grader}`, '"votes"'],
    ['timeline, a slice for 10 days', `timeline?grader=${alert.grader}&${narrow}&from=10d`, '"votes"'],
    ['timeline, 10 days', `timeline?grader=${alert.grader}&from=10d`, '"votes"'],
    ['heat map, 30 days', `slices?${month}`, '"intent-19"'],
    ['search, no filter', 'interactions', found],
    ['search, failures in a slice', `interactions?grader=no_promises&outcome=fail&${narrow}`, found],
    ['search, slow in a slice', `interactions?grader=latency&quantile=p95&${narrow}`, found],
    ['search, an old conversation', 'interactions?conversation=conv-7', found],
    ['search, an outcome that none has', 'interactions?grader=tools_work&outcome=skip', none],
    ['search, common text', 'interactions?text=баланс', found],
    ['search, text that none has', 'interactions?text=zebra', none],
    ['explain', 'explain?request_id=p40-req-7', '"verdicts":[{'],
    ['baselines', 'baselines', '"bench"'],
    ['a baseline', 'baselines/1', '"smallest_drop"'],
    ['judges', 'judges', '['],
    [`${open_candidates} candidates`, 'candidates', found],
    ['a candidate', 'candidates/7', '"draft"', TRIAGE_TARGET],
    ['a blind item', 'blind', found, TRIAGE_TARGET],
  ];
}

function rowOf(what: string, times: number[], cpu: number, target?: number): Row {
  const over = target ? `${times.filter((time) => time >= target).length} of ${times.length}` : '';
  return { WHAT: what, WALL: summary(times), CPU: cpu.toFixed(0), 'OVER TARGET': over };
}

async function timeView(server: Server, [what, path, shows, target = VIEW_TARGET]: View): Promise<Row> {
  const [times, used] = [[] as number[], cpuOf(server.pid)];
  for (let round = 0; round < ROUNDS; round++) {
    const began = performance.now();
    const answer = await ask(server, path);
    times.push(performance.now() - began);
    // A tenth of the records does not fill every view.
    if (!QUICK && !answer.includes(shows)) throw new Error(`${path} does not show ${shows}: ${answer.slice(0, 300)}`);
  }
  return rowOf(what, times, (cpuOf(server.pid) - used) / ROUNDS, target);
}

/** Sends on a schedule, not after each answer: a sender that waited would meet a stall only once. */
async function timeIngest(server: Server, what: string, work: () => Promise<unknown>): Promise<Row> {
  const records = syntheticLines(BATCH).map((line) => ({ ...JSON.parse(line), timestamp: undefined }));
  const id = randomUUID();
  const send = async (batch: number): Promise<void> => {
    const response = await server.post(
      records.map((record, at) => ({
        ...record,
        request_id: `${id}-${batch}-${at}`,
        conversation_id: `${id}-${batch}`,
      })),
    );
    const answer = await response.text();
    if (!response.ok) throw new Error(`A batch was refused with ${response.status}: ${answer}`);
  };
  const [sent, used] = [[] as Promise<number>[], cpuOf(server.pid)];
  const sender = setInterval(() => sent.push(seconds(() => send(sent.length))), BATCH_EVERY);
  const took = await seconds(work).finally(() => clearInterval(sender));
  const times = (await Promise.all(sent)).map((time) => time * 1000);
  const row = rowOf(`ingest, ${what} (${took.toFixed(1)} s)`, times, cpuOf(server.pid) - used, VIEW_TARGET);
  // Every post has been answered, so only grading is left.
  await server.untilGraded(0);
  return row;
}

async function measure(server: Server, stored: Million, report: Report): Promise<void> {
  const views = await viewsOf(server, stored);
  for (const view of views) report(await timeView(server, view));

  const week = (from: number) => ({ from: isoOfMinute(from), to: isoOfMinute(from + 7 * MINUTES_PER_DAY) });
  const approve = (from: number) => ask(server, 'baselines', { ...week(from), by: 'bench', reason: 'synthetic' });
  const recent = stored.to - 8 * MINUTES_PER_DAY;
  const meanwhile = {
    alone: () => sleep(QUIET_TIME),
    'during every view': async () => {
      for (const [_what, path] of [...views, ...views, ...views]) await ask(server, path);
    },
    'during a preview': () => ask(server, `baselines/preview?${new URLSearchParams(week(recent))}`),
    'approving the last week': () => approve(recent),
    'approving the first week': () => approve(stored.from),
  };
  for (const [what, work] of Object.entries(meanwhile)) report(await timeIngest(server, what, work));
}

export const consoleViews: Group = {
  about: 'With a million graded records stored, in milliseconds: the median (and the slowest).',
  async run(report) {
    const stored = await million();
    await withServer(stored.settings, (server) => measure(server, stored, report));
  },
};
