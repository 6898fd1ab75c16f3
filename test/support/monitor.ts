import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { approveBaseline } from '../../src/baseline/approve.ts';
import { loadConfig } from '../../src/config/load.ts';
import { sliceName } from '../../src/domain/labels.ts';
import { DAY, MINUTE, minuteOf } from '../../src/domain/time.ts';
import { openMonitor } from '../../src/monitor/open.ts';
import { replay } from '../../src/pipeline/replay.ts';
import { statusOf } from '../../src/report/status.ts';

export const START = Date.UTC(2026, 2, 1);

/** A folder that is removed when the test ends. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'shadoweval-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Everything is sampled and every record votes, and the grader `polite` fails on the word "rude". */
export function writeConfig(settings = {}, folder = scratch()) {
  const path = join(folder, 'shadoweval.yaml');
  const defaults = {
    service: 'test',
    http: { port: 0 },
    sample: { rate: 1 },
    independent: true,
    graders: { polite: { type: 'forbidden', phrases: ['rude'] } },
  };
  writeFileSync(path, stringify({ ...defaults, ...settings }));
  return path;
}

/** A monitor on a real SQLite file. Its clock stands at `time.now` until the test moves it. */
export function testMonitor(settings = {}, folder = scratch()) {
  const time = { now: START + 60 * DAY };
  const monitor = openMonitor(loadConfig(writeConfig(settings, folder)), {
    clock: () => time.now,
    ifMissing: 'create',
  });
  onTestFinished(() => monitor.store.close());
  return {
    ...monitor,
    folder,
    time,
    send: (records) => replay(monitor, [deliveries(records)]),
    status: () => statusOf(monitor),
    series: (grader = 'polite', slice = 'all', quantile = undefined) =>
      statusOf(monitor).series.find(
        (each) => each.grader === grader && sliceName(each.slice) === slice && each.quantile === quantile,
      ),
    approve: (fromDay, toDay, more = {}) =>
      approveBaseline(monitor, {
        from: dayMinute(fromDay),
        to: dayMinute(toDay),
        excluded: [],
        by: 'tester',
        reason: 'good',
        ...more,
      }),
  };
}

export const dayMinute = (day) => minuteOf(START + day * DAY);

export const deliveries = (records) =>
  records.map((record, at) => ({
    place: `line ${at + 1}`,
    text: typeof record === 'string' ? record : JSON.stringify(record),
  }));

/** Synthetic records spread evenly over `[fromDay, toDay)`, of which exactly the share `rude` fail `polite`. */
export function traffic(fromDay, toDay, { perDay = 200, rude = 0.05, more = (_index) => ({}) } = {}) {
  return Array.from({ length: Math.round((toDay - fromDay) * perDay) }, (_none, index) => ({
    request_id: `r-${fromDay}-${index}`,
    timestamp: new Date(START + fromDay * DAY + Math.floor((index * 1440) / perDay) * MINUTE).toISOString(),
    input: 'Hello',
    output: Math.floor((index + 1) * rude) > Math.floor(index * rude) ? 'A rude reply' : 'A kind reply',
    ...more(index),
  }));
}
