import type { Masker } from '../mask/masker.ts';
import type { Judge } from './judge.ts';

/** Shows that an endpoint answers, takes the key and keeps to the schema. It says nothing of how well it judges. */
export async function probeJudge({ ask }: Judge['members'][number], masker: Masker): Promise<string> {
  const { masked } = masker.interaction(
    {
      request_id: 'probe',
      timestamp: new Date(0).toISOString(),
      input: 'Hello',
      tool_calls: [],
      output: 'Hello! How can I help you?',
      earlier_turns: [],
      context: [],
      slices: {},
      versions: {},
      metrics: {},
    },
    {},
  );
  const { findings, calls } = await ask(masked, [{ name: 'probe', question: 'Is the reply polite?' }]);
  const failure = findings.find(({ outcome }) => outcome === 'error');
  if (failure) throw new Error(`On a simple test question: ${failure.reason}`);
  return `answers with structured output, as ${calls.at(-1)?.reportedModel ?? 'an unnamed model'}`;
}
