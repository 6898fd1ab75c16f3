import { z } from 'zod';
import { commonSettings } from '../common-settings.ts';

export const judgeGraderSettings = z.strictObject({
  ...commonSettings,
  type: z.literal('judge'),
  question: z.string().trim().min(1),
  passes: z.enum(['yes', 'no']).default('yes'),
});
