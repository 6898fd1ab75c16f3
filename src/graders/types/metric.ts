import { z } from 'zod';
import { duration } from '../../domain/quantity.ts';
import { errored, fail, pass, skip } from '../../domain/verdict.ts';
import { commonSettings } from '../common-settings.ts';
import type { Check } from '../grader.ts';

export const metricSettings = z
  .strictObject({
    ...commonSettings,
    type: z.literal('metric'),
    metric: z.string().min(1),
    worse: z.enum(['higher', 'lower']),
    /** How long after a record's arrival feedback may still change this metric. */
    wait: duration.optional(),
    /** The value of a record that neither has the metric nor gets feedback. */
    silence: z.union([z.boolean(), z.number()]).optional(),
  })
  .refine(({ silence, worse }) => silence !== (worse === 'higher'), {
    path: ['silence'],
    error: 'every record would fail until its feedback came. Give the better value, or remove silence',
  });

export function metricCheck({ metric, worse, silence }: z.output<typeof metricSettings>): Check {
  const worseValue = worse === 'higher';
  return {
    run({ metrics }) {
      const value = Object.hasOwn(metrics, metric) ? metrics[metric] : silence;
      if (value === undefined) return skip(`the record has no metric ${metric}`);
      if (typeof value === 'number' && typeof silence !== 'boolean') return { ...pass(), value };
      if (Number(value) !== 0 && Number(value) !== 1)
        return errored(`${metric} is ${value}, and by its silence should be true or false`);
      const reason = `${metric} is ${Boolean(value)}`;
      return Boolean(value) === worseValue ? fail(reason, { fault: reason }) : pass();
    },
    failingExamples: () => [{ output: '', metrics: { [metric]: worseValue } }],
  };
}
