import { isObject } from '../../domain/json.ts';

/** The error body of Anthropic's or OpenAI's API. An agent's own `{ "error": … }` answer has neither shape. */
export function isProviderError(output: unknown): boolean {
  if (!isObject(output) || !isObject(output.error)) return false;
  const { error } = output;
  const isOpenAis = Object.keys(output).length === 1 && 'param' in error && 'code' in error;
  return typeof error.type === 'string' && typeof error.message === 'string' && (output.type === 'error' || isOpenAis);
}
