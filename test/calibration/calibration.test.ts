import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { calibrateJudge } from '../../src/calibration/calibrate.ts';
import { judgeStanding } from '../../src/calibration/standing.ts';
import { cli } from '../support/cli.ts';
import { startJudgeServer } from '../support/judge-server.ts';
import { deliveries, scratch, testMonitor, traffic, writeConfig } from '../support/monitor.ts';

const times = (n, make) => Array.from({ length: n }, (_none, at) => make(at));
const GOOD_PAIRS = times(40, (item) => ({ item, judge: item % 2, human: item % 2 }));

async function judged(decide = ({ graded }) => ({ pass: !graded.includes('rude') })) {
  const server = await startJudgeServer(decide);
  onTestFinished(() => server.close());
  const monitor = testMonitor({
    graders: { kind: { type: 'judge', question: 'Is it kind?', fails_on: [{ output: 'rude' }] } },
    judge: { base_url: server.url, model: 'm', retries: 0 },
  });
  const calibrate = (rows, more = {}) =>
    calibrateJudge(monitor, { labels: rows && [deliveries(rows)], repeat: 0, by: 'tester', ...more });
  return {
    server,
    monitor,
    calibrate,
    report: async (rows, more) => (await calibrate(rows, more)).calibrations[0],
    standing: () => judgeStanding(monitor, monitor.graders[0]).state,
  };
}

/** The judge fails 30 of 600. People agree with 27 of those, and fail 7 of 70 that it passed. */
async function withTraffic() {
  const setup = await judged();
  const records = traffic(0, 3);
  await setup.monitor.send(records);
  const labelled = (word, n, fails) =>
    records
      .filter(({ output }) => output.includes(word))
      .slice(0, n)
      .map(({ request_id }, at) => ({ request_id, human: at < fails ? 'fail' : 'pass' }));
  const put = (rows, source) => {
    const { labels, interactions } = setup.monitor.store;
    for (const { request_id, human } of rows) {
      labels.put({
        interactionId: interactions.byRequestId(request_id).id,
        grader: 'kind',
        label: human,
        source,
        by: 't',
        at: 0,
      });
    }
  };
  return { ...setup, put, fails: labelled('rude', 30, 27), passes: labelled('kind', 70, 7) };
}

// Unweighted, these labels would give a kappa of 0.77 and a sensitivity of 79%.
const WEIGHTED = {
  state: 'below_minimum',
  items: 100,
  judgeFailureRate: 0.05,
  kappa: { value: expect.closeTo(0.4318, 4) },
  sensitivity: { value: expect.closeTo(0.045 / 0.14, 6) },
  failureRate: { value: expect.closeTo(0.14, 6) },
};

test('triage gives precision and no kappa; blind labels are weighted, and replace it', async () => {
  const { report, put, fails, passes, standing } = await withTraffic();
  expect(await report()).toMatchObject({ items: 0, kappa: null, stored: false });
  put(fails, 'triage');
  expect(await report()).toMatchObject({
    kappa: null,
    sensitivity: null,
    failureRate: null,
    precision: { value: 0.9 },
  });
  put(passes.slice(-2), 'blind');
  expect((await report()).conclusion).toMatch(/only 2 of the judge's passes/);
  expect(standing()).toBe('uncalibrated');
  put(passes, 'blind');
  expect(await report()).toMatchObject({ ...WEIGHTED, notes: [expect.stringMatching(/flatters/)] });
  expect(standing()).toBe('below_minimum');
  put(fails.slice(-10), 'blind');
  expect((await report()).confusion.fail).toEqual({ fail: 7, pass: 3 });
});

test('labels for stored records are weighted too, and only the repeats cost calls', async () => {
  const { calibrate, fails, passes, server } = await withTraffic();
  const before = server.requests.length;
  expect(await calibrate([...fails, ...passes, { request_id: 'gone', human: 1 }], { repeat: 5 })).toMatchObject({
    spent: { calls: 5 },
    calibrations: [
      {
        ...WEIGHTED,
        repeatability: { records: 5, same: { value: 1 } },
        notes: [expect.stringMatching(/^1 label is left out/)],
      },
    ],
  });
  expect(server.requests.length - before).toBe(5);
});

test('pairs are stored only for a named grader, and a run that settles nothing undoes nothing', async () => {
  const { report, standing, monitor, calibrate } = await judged();
  expect([(await report(GOOD_PAIRS)).stored, standing()]).toEqual([false, 'uncalibrated']);
  expect([(await report(GOOD_PAIRS, { grader: 'kind' })).stored, standing()]).toEqual([true, 'calibrated']);
  expect(monitor.store.audit.latest(9)).toMatchObject([
    { by: 'tester', subject: 'kind', reason: expect.stringMatching(/bare pairs/) },
  ]);
  expect((await report(GOOD_PAIRS.slice(0, 8), { grader: 'kind' })).conclusion).toMatch(/too few labels/);
  expect(standing()).toBe('calibrated');
  await expect(calibrate(GOOD_PAIRS, { grader: 'kin' })).rejects.toThrow(/Did you mean "kind"/);
});

const records = (more = (_at) => ({})) =>
  times(40, (at) => ({
    request_id: `r${at}`,
    input: 'I am a@b.example',
    output: at % 2 ? 'kind' : 'rude',
    human: at % 2,
    ...more(at),
  }));

test('whole records are masked and judged, and a judge that needs the reference is shown to', async () => {
  const { report, server } = await judged(({ transcript, graded }) => ({
    pass: !(transcript.includes('the answer') && graded.includes('rude')),
  }));
  expect(
    await report(
      records(() => ({ reference: 'the answer' })),
      { repeat: 40 },
    ),
  ).toMatchObject({
    state: 'calibrated',
    reference: { first: { value: 1 }, second: { value: 0.5 }, differs: true },
  });
  expect(server.requests).toHaveLength(120);
  expect(JSON.stringify(server.requests)).not.toContain('a@b.example');
});

test('a judge that is swayed by length, or by chance, is shown to be', async () => {
  let calls = 0;
  const { report } = await judged(({ graded }) => ({
    pass: (graded.length > 9 || graded === 'kind') === ++calls <= 40,
  }));
  const padded = records((at) => (at % 4 === 0 ? { output: 'rude, at great length' } : {}));
  expect(await report(padded, { repeat: 10 })).toMatchObject({
    length: { first: { value: 1 }, second: { value: 0 }, differs: true },
    repeatability: { same: { value: 0 } },
  });
});

test('a judge that passes everything scores 0, and its errors are not passes', async () => {
  const { report, server } = await judged(() => ({ pass: true }));
  server.mode = 'nonsense';
  expect(await report(records())).toMatchObject({
    items: 0,
    errors: 40,
    notes: [expect.stringMatching(/People failed 20 of them/)],
    kappa: null,
    state: 'uncalibrated',
  });
  server.mode = 'up';
  expect(await report(records())).toMatchObject({ kappa: { value: 0 }, state: 'below_minimum' });
});

test('the command reads a spreadsheet with no judge in the config, and a bad row costs only itself', async () => {
  const cwd = scratch();
  writeConfig({}, cwd);
  const rows = ['Item;Judge;Human', 'a;Да;да', 'b;0;НЕТ', 'c; FAIL ;yes', 'd;error;no', 'e;1;', 'f;1;maybe', 'a;0;0'];
  writeFileSync(join(cwd, 'l.csv'), `\ufeff${rows.join('\r\n')}`);
  const run = await cli(['judge', 'calibrate', '--labels', 'l.csv'], { cwd });
  expect(run.code).toBe(0);
  expect(run.stdout).toMatch(
    /3 labels.*1 judge error[\s\S]*0\.4000[\s\S]*too few labels[\s\S]*1 row with no label, and 2 invalid/,
  );
  expect(run.stderr).toMatch(/line 7: human is not a label.*\n.*line 8: the same item is labelled at line 2/);
  expect((await cli(['judge', 'calibrate', '-'], { cwd, input: 'a,b\n1,2\n' })).code).toBe(2);
  expect((await cli(['judge', 'calibrate'], { cwd })).stderr).toMatch(/There is no judge grader/);
});

test('a judge that errs on many bad replies is not calibrated, whatever its kappa', async () => {
  const { report, standing } = await judged();
  const errors = times(8, (at) => ({ item: 100 + at, judge: 'error', human: 'fail' }));
  expect(await report([...GOOD_PAIRS, ...errors], { grader: 'kind' })).toMatchObject({
    kappa: { value: 1 },
    state: 'below_minimum',
  });
  expect(standing()).toBe('below_minimum');
});
