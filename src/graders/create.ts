import { createHash } from 'node:crypto';
import { hashOf } from '../domain/hash.ts';
import type { JsonObject } from '../domain/json.ts';
import { canonical, type Json } from '../domain/json.ts';
import { handlingSettings } from './common-settings.ts';
import { policyReferences, policyValue } from './expectation.ts';
import type { Check, Grader, GraderContext } from './grader.ts';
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

/**
 * Raise it with any change to what the built-in rules mask or how a built-in grader decides. Code graders then measure
 * the baseline again by themselves. Nothing else of a fingerprint may change with a release.
 */
const RULES_VERSION = 2;

/** What shapes a verdict, or the vote that it casts, from outside the grader's own settings. */
export interface FingerprintInputs {
  mask: JsonObject;
  sampling: Json;
  judge?: Json;
}

/** Stored text that passed other rules than these is masked again as it is read. */
export function maskStamp(mask: JsonObject): number {
  return Number(hashOf(canonical({ version: RULES_VERSION, ...mask })) >> 32n);
}

function checkFor(settings: Exclude<GraderSettings, { type: 'judge' }>, graderContext: GraderContext): Check {
  switch (settings.type) {
    case 'regex':
      return regexCheck(settings, graderContext);
    case 'forbidden':
      return forbiddenCheck(settings, graderContext);
    case 'field':
      return fieldCheck(settings, graderContext);
    case 'metric':
      return metricCheck(settings);
    case 'module':
      return moduleCheck(settings, graderContext);
    case 'tool':
      return toolCheck(settings, graderContext);
    case 'grounded_amounts':
      return groundedAmountsCheck(settings, graderContext);
    case 'grounded_ids':
      return groundedIdsCheck(settings, graderContext);
    case 'schema':
      return schemaCheck(settings, graderContext);
    case 'citations':
      return citationsCheck(settings, graderContext);
    case 'language':
      return languageCheck(settings, graderContext);
    case 'refusal':
      return refusalCheck(settings, graderContext);
    case 'pii':
      return piiCheck(settings, graderContext);
  }
}

function fingerprintsOf(
  settings: GraderSettings,
  graderContext: GraderContext,
  inputs: FingerprintInputs,
  check?: Check,
): Pick<Grader, 'fingerprint' | 'formerFingerprints'> {
  const meaning = Object.fromEntries(Object.entries(settings).filter(([key]) => !(key in handlingSettings)));
  const policy = policyReferences(meaning).map(({ key }) => [key, policyValue(graderContext.policy, key)]);
  const judge = settings.type === 'judge' ? inputs.judge : undefined;
  const covered = { meaning: { ...meaning, ...check?.meaning }, policy, unit: graderContext.unit, ...inputs, judge };
  const under = (version: number): string =>
    createHash('sha256')
      .update(canonical({ ...covered, mask: { version, ...inputs.mask } }))
      .digest('hex')
      .slice(0, 12);
  return {
    fingerprint: under(RULES_VERSION),
    formerFingerprints: Array.from({ length: RULES_VERSION - 1 }, (_none, at) => under(at + 1)),
  };
}

export function createGrader(
  name: string,
  settings: GraderSettings,
  graderContext: GraderContext,
  fingerprintInputs: FingerprintInputs,
): Grader {
  if (settings.type === 'judge') {
    const question = { name, question: settings.question, passes: settings.passes };
    return {
      name,
      settings,
      kind: 'judge',
      question,
      ...fingerprintsOf(settings, graderContext, fingerprintInputs),
    };
  }
  const check = checkFor(settings, graderContext);
  return {
    name,
    settings,
    kind: 'code',
    check,
    ...fingerprintsOf(settings, graderContext, fingerprintInputs, check),
  };
}
