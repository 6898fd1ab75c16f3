import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { regradeBaseline } from '../../src/baseline/approve.ts';
import { createAdmit } from '../../src/pipeline/admit/admit.ts';
import { explain } from '../../src/report/explain.ts';
import { acceptCandidate } from '../../src/triage/decide.ts';
import { testApp } from '../support/app.ts';
import { cli } from '../support/cli.ts';
import { startJudgeServer } from '../support/judge-server.ts';
import { QUESTION } from '../support/judged.ts';
import { deliveries, testMonitor, traffic } from '../support/monitor.ts';

const [CONTRACT, TARIFF] = ['D-48151623', 'quillfeather'];
const LEAK = /48151623|quillfeather/i;
const MASK = { patterns: { contract: 'D-\\d{8}' }, keys: ['tariff'] };

test('a rule that is added later covers all that was stored, wherever it leaves', async () => {
  const judge = await startJudgeServer(({ graded }) => ({ pass: !graded.includes('rude'), quote: graded }));
  onTestFinished(() => judge.close());
  const settings = {
    slices: ['deal'],
    versions: ['prompt'],
    judge: { base_url: judge.url, model: 'm' },
    graders: { echo: { type: 'regex', pattern: 'rude.*', absent: true }, kind: QUESTION },
  };
  const records = (from, to, rude) =>
    traffic(from, to, { perDay: 60, rude }).map((record) => ({
      ...record,
      request_id: `${CONTRACT}/${record.request_id}`,
      conversation_id: CONTRACT,
      output: `${record.output} on ${CONTRACT} at ${TARIFF}`,
      tool_calls: [{ name: 'find', arguments: {}, result: { tariff: TARIFF } }],
      slices: { deal: CONTRACT },
      versions: { prompt: CONTRACT },
    }));
  const old = testMonitor(settings);
  await old.send(records(0, 2, 0.05));
  await old.approve(0, 2, { reason: CONTRACT, force: true });
  await old.send(records(2, 3, 0.9));
  await acceptCandidate(old, '1', { by: 'tester', reason: CONTRACT });
  const id = `${CONTRACT}/r-2-5`;
  expect([explain(old, id).judge_request, old.status().alerts[0].slice]).toEqual([
    expect.stringMatching(LEAK),
    expect.anything(),
  ]);

  const monitor = testMonitor({ ...settings, mask: MASK }, old.folder);
  const run = async (words) => {
    const { stdout, stderr } = await cli([...words.split(' '), '--json'], { cwd: old.folder });
    expect(stdout, stderr).toMatch(/^[[{]/);
    return [words, stdout + stderr];
  };
  const commands = [
    ...['status', `explain ${id}`, 'interactions list', 'audit list', 'baseline show', 'alerts list', 'alerts show 1'],
    ...['cases list --state all', 'cases show 1', 'cases show 2', 'cases export', 'cases export all.csv --format csv'],
  ];
  const seen = await Promise.all(commands.map(run));
  for (const text of [CONTRACT, TARIFF]) {
    const [, listed] = await run(`interactions list --text ${text}`);
    expect(JSON.parse(listed)).toEqual([]);
  }
  const app = await testApp({}, monitor);
  for (const path of ['/metrics', '/api/overview', '/api/blind']) {
    const { status, body } = await app.request(path);
    expect(status, path).toBe(200);
    seen.push([path, JSON.stringify(body)]);
  }
  const asked = judge.requests.length;
  await regradeBaseline(monitor, { by: 'tester', reason: 'a new rule', force: true });
  expect(judge.requests.length - asked).toBeGreaterThanOrEqual(120);
  seen.push(['judge', JSON.stringify(judge.requests.slice(asked))]);
  const [file] = readdirSync(join(old.folder, 'golden'));
  for (const path of ['all.csv', `golden/${file}`]) seen.push([path, path + readFileSync(join(old.folder, path))]);

  expect(
    seen
      .filter(([, text]) => LEAK.test(text))
      .map(([place, text]) => [place, text.match(/.{0,80}(48151623|quillfeather)/i)[0]]),
  ).toEqual([]);
  expect(explain(monitor, id).verdicts[0].quote).toBe('rude reply on [CONTRACT_1] at [TARIFF_1]');
  expect((await run('cases undo 1'))[1]).toContain(file);
  expect(monitor.store.goldenCases.all()).toEqual([]);
});

test('under the same rules a stored record is not masked again', async () => {
  const first = testMonitor({ mask: MASK });
  await createAdmit(first, { source: 'live' })(deliveries(traffic(0, 0.1)));
  const monitor = testMonitor({ mask: MASK }, first.folder);
  const masking = vi.spyOn(monitor.masker, 'interaction');
  await monitor.send([]);
  expect([explain(monitor, 'r-0-19').verdicts.length, masking.mock.calls]).toEqual([1, []]);
});
