import { z } from 'zod';
import { fieldSettings } from './types/field.ts';
import { forbiddenSettings } from './types/forbidden.ts';
import { judgeGraderSettings } from './types/judge.ts';
import { metricSettings } from './types/metric.ts';
import { moduleSettings } from './types/module.ts';
import { regexSettings } from './types/regex.ts';
import { toolSettings } from './types/tool.ts';

export const graderSettings = z
  .discriminatedUnion('type', [
    regexSettings,
    forbiddenSettings,
    fieldSettings,
    metricSettings,
    toolSettings,
    moduleSettings,
    judgeGraderSettings,
  ])
  .refine((settings) => !['judge', 'module'].includes(settings.type) || settings.fails_on.length > 0, {
    error: 'nothing shows that this grader can fail. Add an example that it must fail: fails_on: [{ output: … }]',
  });

export type GraderSettings = z.output<typeof graderSettings>;
