import { type JsonObject, parsePath } from '../domain/json.ts';
import { type Expectation, OPERATORS, type Operator, resolve } from '../graders/expectation.ts';
import { patternOf } from '../graders/phrases.ts';
import { inertJson } from './promptfoo-text.ts';

// Promptfoo's own `equals` and `icontains` know no paths, whole words, `*` or ё. These scripts give the gate's verdicts,
// which test/suite/formats.test.ts holds them to. A case's text enters them only as JSON literals.

const READ = String.raw`const read = (v) => { try { return /^\s*[[{]/.test(v) ? JSON.parse(v) : v; } catch { return v; } };`;

const LOOK_UP = String.raw`${READ}
const step = (v, key) => Array.isArray(v) ? (/^-?\d+$/.test(key) ? v.at(key) : undefined) : v && typeof v === 'object' && Object.hasOwn(v, key) ? v[key] : undefined;
const number = (v) => typeof v === 'number' || (typeof v === 'string' && /^-?(0|[1-9]\d{0,14})(\.\d+)?$/.test(v)) ? Number(v) : NaN;
const same = (a, b) => typeof a === 'number' || typeof b === 'number' ? number(a) === number(b) : a === b;`;

const PROSE = String.raw`${READ}
const prose = (v) => (v = read(v)) && typeof v === 'object' ? Object.values(v).map(prose).join('\n') : String(v ?? '');`;

const isScalar = (value: unknown): boolean => value === null || !['object', 'undefined'].includes(typeof value);

function conditionOf(rule: Operator, wanted: unknown): string | undefined {
  if (rule === 'one_of') {
    if (!Array.isArray(wanted) || !wanted.every(isScalar)) return undefined;
    return `${inertJson(wanted)}.some((option) => same(value, option))`;
  }
  if (!isScalar(wanted)) return undefined;
  if (rule === 'equals') return `same(value, ${inertJson(wanted)})`;
  return `number(value) ${rule === 'at_least' ? '>=' : '<='} number(${inertJson(wanted)})`;
}

/** Undefined if it compares with a structure, with another path, or with a key that the policy lacks. */
export function expectationScript(path: string, expectation: Expectation, policy: JsonObject): string | undefined {
  const conditions = OPERATORS.filter((rule) => expectation[rule] !== undefined).map((rule) =>
    conditionOf(rule, resolve(expectation[rule], { policy, root: undefined })),
  );
  if (conditions.includes(undefined)) return undefined;
  const value = `const value = ${inertJson(parsePath(path))}.reduce((v, key) => step(read(v), key), output);`;
  return [LOOK_UP, value, `return ${conditions.join(' && ')};`].join('\n');
}

export function forbiddenScript(phrases: readonly string[]): string {
  const patterns = inertJson(phrases.map(patternOf));
  return `${PROSE}\nreturn !${patterns}.some((phrase) => new RegExp(phrase, 'iu').test(prose(output).normalize()));`;
}
