import { describe, expect, test } from 'vitest';
import { cli } from '../support/cli.ts';
import { START, writeConfig } from '../support/monitor.ts';
import { dataFile } from './support/index.ts';

const day = (number) => new Date(START + number * 86_400_000).toISOString();

/** Replays the files, approves their first days, and returns `status`. */
async function watch(settings, files, approvedDays) {
  const config = writeConfig(settings);
  const run = async (...args) => {
    const result = await cli([...args, '--config', config, '--json']);
    expect(result.code, result.stderr).toBe(0);
    return result.json();
  };
  const [first, ...later] = files.map(dataFile);
  await run('replay', first);
  await run('baseline', 'approve', '--from', day(0), '--to', day(approvedDays), '--by', 'tester', '--reason', 'good');
  for (const file of later) await run('replay', file);
  return run('status');
}

const named = ({ grader, slice }) => `${grader} ${Object.values(slice)[0] ?? 'all'}`;
const byName = (series, value) => Object.fromEntries(series.map((each) => [named(each), value(each)]));
const states = ({ series }) => byName(series, ({ state }) => state);
const failures = ({ series }) => byName(series, ({ verdicts }) => verdicts.fail);

describe('GPT-4 asked whether a number is prime', () => {
  const settings = { slices: ['kind'], graders: { wrong: { type: 'metric', metric: 'wrong', worse: 'higher' } } };

  test('June against March pages overall and on primes, never on composites', async () => {
    const status = await watch(settings, ['primes/march.jsonl', 'primes/june.jsonl'], 14);
    expect(status.counts).toMatchObject({ received: 2000, graded: 2000 });
    expect(failures(status)).toEqual({ 'wrong all': 652, 'wrong prime': 12 + 488, 'wrong composite': 151 + 1 });
    expect(status.alerts.map(named).sort()).toEqual(['wrong all', 'wrong prime']);
    expect(states(status)).toEqual({ 'wrong all': 'drifting', 'wrong prime': 'drifting', 'wrong composite': 'ok' });
    // June has 71 records a day.
    const firedAt = byName(status.alerts, ({ fired_at }) => Date.parse(fired_at));
    expect(firedAt['wrong prime']).toBeGreaterThan(Date.parse(day(14)));
    expect(firedAt['wrong prime']).toBeLessThan(Date.parse(day(14.25)));
    expect(firedAt['wrong all']).toBeLessThan(Date.parse(day(15)));
  });

  test("March's second week against its first is quiet", async () => {
    const status = await watch(settings, ['primes/march.jsonl'], 7);
    expect(status.alerts).toEqual([]);
    expect(states(status)).toEqual({ 'wrong all': 'ok', 'wrong prime': 'ok', 'wrong composite': 'ok' });
  });
});

describe('airline support conversations', () => {
  const settings = {
    unit: 'conversation',
    independent: false,
    graders: {
      task: { type: 'metric', metric: 'task_failed', worse: 'higher' },
      tools: { type: 'tool', no_errors: true },
    },
  };

  test('four weeks of one model are quiet', async () => {
    const status = await watch(settings, ['airline/gpt-4o-four-weeks.jsonl.gz'], 7);
    expect(status.counts).toMatchObject({ received: 200, graded: 200 });
    expect(failures(status)['task all']).toBe(29 + 28 + 30 + 29);
    expect(status.alerts).toEqual([]);
    // Fifty conversations cannot reveal a drop of 15 points, so their quiet earns no ok.
    expect(status).toMatchObject({
      verdict: 'cannot_tell',
      reasons: Array(2).fill(expect.stringContaining('too small')),
    });
  });

  test('a change to a much weaker model pages', async () => {
    const status = await watch(settings, ['airline/sonnet-4-5.jsonl.gz', 'airline/qwen2.5-7b.jsonl.gz'], 7);
    expect(failures(status)['task all']).toBe(14 + 41);
    expect(status.alerts.map(named).sort()).toEqual(['task all', 'tools all']);
  });
});
