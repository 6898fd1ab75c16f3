import { expect, test } from 'vitest';
import { acceptCandidate, rejectCandidate } from '../../src/triage/decide.ts';
import { listCandidates } from '../../src/triage/list.ts';
import { candidateReport } from '../../src/triage/show.ts';
import { judgedMonitor } from '../support/judged.ts';
import { testMonitor, traffic } from '../support/monitor.ts';

const SIGNED = { by: 'tester', reason: '' };
const QUESTIONS = [
  'Refund my fee',
  'Верните комиссию',
  'Where is my card?',
  'Close the account',
  'Raise the limit',
  'Change my plan',
  'Block this payment',
];
const repeats = (from, to, model = 'big') =>
  traffic(from, to, {
    perDay: 250,
    rude: 1,
    more: (at) => ({
      input: `${QUESTIONS[at % 7]} ${at}`,
      slices: { intent: 'refund', language: at % 5 ? 'en' : 'ru' },
      versions: { model },
    }),
  });
const WATCHED = { slices: ['intent', 'language'], versions: ['model'] };

test('500 repeats of one fault are one candidate, with where and when it was seen and a few unlike examples', async () => {
  const monitor = testMonitor(WATCHED);
  await monitor.send(repeats(0, 2));
  expect(listCandidates(monitor)).toMatchObject([
    {
      count: 500,
      first_seen: '2026-03-01T00:00:00Z',
      last_seen: '2026-03-02T23:54:00Z',
      slices: { intent: { refund: 500 }, language: { en: 400, ru: 100 } },
      versions: { model: { big: 500 } },
    },
  ]);
  const { examples } = await candidateReport(monitor, '1');
  expect(new Set(examples.map(({ interaction }) => interaction.input.replace(/ \d+/, ''))).size).toBe(5);
});

test('another fault, or another value of the first slice key, is another candidate; critical ones lead', async () => {
  const graders = {
    polite: { type: 'forbidden', phrases: ['rude', 'curt'] },
    safe: { type: 'forbidden', phrases: ['secret'], risk: 'critical' },
  };
  const monitor = testMonitor({ ...WATCHED, graders });
  const said = ['rude', 'RUDE', 'rude!', 'curt', 'secret'].map((output, at) => ({
    request_id: at,
    output,
    slices: { intent: at === 2 ? 'loan' : 'refund' },
  }));
  await monitor.send(said);
  expect(listCandidates(monitor).map(({ fault, slice, count }) => [fault, slice.intent, count])).toEqual([
    ['says "secret"', 'refund', 1],
    ['says "rude"', 'refund', 2],
    ['says "rude"', 'loan', 1],
    ['says "curt"', 'refund', 1],
  ]);
});

test("a judge's failures are grouped by their words", async () => {
  const { monitor, mind, judge } = await judgedMonitor();
  mind.decide = ({ graded }) => ({ pass: false, quote: graded });
  const outputs = [
    'Because of a new tax law of 2026',
    'It is because of the new tax laws',
    'Ваш счёт заблокирован судом',
    'Ваши счета заблокированы судом',
  ];
  await monitor.send(outputs.map((output, request_id) => ({ request_id, output })));
  expect([judge.requests.length, listCandidates(monitor).map(({ count }) => count)]).toEqual([8, [2, 2]]);
});

test.each([
  ['goes on until its fix ships', () => repeats(1, 1.5), 'accepted'],
  ['comes back after a quiet day', () => repeats(3, 3.1), 'open'],
  ['shows on a new version', () => repeats(1, 1.1, 'fixed'), 'open'],
  ['turns up in older records', () => repeats(-5, -4.9, 'older'), 'accepted'],
])('an accepted fault that %s', async (_story, later, state) => {
  const monitor = testMonitor(WATCHED);
  await monitor.send(repeats(0, 1));
  await acceptCandidate(monitor, '1', SIGNED);
  await monitor.send(later());
  expect(listCandidates(monitor, 'all')).toMatchObject([{ state, reopened: Number(state === 'open') }]);
  if (state === 'open') expect((await acceptCandidate(monitor, '1', SIGNED)).case.id).toBe('polite_refund_1_again1');
});

test('a rejected fault is counted, and never queued again', async () => {
  const monitor = testMonitor(WATCHED);
  await monitor.send(repeats(0, 1));
  rejectCandidate(monitor, '1', { by: 'tester', reason: 'wont_fix' });
  await monitor.send(repeats(5, 6, 'new'));
  expect([listCandidates(monitor), listCandidates(monitor, 'rejected')]).toMatchObject([[], [{ count: 500 }]]);
});
