import { z } from 'zod';
import { didYouMean } from '../domain/spelling.ts';
import { formatReader } from './time.ts';

/** Fields that hold named values, each of which can be mapped on its own, as in `slices.intent`. */
export const GROUPS = ['slices', 'versions', 'metrics'] as const;

export const FIELDS = [
  ...(['request_id', 'timestamp', 'conversation_id', 'trace_id', 'subject_id', 'turn'] as const),
  ...(['input', 'output', 'tool_calls', 'messages', 'system', 'earlier_turns', 'context', 'reference'] as const),
  ...GROUPS,
];
export type Field = (typeof FIELDS)[number];

/** Splits `slices.intent` into its group and its key. */
export function groupMember(name: string): [group: (typeof GROUPS)[number], key: string] | undefined {
  const group = GROUPS.find((candidate) => name.startsWith(`${candidate}.`));
  const key = group && name.slice(group.length + 1);
  return group && key && key !== '__proto__' ? [group, key] : undefined;
}

function hint(name: string): string {
  const key = name.split('.').slice(1).join('.');
  const known = key === '' ? FIELDS : GROUPS.map((group) => `${group}.${key}`);
  return (
    didYouMean(name, known) ?? `Our name goes on the left and your path on the right. Ours are ${FIELDS.join(', ')}.`
  );
}

const source = z
  .string({ error: "expected a path such as reply.text, or a template in quotes such as '{model}:{id}'" })
  .regex(/^(?:[^{}]|\{[^{}]+\})+$/, "expected a path such as reply.text, or a template such as '{model}:{id}'");

const fields = z.record(z.string(), source).superRefine((mapping, context) => {
  for (const name of Object.keys(mapping)) {
    if (FIELDS.some((field) => field === name) || groupMember(name)) continue;
    const message = `a record has no field "${name}". ${hint(name)}`;
    context.addIssue({ code: 'custom', path: [name], message });
  }
});

export const recordSettings = {
  fields: fields
    .default({})
    .describe("Where your records keep each field: a path, or a template such as '{model}:{id}'"),
  timestamp_format: z
    .string()
    .refine(
      (format) => formatReader(format) !== undefined,
      "expected a format with a year, a month and a day, such as 'MM/dd/yyyy HH:mm:ss' (MM is the month, mm the minute; hh needs a, for AM or PM)",
    )
    .optional()
    .describe('How timestamps are spelt, where they are neither ISO 8601 nor epoch numbers'),
  decimal_separator: z
    .enum(['.', ','])
    .optional()
    .describe('Settles metrics written as text, such as 1,234, that could be read in two ways'),
};

export type RecordSettings = Partial<z.output<z.ZodObject<typeof recordSettings>>>;
