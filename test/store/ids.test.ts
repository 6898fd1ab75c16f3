import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { takeFeedback } from '../../src/pipeline/admit/feedback.ts';
import { erase } from '../../src/pipeline/erase.ts';
import { explain } from '../../src/report/explain.ts';
import { findInteractions } from '../../src/report/interactions.ts';
import { addComplaints, addRequest } from '../../src/triage/add.ts';
import { acceptCandidate } from '../../src/triage/decide.ts';
import { deliveries, START, testMonitor, traffic } from '../support/monitor.ts';

const SIGNED = { by: 'tester', reason: 'asked' };
const graders = {
  polite: { type: 'forbidden', phrases: ['rude'] },
  fixed: { type: 'metric', metric: 'fixed', worse: 'higher' },
};
const PLAIN = { graders, independent: false };
const RULED = { ...PLAIN, mask: { patterns: { contract: 'D-\\d{8}' } } };
const [TALK, FIRST, SECOND] = ['D-48151623', 'D-48151623/1', 'D-48151623/2'];
const turn = (request_id, more = {}) => ({
  request_id,
  conversation_id: TALK,
  timestamp: START,
  output: 'rude',
  ...more,
});
const onDisk = ({ folder }) =>
  readdirSync(folder)
    .filter((name) => /\.db(-wal)?$/.test(name))
    .map((name) => readFileSync(join(folder, name), 'latin1'))
    .join();
const found = (monitor, filter) => findInteractions(monitor, filter, 10).interactions.map((each) => each.request_id);
const votes = ({ store }) => store.db.value(`SELECT total(weight) FROM verdicts WHERE outcome = 'fail'`);

test('personal ids are sampled, and their conversations vote, as they would in clear', async () => {
  const more = (at) => ({ request_id: `D-${48151000 + at}`, conversation_id: `D-${48150000 + (at % 7)}` });
  const records = traffic(0, 3, { perDay: 100, rude: 0.5, more });
  const [clear, hashed] = [PLAIN, RULED].map((settings) => testMonitor({ ...settings, sample: { rate: 0.5 } }));
  const verdicts = async (monitor) => {
    await monitor.send(records);
    return monitor.store.db.all(
      'SELECT position, outcome, weight FROM interactions JOIN verdicts ON interaction_id = id',
    );
  };
  expect(await verdicts(hashed)).toEqual(await verdicts(clear));
  expect([clear, hashed].map((monitor) => onDisk(monitor).includes('D-4815'))).toEqual([true, false]);
});

const EPOCHS = [
  ['stored as a hash', RULED, RULED],
  ['stored in clear, before the rule', PLAIN, RULED],
  ['stored as a hash, under a rule that has gone', RULED, PLAIN],
];

test.each(EPOCHS.flatMap((epoch) => ['original', 'hash'].map((given) => [given, ...epoch])))(
  'everything works from the %s of an id that was %s',
  async (given, _name, then, now) => {
    const old = testMonitor(then);
    await old.send([turn(FIRST)]);
    const monitor = testMonitor(now, old.folder);
    const [hash, talkHash] = [FIRST, TALK].map((id) => monitor.store.ids.key.hash(id));
    const [request, conversation] = given === 'hash' ? [hash, talkHash] : [FIRST, TALK];

    expect(found(monitor, { conversationId: conversation })).toEqual([hash]);
    expect(takeFeedback(monitor, deliveries([{ request_id: request, metrics: { fixed: true } }])).stored).toBe(1);
    expect(await monitor.send([turn(FIRST)])).toMatchObject({ duplicate: 1 });
    expect(explain(monitor, request)).toMatchObject({
      request_id: hash,
      interaction: { request_id: hash, conversation_id: talkHash, metrics: { fixed: true } },
    });
    expect(found(monitor, { text: request })).toEqual([hash]);
    expect(addRequest(monitor, request, SIGNED)).toBe(addComplaints(monitor, deliveries([turn(FIRST)]), SIGNED).ids[0]);
    expect((await acceptCandidate(monitor, '1', SIGNED)).case.provenance.request_id).toBe(hash);

    await monitor.send([turn(SECOND)]);
    expect(found(monitor, { conversationId: conversation })).toHaveLength(2);
    const erased = erase(monitor, { request: [], conversation: [conversation], subject: [] }, SIGNED, false);
    expect(erased).toMatchObject({ records: 2, cases: ['polite_1'] });
    expect(await monitor.send([turn(FIRST, { conversation_id: 'x' }), turn('late')])).toMatchObject({ duplicate: 2 });
    expect([onDisk(monitor).includes(TALK), onDisk(monitor).includes(hash)]).toEqual([false, false]);
  },
);

test.each([FIRST, 'req-1'])('feedback for %s waits under a hash, and joins its record', async (request_id) => {
  const monitor = testMonitor(RULED);
  takeFeedback(monitor, deliveries([{ request_id, metrics: { fixed: true } }]));
  expect(onDisk(monitor)).not.toContain(request_id);
  await monitor.send([turn(request_id)]);
  expect(explain(monitor, request_id).verdicts).toMatchObject([{ outcome: 'fail' }, { outcome: 'fail' }]);
});

test('a conversation whose id only one turn shows to be personal has one hash and one vote', async () => {
  const monitor = testMonitor({ independent: false });
  const conversation_id = 'chat-zeldamira-1';
  for (const more of [{}, { first_name: 'Zeldamira' }, {}].entries())
    await monitor.send([turn(`r${more[0]}`, { conversation_id, ...more[1] })]);
  const shown = ['r0', 'r1', 'r2'].map((id) => explain(monitor, id).interaction.conversation_id);
  expect([new Set(shown), votes(monitor)]).toEqual([new Set([monitor.store.ids.key.hash(conversation_id)]), 1]);
  monitor.store.file.emptyLog();
  expect(onDisk(monitor)).not.toContain('zeldamira');
});
