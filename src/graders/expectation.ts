import { z } from 'zod';
import { canonical, isObject, type Json, type JsonObject, parsePath, valueAt } from '../domain/json.ts';
import { shown } from './wording.ts';

/** An operand is a literal, `{ policy: key }` or `{ path: another.path }`. */
const operand = z.json();
const reference = z.union([z.strictObject({ policy: z.string() }), z.strictObject({ path: z.string() })]);
const bound = z.union([z.number(), reference], { error: 'expected a number, { policy: key } or { path: a.b }' });

export const expectationShape = {
  equals: operand.optional(),
  one_of: z.union([z.array(operand).min(1), reference]).optional(),
  at_least: bound.optional(),
  at_most: bound.optional(),
};

export type Expectation = z.output<z.ZodObject<typeof expectationShape>>;
export type Operator = keyof Expectation;
export const OPERATORS = Object.keys(expectationShape) as Operator[];

export interface Operands {
  policy: JsonObject;
  /** What `{ path }` starts from. */
  root: unknown;
}

function referenceIn(value: unknown, kind: 'policy' | 'path'): string | undefined {
  if (!isObject(value) || Object.keys(value).length !== 1) return undefined;
  return typeof value[kind] === 'string' ? value[kind] : undefined;
}

/** Every `{ policy: key }` within some settings, with the path to it. */
export function policyReferences(value: unknown, at: PropertyKey[] = []): { key: string; at: PropertyKey[] }[] {
  const key = referenceIn(value, 'policy');
  if (key !== undefined) return [{ key, at }];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([step, item]) => policyReferences(item, [...at, step]));
}

export function policyValue(policy: JsonObject, key: string): Json | undefined {
  return valueAt(policy, parsePath(key)) as Json | undefined;
}

export function resolve(value: unknown, sources: Operands): unknown {
  if (Array.isArray(value)) return value.map((item) => resolve(item, sources));
  const key = referenceIn(value, 'policy');
  if (key !== undefined) return policyValue(sources.policy, key);
  const path = referenceIn(value, 'path');
  return path === undefined ? value : valueAt(sources.root, parsePath(path));
}

/** Models write `"0.9"` and `0.9` interchangeably. Leading zeros and long digit runs are ids, and stay text. */
function numberIn(value: unknown): number | undefined {
  if (typeof value === 'number') return value;
  return typeof value === 'string' && /^-?(0|[1-9]\d{0,14})(\.\d+)?$/.test(value) ? Number(value) : undefined;
}

function same(a: unknown, b: unknown): boolean {
  if (typeof a === 'number' || typeof b === 'number') return numberIn(a) === numberIn(b);
  return a === b || canonical(a) === canonical(b);
}

export interface Breach {
  /** `unresolved` is the expectation's fault and not the answer's: what it compares with is missing or unusable. */
  rule: Operator | 'missing' | 'unresolved';
  /** Reads on from the path's name: "is 3, expected at most 2". */
  complaint: string;
}

function breachOf(rule: Operator, actual: unknown, wanted: unknown): Breach | undefined {
  const isBound = rule === 'at_least' || rule === 'at_most';
  const limit = numberIn(wanted);
  if (wanted === undefined || (isBound && limit === undefined) || (rule === 'one_of' && !Array.isArray(wanted))) {
    return { rule: 'unresolved', complaint: `cannot be checked: ${rule} refers to ${shown(wanted)}` };
  }
  const value = numberIn(actual) ?? Number.NaN;
  const holds = {
    equals: () => same(actual, wanted),
    one_of: () => (wanted as unknown[]).some((option) => same(actual, option)),
    at_least: () => value >= Number(limit),
    at_most: () => value <= Number(limit),
  }[rule]();
  const relation = rule === 'equals' ? '' : `${rule.replace('_', ' ')} `;
  return holds ? undefined : { rule, complaint: `is ${shown(actual)}, expected ${relation}${shown(wanted)}` };
}

/** The first rule that a value breaks. A missing value breaks them all: a renamed field must not look like a pass. */
export function firstBreach(actual: unknown, expectation: Expectation, sources: Operands): Breach | undefined {
  if (actual === undefined) return { rule: 'missing', complaint: 'is missing' };
  for (const rule of OPERATORS) {
    if (expectation[rule] === undefined) continue;
    const breach = breachOf(rule, actual, resolve(expectation[rule], sources));
    if (breach) return breach;
  }
  return undefined;
}
