import { isObject, valueAt } from '../domain/json.ts';

/** Why a call gave no answer. `error` continues a sentence that begins with the judge's name. */
export interface Problem {
  error: string;
  /** The server, not the request, was at fault, so the same request may work later. */
  transient: boolean;
}

export const permanent = (error: string): Problem => ({ error, transient: false });
export const transient = (error: string): Problem => ({ error, transient: true });

export const OVERFLOW = permanent(
  "has too small a context for this transcript. Lower judge.max_transcript, or raise the server's context size.",
);

const BILLING = /insufficient_quota|credit.balance|spend_limit|usage_limit_exceeded/;
const TOO_LONG = /context.(length|size|window)|prompt is too long|maximum number of tokens/i;
const MAX_DETAIL = 300;

/** The error in a response's body. Gemini wraps it in a list, and OpenRouter may put it in a choice. */
export function errorIn(body: unknown): unknown {
  return valueAt(body, ['error']) ?? valueAt(body, ['0', 'error']) ?? valueAt(body, ['choices', '0', 'error']);
}

/** Sorts a rejected request by what its owner should do about it. */
export function problemOf(httpStatus: number, body: unknown, secrets: readonly string[]): Problem {
  const error = errorIn(body) ?? body;
  const { code, message, param } = isObject(error) ? error : { code: undefined, message: error, param: undefined };
  // A gateway that has already sent 200 gives the real status in the body.
  const status = httpStatus >= 300 ? httpStatus : typeof code === 'number' && code >= 400 ? code : 502;
  const words = [code, message, valueAt(error, ['type']), valueAt(error, ['details', 'error_code'])]
    .filter((word) => typeof word === 'string')
    .join(' ');
  const redacted = (text: string): string =>
    secrets.reduce((rest, secret) => rest.replaceAll(secret, '[hidden]'), text).slice(0, MAX_DETAIL);
  const said = `HTTP ${status}${typeof message === 'string' ? `: ${redacted(message)}` : ''}`;

  if (status < 400)
    return permanent(`redirects (HTTP ${status}), which is never followed. Set base_url to the target.`);
  if (status === 402 || BILLING.test(words)) {
    return permanent(`is out of credit or over its spending limit (HTTP ${status}). Check the account's billing.`);
  }
  // The server's words are left out, since they often hold a part of the key.
  if (status === 401 || status === 403) {
    return permanent(`denied access (HTTP ${status}). Check api_key, and that it may use this model.`);
  }
  if (status === 429) return transient(`is limiting the rate (${said}). Lower its concurrency or the sample rate.`);
  if (status === 413 || TOO_LONG.test(words)) return OVERFLOW;
  if (status === 408 || status === 409 || status >= 500) return transient(`failed (${said}). Check its server.`);
  if (status === 404 || status === 405) return permanent(`was not found (${said}). Check base_url and model.`);
  if (code === 'content_filter') return permanent("filtered the prompt. Relax the deployment's content filter.");
  const setting = typeof param === 'string' ? `parameters.${redacted(param)}` : 'model, provider and parameters';
  return permanent(`rejected the request (${said}). Check ${setting}.`);
}
