import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DAY } from '../../src/domain/time.ts';
import { createAdmit } from '../../src/pipeline/admit/admit.ts';
import { takeFeedback } from '../../src/pipeline/admit/feedback.ts';
import { erase } from '../../src/pipeline/erase.ts';
import { Retention } from '../../src/pipeline/retain.ts';
import { explain } from '../../src/report/explain.ts';
import { acceptCandidate } from '../../src/triage/decide.ts';
import { chat, request, span, tool, traceMonitor } from '../record/otlp/support.ts';
import { testApp } from '../support/app.ts';
import { cli } from '../support/cli.ts';
import { judgedMonitor, QUESTION } from '../support/judged.ts';
import { deliveries, START, scratch, testMonitor, traffic } from '../support/monitor.ts';

const SIGNED = { by: 'tester', reason: 'asked' };
const only = (wanted) => ({ request: [], conversation: [], subject: [], ...wanted });
const onDisk = (folder) =>
  readdirSync(folder)
    .filter((name) => name.startsWith('shadoweval.db') && !/-(owner|serve|replay|shm)$/.test(name))
    .map((name) => readFileSync(join(folder, name), 'latin1'))
    .join();
const turn = (at, more = {}) => ({
  request_id: `theirs-${at}`,
  conversation_id: 'their-talk',
  timestamp: START,
  input: 'about zebrafish',
  output: `zebrafish${at} is rude`,
  ...more,
});

test('erasing a person while serving reaches every copy, quote and the WAL, and names the exported case', async () => {
  const graders = {
    kind: QUESTION,
    echo: { type: 'regex', pattern: 'zebra\\w+', absent: true },
    fixed: { type: 'metric', metric: 'fixed', worse: 'higher' },
  };
  const { monitor, mind } = await judgedMonitor({ graders, independent: false });
  mind.decide = ({ graded }) => ({ pass: !graded.includes('zebra'), quote: graded });
  await monitor.send([...traffic(0, 0.5), turn(1, { subject_id: 'customer-77' }), turn(2), ...traffic(0.5, 1)]);
  takeFeedback(monitor, deliveries([{ request_id: 'theirs-1', metrics: { fixed: true } }]));
  await monitor.approve(0, 1);
  await acceptCandidate(monitor, '1', SIGNED);
  const run = (...args) => cli(args, { cwd: monitor.folder });
  await run('cases', 'export');
  await testApp({}, monitor);
  expect(onDisk(monitor.folder)).toContain('zebrafish');

  const erased = (await run('erase', '--subject', 'customer-77', '--json')).json();
  expect(erased).toMatchObject({ records: 2, log_emptied: true, exported: [expect.stringContaining('golden')] });
  expect(statSync(erased.exported[0]).size).toBeGreaterThan(0);
  expect(onDisk(monitor.folder).match(/zebrafish|theirs-|their-talk|customer-77/g)).toBeNull();
  expect([explain(monitor, 'r-0-1').interaction.input, monitor.store.file.damage()]).toEqual(['Hello', undefined]);
});

test('a tombstone refuses redeliveries and older turns, and not what the person says afterwards', async () => {
  const monitor = testMonitor();
  await monitor.send([turn(1, { subject_id: 'p' })]);
  erase(monitor, only({ subject: ['p'], request: ['not-yet-here'] }), SIGNED, false);
  const later = monitor.time.now + DAY;
  const again = [
    turn(1, { timestamp: later }),
    turn(2),
    turn(3, { conversation_id: 'other', subject_id: 'p' }),
    { request_id: 'not-yet-here', output: 'x' },
  ];
  expect(await monitor.send(again)).toMatchObject({ duplicate: 4, stored: 0 });
  expect(await monitor.send([turn(4, { subject_id: 'p', timestamp: later })])).toMatchObject({ stored: 1 });
});

test('erasing a pending request keeps the counts whole, and points at the rest of its conversation', async () => {
  const monitor = testMonitor();
  await createAdmit(monitor, { source: 'live' })(deliveries([turn(1), turn(2)]));
  expect(erase(monitor, only({ request: ['theirs-1'] }), SIGNED, false)).toMatchObject({
    records: 1,
    partial_conversations: ['their-talk'],
  });
  await monitor.send([]);
  expect([monitor.status().counts, monitor.series().verdicts.fail]).toMatchObject([
    { received: 2, pending: 0, graded: 2 },
    1,
  ]);
});

test('an accepted case is found after its record has expired', async () => {
  const monitor = testMonitor();
  await monitor.send([turn(1, { subject_id: 'p' })]);
  await acceptCandidate(monitor, '1', SIGNED);
  monitor.store.labels.remove({ interactionId: 1, grader: 'polite', source: 'triage' });
  monitor.time.now += 100 * DAY;
  await new Retention(monitor).pass();
  expect(erase(monitor, only({ subject: ['p'] }), SIGNED, false)).toMatchObject({ records: 0, cases: ['polite_1'] });
  expect(onDisk(monitor.folder)).not.toContain('zebrafish');
});

test("a person's own slice value leaves every table and /metrics, and their counts stay", async () => {
  const monitor = testMonitor({ slices: ['customer', 'intent'], versions: ['prompt'] });
  const more = (at) => {
    const customer = at % 2 ? 'Zebrafish' : 'marmot';
    return { subject_id: customer, slices: { customer, intent: 'refund' }, versions: { prompt: `for ${customer}` } };
  };
  await monitor.send(traffic(0, 3, { more }));
  await monitor.approve(0, 3);
  await monitor.send(traffic(3, 4, { rude: 0.5, more }));
  expect((await acceptCandidate(monitor, '1', SIGNED)).case.id).toBe('polite_zebrafish_1');
  const run = (...args) => cli(args, { cwd: monitor.folder, env: { ...process.env, SQLITE_TMPDIR: temporary } });
  const temporary = scratch();
  await run('cases', 'export');
  const app = await testApp({}, monitor);
  const metrics = async () => (await app.request('/metrics')).body;
  expect(await metrics()).toContain('Zebrafish');
  const [before, touched] = [monitor.status(), statSync(temporary).mtimeMs];

  expect((await run('erase', '--subject', 'Zebrafish')).stdout).toContain('polite_zebrafish_1.yaml');
  const watched = monitor.store.ledger.fact('watched_at');
  monitor.time.now += DAY;
  await expect.poll(() => monitor.store.ledger.fact('watched_at'), { timeout: 10_000 }).toBeGreaterThan(watched);
  expect((await metrics()) + onDisk(monitor.folder)).not.toMatch(/zebrafish/i);
  expect(await metrics()).toMatch(/customer=\[ERASED_\d\][\s\S]*intent=refund/);
  expect(monitor.status().alerts.map(({ id, state }) => [id, state])).toEqual(
    before.alerts.map(({ id, state }) => [id, state]),
  );
  expect(statSync(temporary).mtimeMs).toBe(touched);
  expect(() => monitor.store.db.run(`UPDATE audit SET subject = 'candidate 2'`)).toThrow('append-only');
});

test('a waiting trace is erased by its personal conversation id, which is not on the disk', async () => {
  const monitor = traceMonitor();
  const conversation = 'whatsapp:+14155550123';
  await monitor.post(request([span(1, chat('Hi', 'Hello', { 'gen_ai.conversation.id': conversation }))]));
  expect(onDisk(monitor.folder)).not.toContain('4155550123');
  erase(monitor, only({ conversation: [conversation] }), SIGNED, false);
  await monitor.wait(600);
  expect(monitor.stored()).toBeUndefined();
});

test('a name that only a later span gave away leaves the conversation id and the WAL too', async () => {
  const monitor = traceMonitor();
  await monitor.trickle([
    span(2, chat('It is zeldamira here', 'Hello', { 'gen_ai.conversation.id': 'chat-zeldamira-4' })),
    span(3, tool('find', { first_name: 'Zeldamira' })),
    span(1),
  ]);
  expect(onDisk(monitor.folder)).toContain('zeldamira');
  await monitor.wait(600);
  await new Retention(monitor).pass();
  expect([monitor.stored().interaction.input, /zeldamira/i.test(onDisk(monitor.folder))]).toEqual([
    'It is [NAME_1] here',
    false,
  ]);
});
