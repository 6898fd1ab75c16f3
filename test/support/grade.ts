import { configSchema } from '../../src/config/schema.ts';
import { selfTest } from '../../src/graders/self-test.ts';
import { createToolkit } from '../../src/monitor/toolkit.ts';
import { exampleInteraction } from '../../src/record/decode.ts';

/** One grader, reached as production reaches it: through the record reader and the masker. */
export function graderOf(settings, config = {}) {
  const { graders, runner, masker } = createToolkit(
    configSchema.parse({ service: 'test', graders: { it: settings }, ...config }),
    Date.now,
  );
  return {
    fingerprint: graders[0].fingerprint,
    grade: async (record) =>
      (await runner.grade(masker.interaction(exampleInteraction(record)).masked, graders)).verdicts[0],
    selfTest: () => selfTest(graders[0], runner, masker),
  };
}
