import { createRequire } from 'node:module';
import type { Ajv, ErrorObject, Format, Options } from 'ajv';
import { canonical, type Json, type JsonObject } from '../domain/json.ts';
import { placeholdersIn } from '../mask/masker.ts';
import { compilePattern } from '../mask/pattern.ts';

// Ajv takes tens of milliseconds to load, which a config with no schema should not pay.
const load = createRequire(import.meta.url);

/** The built-in formats are native patterns, not all of them linear. No value of theirs is this long. */
const LONGEST_FORMATTED = 2048;
const ABOUT_THE_VALUE = new Set(['minLength', 'maxLength', 'enum', 'const']);

/** The masker has replaced the value, so its spelling can no longer be held against the agent. */
const isMasked = (value: unknown): boolean => typeof value === 'string' && placeholdersIn(value).length > 0;

const linearPattern: NonNullable<Options['code']>['regExp'] = Object.assign(
  (source: string) => {
    const pattern = compilePattern(source);
    // Ajv shares compiled patterns by their text.
    return { test: (text: string) => isMasked(text) || pattern.test(text), toString: () => source };
  },
  { code: 'compilePattern' },
);

function forMaskedText(format: Format): Format {
  const isDefinition = typeof format === 'object' && !(format instanceof RegExp);
  if (format === true || (isDefinition && format.type === 'number')) return format;
  const rule = (isDefinition ? format.validate : format) as RegExp | ((text: string) => boolean);
  return (text: string) =>
    isMasked(text) || (text.length <= LONGEST_FORMATTED && (rule instanceof RegExp ? rule.test(text) : rule(text)));
}

function isMaskersDoing({ keyword, params, data }: ErrorObject): boolean {
  const wasNumber = keyword === 'type' && /number|integer/.test(String(params.type)) && /^\[\w+\]$/.test(String(data));
  return (wasNumber || ABOUT_THE_VALUE.has(keyword)) && isMasked(data);
}

/** Returns a function that gives a value's first breach of the schema. Throws if the schema is not valid. */
export function compileSchema(schema: JsonObject): (value: Json) => ErrorObject | undefined {
  if (schema.$async) throw new Error('$async is not supported');
  const draft = String(schema.$schema);
  const build = draft.includes('draft-07') ? 'ajv' : `ajv/dist/${draft.includes('2019-09') ? 2019 : 2020}.js`;
  const Validator = load(build) as typeof Ajv;
  const { fullFormats } = load('ajv-formats/dist/formats.js') as { fullFormats: Record<string, Format> };
  const ajv = new Validator({
    allErrors: true,
    verbose: true,
    logger: false,
    ownProperties: true,
    allowMatchingProperties: true,
    code: { regExp: linearPattern },
    formats: Object.fromEntries(Object.entries(fullFormats).map(([name, format]) => [name, forMaskedText(format)])),
    keywords: ['example'],
  });
  // Ajv's own compares every pair of items.
  ajv.removeKeyword('uniqueItems').addKeyword({
    keyword: 'uniqueItems',
    type: 'array',
    schemaType: 'boolean',
    errors: false,
    error: { message: 'must not have duplicate items' },
    validate: (wanted: boolean, items: Json[]) => !wanted || new Set(items.map(canonical)).size === items.length,
  });
  const validate = ajv.compile(schema);
  return (value) => (validate(value) ? undefined : validate.errors?.find((error) => !isMaskersDoing(error)));
}
