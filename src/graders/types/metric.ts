import { z } from 'zod';
import { fail, pass, skip } from '../../domain/verdict.ts';
import { commonSettings } from '../common-settings.ts';
import type { Check } from '../grader.ts';

export const metricSettings = z.strictObject({
  ...commonSettings,
  type: z.literal('metric'),
  metric: z.string().min(1),
  worse: z.enum(['higher', 'lower']),
});

export function metricCheck({ metric, worse }: z.output<typeof metricSettings>): Check {
  const worseValue = worse === 'higher';
  return {
    run({ metrics }) {
      const value = Object.hasOwn(metrics, metric) ? metrics[metric] : undefined;
      if (value === undefined) return skip(`the record has no metric ${metric}`);
      if (typeof value === 'number') return { ...pass(), value };
      const reason = `${metric} is ${value}`;
      return value === worseValue ? fail(reason, { fault: reason }) : pass();
    },
    failingExamples: () => [{ output: '', metrics: { [metric]: worseValue } }],
  };
}
