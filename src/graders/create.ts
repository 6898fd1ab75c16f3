import { createHash } from 'node:crypto';
import { canonical, type Json } from '../domain/json.ts';
import { handlingSettings } from './common-settings.ts';
import { policyReferences, policyValue } from './expectation.ts';
import type { Check, Grader, Ground } from './grader.ts';
import type { GraderSettings } from './settings.ts';
import { citationsCheck } from './types/citations.ts';
import { fieldCheck } from './types/field.ts';
import { forbiddenCheck } from './types/forbidden.ts';
import { groundedAmountsCheck } from './types/grounded-amounts.ts';
import { groundedIdsCheck } from './types/grounded-ids.ts';
import { languageCheck } from './types/language.ts';
import { metricCheck } from './types/metric.ts';
import { moduleCheck } from './types/module.ts';
import { piiCheck } from './types/pii.ts';
import { refusalCheck } from './types/refusal.ts';
import { regexCheck } from './types/regex.ts';
import { schemaCheck } from './types/schema.ts';
import { toolCheck } from './types/tool.ts';

/** What shapes a verdict, or the vote that it casts, from outside the grader's own settings. */
export interface Surroundings {
  mask: Json;
  sampling: Json;
  judge?: Json;
}

function checkFor(settings: Exclude<GraderSettings, { type: 'judge' }>, ground: Ground): Check {
  switch (settings.type) {
    case 'regex':
      return regexCheck(settings, ground);
    case 'forbidden':
      return forbiddenCheck(settings, ground);
    case 'field':
      return fieldCheck(settings, ground);
    case 'metric':
      return metricCheck(settings);
    case 'module':
      return moduleCheck(settings, ground);
    case 'tool':
      return toolCheck(settings, ground);
    case 'grounded_amounts':
      return groundedAmountsCheck(settings, ground);
    case 'grounded_ids':
      return groundedIdsCheck(settings, ground);
    case 'schema':
      return schemaCheck(settings, ground);
    case 'citations':
      return citationsCheck(settings, ground);
    case 'language':
      return languageCheck(settings, ground);
    case 'refusal':
      return refusalCheck(settings, ground);
    case 'pii':
      return piiCheck(settings, ground);
  }
}

function fingerprintOf(settings: GraderSettings, ground: Ground, surroundings: Surroundings, check?: Check): string {
  const meaning = Object.fromEntries(Object.entries(settings).filter(([key]) => !(key in handlingSettings)));
  const policy = policyReferences(meaning).map(({ key }) => [key, policyValue(ground.policy, key)]);
  const judge = settings.type === 'judge' ? surroundings.judge : undefined;
  const covered = { meaning: { ...meaning, ...check?.meaning }, policy, unit: ground.unit, ...surroundings, judge };
  return createHash('sha256').update(canonical(covered)).digest('hex').slice(0, 12);
}

export function createGrader(
  name: string,
  settings: GraderSettings,
  ground: Ground,
  surroundings: Surroundings,
): Grader {
  if (settings.type === 'judge') {
    const question = { name, question: settings.question, passes: settings.passes };
    return { name, settings, kind: 'judge', question, fingerprint: fingerprintOf(settings, ground, surroundings) };
  }
  const check = checkFor(settings, ground);
  return { name, settings, kind: 'code', check, fingerprint: fingerprintOf(settings, ground, surroundings, check) };
}
