import { z } from 'zod';
import type { GoldenCase } from '../domain/golden-case.ts';
import { isObject, type JsonObject } from '../domain/json.ts';
import type { Labels } from '../domain/labels.ts';
import { share } from '../domain/quantity.ts';
import { didYouMean } from '../domain/spelling.ts';
import { labelValue } from '../graders/common-settings.ts';
import {
  type Expectation,
  expectationShape,
  OPERATORS,
  policyReferences,
  policyValue,
} from '../graders/expectation.ts';
import { phraseList } from '../graders/types/forbidden.ts';
import { turnsOf } from '../record/decode.ts';

const hasRule = (value: unknown): value is Record<string, unknown> =>
  isObject(value) && OPERATORS.some((rule) => rule in value);

const rules = z.strictObject(expectationShape);

/** A bare value must be equalled. `{ at_leest: 1 }` would be too, and so is caught here as the slip that it is. */
const expected = z.json().superRefine((value, context) => {
  const keys = isObject(value) ? Object.keys(value) : [];
  const likely =
    keys.length === 1 &&
    !hasRule(value) &&
    didYouMean(
      keys[0] ?? '',
      [...OPERATORS, 'policy'].filter((word) => word !== keys[0]),
    );
  const problem = hasRule(value)
    ? rules.safeParse(value).error?.issues[0]?.message
    : likely && `${likely} To expect this very object, put it under equals.`;
  if (problem) context.addIssue({ code: 'custom', message: problem });
});

const history = z.array(z.json()).superRefine((messages, context) => {
  const turns = turnsOf(messages);
  if ('invalid' in turns) context.addIssue({ code: 'custom', message: turns.error });
});

/** A key left empty in YAML is null, and means the same as no key. */
function orElse<T extends z.ZodType>(schema: T, fallback: z.input<T>): z.ZodType<z.output<T>, unknown> {
  return z.preprocess((value) => value ?? fallback, schema);
}

export const caseSchema = z.strictObject({
  id: labelValue.pipe(z.string().trim().min(1).max(200)),
  status: z.enum(['accepted', 'draft']).default('accepted'),
  query: labelValue,
  history: orElse(history, []),
  tool_results: orElse(z.array(z.json()), []),
  risk: z.enum(['normal', 'critical']).default('normal'),
  slice: orElse(z.union([labelValue, z.record(z.string(), labelValue)]), {}),
  scenario: labelValue.optional(),
  expect: orElse(z.record(z.string(), expected), {}),
  forbidden: orElse(phraseList, []),
  reference: orElse(labelValue.optional(), undefined),
  min_judge: share.optional(),
  provenance: orElse(z.union([z.string(), z.record(z.string(), z.json())]).optional(), undefined),
}) satisfies z.ZodType<GoldenCase>;

export function expectationOf(value: GoldenCase['expect'][string]): Expectation {
  return hasRule(value) ? (value as Expectation) : { equals: value };
}

/** The slices that a case counts in: each `key=value`, or its plain name. */
export function sliceNamesOf({ slice }: GoldenCase): string[] {
  return typeof slice === 'string' ? [slice] : Object.entries(slice).map((label) => label.join('='));
}

/** A plain name stands for the value of each key that a grader's `when` lists it under, and of the first watched key. */
export function labelsOf(
  { slice }: GoldenCase,
  config: { slices: string[]; graders: Record<string, { when: Record<string, string[]> }> },
): Labels {
  if (typeof slice !== 'string') return slice;
  const named = Object.values(config.graders).flatMap(({ when }) =>
    Object.keys(when).filter((key) => when[key]?.includes(slice)),
  );
  return Object.fromEntries((named.length > 0 ? named : config.slices.slice(0, 1)).map((key) => [key, slice]));
}

export function unknownPolicyKeys(expect: GoldenCase['expect'], { policy }: { policy: JsonObject }): string[] {
  return policyReferences(Object.values(expect))
    .filter(({ key }) => policyValue(policy, key) === undefined)
    .map(({ key }) => `the policy has no "${key}". ${didYouMean(key, Object.keys(policy)) ?? 'Add it under policy.'}`);
}

/** The checks that failed the answer that a case was made from. */
export function madeFor({ provenance }: GoldenCase): string[] {
  return isObject(provenance) && Array.isArray(provenance.failed) ? provenance.failed.map(String) : [];
}
