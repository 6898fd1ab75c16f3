import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { Role } from '../../config/schema.ts';
import { UsageError } from '../../domain/errors.ts';
import { parseIfJson } from '../../domain/json.ts';

const MAX_BODY = 256 * 1024;

export function needs(role: Role): { config: { role: Role }; bodyLimit: number } {
  return { config: { role }, bodyLimit: MAX_BODY };
}

/** A query parameter that may be repeated. */
export const repeatable = z.preprocess((value) => [value ?? []].flat(), z.array(z.string()));

function checked<T>(schema: z.ZodType<T>, value: unknown): T {
  const { data, error } = schema.safeParse(value);
  if (error)
    throw new UsageError(
      error.issues.map(({ path, message }) => `${path.join('.') || 'the request'}: ${message}`).join('\n'),
    );
  return data;
}

export function queryOf<T>(request: FastifyRequest, schema: z.ZodType<T>): T {
  return checked(schema, request.query);
}

export function jsonOf<T>(request: FastifyRequest, schema: z.ZodType<T>): T {
  return checked(schema, parseIfJson(String(request.body ?? '') || '{}'));
}

export function idOf(request: FastifyRequest): string {
  return checked(z.object({ id: z.string() }), request.params).id;
}

export const attributed = z.object({ by: z.string().max(200).default(''), reason: z.string().max(2000).default('') });

/** With tokens, the name in the audit log is the token's, whatever the request says. */
export function attributionOf(
  request: FastifyRequest,
  { by, reason }: z.output<typeof attributed>,
): { by: string; reason: string } {
  const name = request.token?.name ?? by.trim();
  if (name === '') throw new UsageError('say who is doing this.', 'by');
  return { by: name, reason };
}
