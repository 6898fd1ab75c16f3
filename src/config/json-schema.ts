import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { configSchema } from './schema.ts';

/** Where the build puts it. */
export const JSON_SCHEMA_FILE = fileURLToPath(new URL('../../dist/shadoweval.schema.json', import.meta.url));

const VARIABLE = { type: 'string', pattern: '\\$\\{[A-Za-z_]' } as const;

/** The config as an editor sees it: before defaults are filled in, and before `${NAME}` is read. */
export function configJsonSchema(): object {
  return z.toJSONSchema(configSchema, {
    io: 'input',
    target: 'draft-7',
    override({ jsonSchema }) {
      const isScalar = ['number', 'integer', 'boolean'].includes(String(jsonSchema.type));
      if (!isScalar && !jsonSchema.pattern && !jsonSchema.enum && !jsonSchema.format) return;
      const { description, default: fallback, ...literal } = jsonSchema;
      for (const key of Object.keys(literal)) delete jsonSchema[key];
      jsonSchema.anyOf = [literal, VARIABLE];
    },
  });
}
