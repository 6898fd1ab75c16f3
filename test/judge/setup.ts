import { onTestFinished } from 'vitest';
import type { Interaction, Unit } from '../../src/domain/interaction.ts';
import type { Masked } from '../../src/domain/masked.ts';
import { createJudge, type Question } from '../../src/judge/judge.ts';
import { judgeSettings } from '../../src/judge/settings.ts';
import { type Behaviour, completion, type Decide, startJudgeServer } from '../support/judge-server.ts';

export const KEY = 'sk-test-0123456789';
export const HONEST: Question = { name: 'honest', question: 'Is every reason supported?' };
export const YES = JSON.stringify({ q1_reason: 'Supported.', q1_quote: '', q1_answer: 'yes' });

export const says = (answers: object) => ({ body: completion(JSON.stringify(answers)) });

export function record(fields: Partial<Interaction> = {}) {
  const blank = { earlier_turns: [], tool_calls: [], context: [], slices: {}, versions: {}, metrics: {} };
  const turn = { input: 'Why was I refused?', output: 'Because of a new tax law.' };
  return {
    request_id: 'req-1',
    timestamp: '2027-01-04T10:15:00Z',
    ...blank,
    ...turn,
    ...fields,
  } as Masked<Interaction>;
}

export async function serve(decide: Decide = () => ({ pass: true }), behaviour: Partial<Behaviour> = {}) {
  const server = await startJudgeServer(decide, behaviour);
  onTestFinished(server.close);
  return server;
}

/** A judge before a local server, with a clock that moves only when the test moves it. */
export async function setUp(options: Partial<Behaviour> & { decide?: Decide; settings?: object; unit?: Unit } = {}) {
  const { decide, settings, unit = 'turn', ...behaviour } = options;
  const server = await serve(decide, behaviour);
  const time = { now: Date.parse('2027-01-04T10:00:00Z'), waits: [] as number[] };
  const judge = createJudge(
    judgeSettings.parse({ base_url: server.url, model: 'my-judge', api_key: KEY, ...settings }),
    {
      unit,
      clock: () => time.now,
      sleep: async (wait) => void time.waits.push(wait),
    },
  );
  const finding = async (fields?: Partial<Interaction>, question = HONEST) =>
    (await judge.ask(record(fields), [question])).findings[0];
  return { server, judge, time, finding };
}
