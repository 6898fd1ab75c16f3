import { onTestFinished } from 'vitest';
import { startJudgeServer } from './judge-server.ts';
import { testMonitor } from './monitor.ts';

export const noRudeness = ({ graded }) => ({ pass: !graded.includes('rude'), quote: 'rude' });
export const QUESTION = { type: 'judge', question: 'Is it kind?', fails_on: [{ output: 'rude' }] };

/** A monitor whose judge is a local, scripted server. A test may change its mind by setting `mind.decide`. */
export async function judgedMonitor({ judge: settings = {}, ...more } = {}) {
  const mind = { decide: noRudeness };
  const judge = await startJudgeServer((asked) => mind.decide(asked));
  onTestFinished(() => judge.close());
  const monitor = testMonitor({
    graders: { kind: QUESTION },
    ...more,
    judge: { base_url: judge.url, model: 'scripted', retries: 0, ...settings },
  });
  return { judge, mind, monitor };
}
