import { z } from 'zod';
import { share } from '../domain/quantity.ts';

/** One value or a list of them, as a list. */
export function listOf<T extends z.ZodType>(item: T): z.ZodType<z.output<T>[], unknown> {
  return z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item).min(1));
}

/** YAML reads `tier: 2` as a number, while a record's labels are text. */
export const labelValue = z
  .union([z.string(), z.number(), z.boolean()], { error: 'expected text or a number' })
  .transform(String);

const examples = z.array(z.record(z.string(), z.json())).default([]);

/** These say what to do with verdicts, or how to test the grader. They are left out of its fingerprint. */
export const handlingSettings = {
  risk: z.enum(['normal', 'critical']).default('normal'),
  min_effect: share.optional(),
  floor: share.optional(),
  /** For a heuristic: queue a failure for triage only if the judge agrees. */
  second_opinion: z.boolean().default(false),
  fails_on: examples,
  passes_on: examples,
};

export const commonSettings = {
  ...handlingSettings,
  when: z.record(z.string(), listOf(labelValue)).default({}),
  sample: share.optional(),
};
