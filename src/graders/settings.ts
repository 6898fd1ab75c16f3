import { z } from 'zod';
import { commonSettings } from './common-settings.ts';
import { citationsSettings } from './types/citations.ts';
import { fieldSettings } from './types/field.ts';
import { forbiddenSettings } from './types/forbidden.ts';
import { groundedAmountsSettings } from './types/grounded-amounts.ts';
import { groundedIdsSettings } from './types/grounded-ids.ts';
import { languageSettings } from './types/language.ts';
import { metricSettings } from './types/metric.ts';
import { moduleSettings } from './types/module.ts';
import { piiSettings } from './types/pii.ts';
import { refusalSettings } from './types/refusal.ts';
import { regexSettings } from './types/regex.ts';
import { schemaSettings } from './types/schema.ts';
import { toolSettings } from './types/tool.ts';

const judgeGraderSettings = z.strictObject({
  ...commonSettings,
  type: z.literal('judge'),
  question: z.string().trim().min(1),
  passes: z.enum(['yes', 'no']).default('yes'),
});

export const graderSettings = z
  .discriminatedUnion('type', [
    regexSettings,
    forbiddenSettings,
    fieldSettings,
    metricSettings,
    toolSettings,
    groundedAmountsSettings,
    groundedIdsSettings,
    schemaSettings,
    citationsSettings,
    languageSettings,
    refusalSettings,
    piiSettings,
    moduleSettings,
    judgeGraderSettings,
  ])
  .refine((settings) => !['judge', 'module'].includes(settings.type) || settings.fails_on.length > 0, {
    error: 'nothing shows that this grader can fail. Add an example that it must fail: fails_on: [{ output: … }]',
  });

export type GraderSettings = z.output<typeof graderSettings>;
