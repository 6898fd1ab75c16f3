import { expect, test } from 'vitest';
import { sliceName } from '../../src/domain/labels.ts';
import { alertReport } from '../../src/report/alert.ts';
import { findInteractions } from '../../src/report/interactions.ts';
import { testApp } from '../support/app.ts';
import { cli } from '../support/cli.ts';
import { dayMinute, testMonitor, traffic } from '../support/monitor.ts';

const SETTINGS = { slices: ['intent', 'language'], versions: ['model'] };
const labels = (at, model = 'big') => ({
  slices: {
    intent: at % 3 ? 'balance' : 'refund',
    language: at % 7 < 3 ? 'ru' : 'en',
    channel: at % 50 ? 'web' : 'phone',
  },
  versions: { model },
});

/** From day 8 a cheaper model takes one request in eleven, and is rude about refunds. */
async function rollout() {
  const monitor = testMonitor(SETTINGS);
  const changed = (at) =>
    at % 11 ? labels(at) : { ...labels(at, 'cheap'), ...(at % 3 === 0 && { output: 'Ещё один rude ответ' }) };
  await monitor.send([
    ...traffic(0, 8, { perDay: 600, more: labels }),
    ...traffic(8, 14, { perDay: 600, more: changed }),
  ]);
  await monitor.approve(0, 7);
  return monitor;
}

test('a cheaper model on part of the traffic is tested on its own, and its alert explains itself', async () => {
  const monitor = await rollout();
  const [first] = monitor.status().alerts;
  expect(first.slice).toEqual({ 'version.model': 'cheap' });
  expect(monitor.series('polite', 'version.model=big').state).toBe('ok');

  const report = alertReport(monitor, first.id);
  expect(report.baseline).toMatchObject({ passes: 3990, votes: 4200 });
  expect(report.since_onset.high).toBeLessThan(report.baseline.low);
  expect(sliceName(report.slices[0].slice)).toBe('intent=refund');
  expect(report.slices[0].share_of_excess).toBeGreaterThan(0.9);
  expect(report.version_changes).toEqual([
    { at: '2026-03-09T00:00:00Z', key: 'model', value: 'cheap', change: 'appeared', previous: 'big' },
  ]);
  expect(report.examples.map(({ versions, verdicts }) => [versions.model, verdicts[0].outcome])).toEqual(
    Array(5).fill(['cheap', 'fail']),
  );

  const { request } = await testApp({}, monitor);
  const shown = await cli(['alerts', 'show', first.id, '--json'], { cwd: monitor.folder });
  expect((await request(`/api/alerts/${first.id}`)).body).toEqual(shown.json());
  expect((await request('/api/alerts/999')).status).toBe(404);
  expect((await cli(['alerts', 'show', first.id], { cwd: monitor.folder })).stdout).toMatch(
    /Onset[\s\S]*intent=refund[\s\S]*cheap appeared[\s\S]*rude/,
  );
  expect(
    (await cli(['alerts', 'reset', first.id, '--by', 'on-call', '--json'], { cwd: monitor.folder })).json().state,
  ).toBe('reset');
  expect((await cli(['audit', 'list'], { cwd: monitor.folder })).stdout).toMatch(/on-call +alerts reset/);
});

test('a shift in the mix of traffic is reported as such, and pages no one', async () => {
  const monitor = testMonitor({ slices: ['intent'] });
  const mix = (hardInTen) => (at) => {
    const isHard = at % 10 < hardInTen;
    return {
      slices: { intent: isHard ? 'hard' : 'easy' },
      output: isHard && Math.floor(at / 10) % 3 === 0 ? 'rude' : 'kind',
    };
  };
  await monitor.send([...traffic(0, 7, { more: mix(1) }), ...traffic(7, 14, { more: mix(7) })]);
  await monitor.approve(0, 7);
  const { alerts, notices } = monitor.status();
  expect(monitor.series().live.high).toBeLessThan(monitor.series().baseline.low);
  expect([alerts, notices]).toMatchObject([[], [{ kind: 'mix_shift', slice: { intent: 'hard' } }]]);
});

test('votes in a slice that the baseline lacks are tested overall, and raise a notice', async () => {
  const monitor = testMonitor({ slices: ['intent'] });
  await monitor.send([
    ...traffic(0, 7, { more: labels }),
    ...traffic(7, 9, { more: () => ({ slices: { intent: 'loan' } }) }),
  ]);
  await monitor.approve(0, 7);
  expect(monitor.status().notices).toContainEqual(expect.objectContaining({ kind: 'uncovered' }));
  expect([monitor.series().state, monitor.series('polite', 'intent=loan').state]).toEqual(['ok', 'insufficient_data']);
});

test('a release and its rollback are both version changes, and an even split is none', async () => {
  const monitor = testMonitor({ versions: ['model'] });
  const on = (from, model) => traffic(from, from + 1, { more: (at) => labels(at, model ?? 'ab'[at % 2]) });
  await monitor.send([...on(0, 'a'), ...on(1, 'b'), ...on(2, 'a'), ...on(3)].reverse());
  const changes = monitor.status().version_changes.map(({ at, value, change }) => [at.slice(0, 10), value, change]);
  expect(changes).toEqual([
    ['2026-03-02', 'b', 'appeared'],
    ['2026-03-03', 'a', 'took_over'],
  ]);
});

test('interactions are found by verdict, slice, version, time and text, a page at a time', async () => {
  const monitor = await rollout();
  const all = (filter) => {
    const found = [];
    for (let page = findInteractions(monitor, filter, 40); ; page = findInteractions(monitor, filter, 40, page.next)) {
      found.push(...page.interactions.map(({ request_id }) => request_id));
      if (!page.next) return found;
    }
  };
  const planted = Array.from({ length: 110 }, (_none, at) => `r-8-${(109 - at) * 33}`);
  expect(all({ text: 'еще ОДИН' })).toEqual(planted);
  expect(all({ grader: 'polite', outcome: 'fail', labels: { intent: 'refund', 'version.model': 'cheap' } })).toEqual(
    planted,
  );
  expect(all({ labels: { channel: 'phone' }, from: dayMinute(1), to: dayMinute(2) })).toHaveLength(12);
  expect(all({ outcome: 'error' })).toEqual([]);
  expect(() => all({ grader: 'polit' })).toThrow('Did you mean "polite"?');
  const listed = await cli(
    ['interactions', 'list', '--slice', 'channel=phone', '--outcome', 'pass', '--limit', '3', '--json'],
    { cwd: monitor.folder },
  );
  expect(listed.json().map(({ slices }) => slices.channel)).toEqual(['phone', 'phone', 'phone']);
});
