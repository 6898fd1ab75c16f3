import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { propose } from '../../../src/cli/init/propose.ts';
import { readSample } from '../../../src/cli/init/sample.ts';
import { textOf } from '../../../src/domain/json.ts';
import { errorOf } from '../../../src/graders/tool/calls.ts';
import { traceMonitor } from './support.ts';

// What the real frameworks exported for a scripted, synthetic conversation. frameworks/capture.ts makes it again.

const GRADERS = {
  no_promises: { type: 'forbidden', phrases: ['guaranteed'] },
  tools_work: { type: 'tool', no_errors: true, no_repeats: true },
};

const captured = (name) => join(import.meta.dirname, 'frameworks', 'captured', `${name}.jsonl.gz`);

/** The records in the order of their time, ten seconds after the last batch. */
async function received(name) {
  const monitor = traceMonitor({ graders: GRADERS });
  const file = readFileSync(captured(name));
  for (const line of `${gunzipSync(file)}`.trim().split('\n')) await monitor.post(JSON.parse(line));
  await monitor.wait(10);
  expect(monitor.tally('waiting_traces')).toEqual({ live: 0 });
  const { interactions, verdicts } = monitor.store;
  return Array.from({ length: interactions.lastId() }, (_none, at) => ({
    ...interactions.byId(at + 1).interaction,
    verdicts: Object.fromEntries(verdicts.of(at + 1).map((verdict) => [verdict.grader, verdict])),
  })).sort((a, b) => a.timestamp.localeCompare(b.timestamp));
}

const outcomes = ({ verdicts }) => [verdicts.no_promises.outcome, verdicts.tools_work.outcome];
const TURNS = [
  ['What was my fee in January?', 'Your fee was $199.'],
  ['Refund it, and show my balance.', 'The refund failed. You have $50.'],
  ['Order me a card.', 'I cannot order cards.'],
];

test.each(
  `adk-spans adk-logs adk-hand-over adk-schema-1 adk-schema-1-logs strands strands-latest pydantic pydantic-output-type
   ai-sdk ai-sdk-legacy adk-streamed adk-streamed-logs adk-schema-1-streamed adk-schema-1-streamed-logs
   ai-sdk-streamed ai-sdk-legacy-streamed`.split(/\s+/),
)('%s gives three turns, with each call once and no thought', async (name) => {
  const records = (await received(name)).slice(0, 3);
  const turns = TURNS.map(([input, reply]) => ({
    input,
    output: name === 'pydantic-output-type' ? JSON.stringify({ reply }) : reply,
  }));
  expect(records).toMatchObject(
    turns.map((turn, at) => ({
      ...turn,
      system: expect.stringMatching(/^You work for a bank\./),
      earlier_turns: turns.slice(0, at),
      conversation_id: 'talk',
      slices: { agent: 'bank' },
      versions: { model: 'fake-1' },
      metrics: { input_tokens: name === 'adk-hand-over' && at === 0 ? 60 : 40, latency_ms: expect.any(Number) },
    })),
  );
  const handOver = name === 'adk-hand-over' ? [{ name: 'transfer_to_agent' }] : [];
  expect(records.map(({ tool_calls }) => tool_calls)).toMatchObject([
    [...handOver, { name: 'get_fee', arguments: { month: '2027-01' }, result: { amount: 199 } }],
    [
      { name: 'refund', arguments: { amount: 199 } },
      { name: 'get_balance', arguments: {}, result: { balance: 50 } },
    ],
    [{ name: 'order_card' }],
  ]);
  const failed = records.flatMap(({ tool_calls }) => tool_calls).filter(errorOf);
  expect(failed.map(({ result }) => textOf(result))).toEqual([
    expect.stringContaining('billing is down'),
    expect.stringContaining('order_card'),
  ]);
  expect(JSON.stringify(records)).not.toContain('I should check');
  expect(records.map(outcomes).join(' ')).toBe('pass,pass pass,fail pass,fail');
});

describe.each(['ai-sdk', 'ai-sdk-legacy', 'ai-sdk-streamed', 'ai-sdk-legacy-streamed'])('%s', (name) => {
  test('an approval, a refusal and invalid input are graded, and an ignored call is not', async () => {
    const records = (await received(name)).slice(3);
    const closing = { input: 'Close my account.', earlier_turns: [], tool_calls: [{ name: 'close_account' }] };
    expect(records).toMatchObject([
      { ...closing, output: '' },
      { ...closing, output: 'It is closed.', tool_calls: [{ result: { closed: true } }] },
      closing,
      { tool_calls: [{ result: expect.stringMatching(/^AI_InvalidToolInputError/) }] },
    ]);
    expect(records[0].tool_calls[0].result).toBeUndefined();
    expect(textOf(records[2].tool_calls[0].result)).toMatch(/denied|not approved/);
    expect(records.map(outcomes).join(' ')).toBe('pass,pass pass,pass pass,pass pass,fail');
    expect(records[0]).toMatchObject({ slices: { intent: 'fees' }, versions: { prompt: 'v4' } });
  });
});

test.each([
  ['adk-default', /turn on content capture/],
  ['adk-unmarked-thoughts', /ADK_EXPERIMENTAL_TELEMETRY_FEATURES=reasoning/],
  ['strands-redacted', /Turn off its redaction/],
])('%s is an error that names the remedy', async (name, remedy) => {
  const error = { outcome: 'error', reason: expect.stringMatching(remedy) };
  expect((await received(name)).map(({ verdicts }) => verdicts.no_promises)).toMatchObject([error, error, error]);
});

test('init proposes graders from whole traces, and says what is wrong with damaged ones', async () => {
  const proposed = async (name) => propose(await readSample(captured(name)), 'bank');
  expect((await proposed('strands')).graders.map(({ key }) => key)).toContain('tools_work');
  await expect(proposed('adk-default')).rejects.toThrow(/turn on content capture/);
});
