import { z } from 'zod';
import { duration, size } from '../../domain/quantity.ts';
import { commonSettings } from '../common-settings.ts';
import type { Check, Ground } from '../grader.ts';
import { ModuleRunner } from '../module/runner.ts';
import { sourcesOf } from '../module/source.ts';

export const moduleSettings = z.strictObject({
  ...commonSettings,
  type: z.literal('module'),
  file: z.string().min(1),
  timeout: duration.prefault('2s'),
  memory: size.prefault('128MB'),
});

export function moduleCheck(settings: z.output<typeof moduleSettings>, { policy, clock }: Ground): Check {
  const sources = sourcesOf(settings.file);
  const runner = new ModuleRunner(settings, policy, clock);
  return {
    run: (interaction, stop) => runner.run(interaction, stop),
    load: (stop) => runner.load(stop),
    failingExamples: () => [],
    // Which values a module reads cannot be known, so one that mentions the policy depends on all of it.
    meaning: {
      sources,
      policy: sources.some((text) => text.includes('policy')) ? policy : null,
      file: null,
      timeout: null,
      memory: null,
    },
  };
}
