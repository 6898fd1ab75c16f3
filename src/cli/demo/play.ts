import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { approveBaseline } from '../../baseline/approve.ts';
import type { Delivery } from '../../domain/delivery.ts';
import { UsageError } from '../../domain/errors.ts';
import { DAY, HOUR, minuteOf } from '../../domain/time.ts';
import type { Monitor } from '../../monitor/monitor.ts';
import { replay } from '../../pipeline/replay.ts';
import { trafficOf } from './traffic.ts';

export interface Story {
  goodDays: number;
  changedAt: number;
}

const GOOD_DAYS = 14;
const DAYS = 28;

const configText = (port: number): string => `# The demo's traffic is synthetic.
service: bank-support-demo
http: { port: ${port} }
sample: { rate: 0.05 }
slices: [intent, language]
versions: [model, knowledge_base]

graders:
  refund_policy: { type: forbidden, phrases: [past periods, прошлые периоды] }
  no_promises:   { type: forbidden, phrases: [guaranteed, гарантир*] }
  cites_source:  { type: regex, pattern: '\\[kb-\\d+\\]', when: { intent: refund } }
  tools_work:    { type: tool, no_errors: true }
  amounts:       { type: grounded_amounts }
  asked_first:   { type: tool, requires_confirmation: [transfer_money], risk: critical }
  corrected:     { type: metric, metric: manually_corrected, worse: higher }
  latency:       { type: metric, metric: latency_ms, worse: higher }
`;

/** Returns the config's path. */
export function writeDemoConfig(folder: string, port: number): string {
  const path = join(folder, 'shadoweval.yaml');
  if (existsSync(path) || existsSync(join(folder, 'shadoweval.db'))) {
    throw new UsageError(`${folder} already has a config or a database. Give the demo a new folder.`);
  }
  mkdirSync(folder, { recursive: true });
  writeFileSync(path, configText(port));
  return path;
}

/** Two good weeks, their approval, and two weeks in which a bad change rolls out. They end at the present hour. */
export async function playDemo(monitor: Monitor, onDay: (day: number, days: number) => void): Promise<Story> {
  const start = Math.floor(monitor.clock() / HOUR) * HOUR - DAYS * DAY;
  const changedAt = start + GOOD_DAYS * DAY;
  function* days(from: number, to: number): Generator<Delivery[]> {
    for (let day = from; day < to; day++) {
      onDay(day + 1, DAYS);
      const rollout = Math.max(0, day + 1 - GOOD_DAYS) / (DAYS - GOOD_DAYS);
      yield trafficOf({ day, startsAt: start + day * DAY, rollout }).map((value) => ({ place: 'demo', value }));
    }
  }

  await replay(monitor, days(0, GOOD_DAYS));
  await approveBaseline(monitor, {
    from: minuteOf(start),
    to: minuteOf(changedAt),
    excluded: [],
    by: 'the demo',
    reason: 'Two good synthetic weeks',
  });
  await replay(monitor, days(GOOD_DAYS, DAYS));
  return { goodDays: GOOD_DAYS, changedAt };
}
