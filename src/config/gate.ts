import { z } from 'zod';
import { share } from '../domain/quantity.ts';

/** The rules stand here, before the run. Each blocks by itself, and none is averaged with another. */
export const gateSettings = z.strictObject({
  cases: z.string().min(1).default('golden'),
  min_pass_rate: share.default(1),
  min_slice_pass_rate: share.optional(),
  min_judge: share.optional(),
  max_drop: share.optional(),
  min_cases: z.int().positive().optional(),
});

export type GateSettings = z.output<typeof gateSettings>;
