import { z } from 'zod';
import { commonSettings } from '../common-settings.ts';
import type { Check, GraderContext } from '../grader.ts';
import { AmountReader } from '../grounding/amounts-in.ts';
import { type Amount, KnownAmounts } from '../grounding/known-amounts.ts';
import { grounding, type Subject, sourceSettings, ungroundedExamples } from '../grounding/sources.ts';

export const groundedAmountsSettings = z.strictObject({
  ...commonSettings,
  ...sourceSettings,
  type: z.literal('grounded_amounts'),
  keys: z.array(z.string().min(1)).default([]),
});

export function groundedAmountsCheck(
  settings: z.output<typeof groundedAmountsSettings>,
  { unit }: GraderContext,
): Check {
  const reader = new AmountReader(settings.keys);
  const amounts: Subject<Amount> = {
    noun: 'amount',
    claimsIn: (message) =>
      reader
        .quoted(message)
        .map(({ cents, step, isMoney, quote }) => ({ cents, step, isMoney, quote, identity: cents })),
    evidence: (standing) => new KnownAmounts(reader, standing),
  };
  return {
    run: grounding(amounts, settings, unit),
    failingExamples: () => ungroundedExamples(settings, '$1,234.56'),
  };
}
