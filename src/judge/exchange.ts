import { setMaxListeners } from 'node:events';
import { structureOf, valueAt } from '../domain/json.ts';
import { type Clock, SECOND } from '../domain/time.ts';
import { errorIn, type Problem, passing, permanent, problemOf } from './problem.ts';
import { PROVIDERS, type Reply, type StructuredRequest } from './providers.ts';
import type { EndpointSettings } from './settings.ts';

export type Exchange = { reply: Reply } | { problem: Problem; retryAfter?: number; timedOut?: boolean };

export interface Network {
  fetch: typeof fetch;
  clock: Clock;
}

const MAX_RESPONSE_BYTES = 1024 * 1024;

/** One request and its response, within the deadline. It rejects only when `signal` aborts. */
export async function exchange(
  settings: EndpointSettings,
  request: StructuredRequest,
  { fetch, clock }: Network,
  signal?: AbortSignal,
): Promise<Exchange> {
  const provider = PROVIDERS[settings.provider];
  const url = new URL(settings.base_url);
  url.pathname = provider.path(url.pathname.replace(/\/+$/, ''));
  const fields = Object.entries({ model: settings.model, ...provider.body(request), ...settings.parameters });
  const body = JSON.stringify(Object.fromEntries(fields.filter(([, value]) => value !== null)));

  // Not AbortSignal.any: on Node 20 a long-lived signal keeps a trace of every signal derived from it.
  const call = new AbortController();
  const abort = (): void => call.abort();
  const deadline = setTimeout(abort, settings.timeout);
  if (signal) setMaxListeners(0, signal);
  signal?.addEventListener('abort', abort);
  try {
    const headers = headersOf(settings);
    const response = await fetch(url, { method: 'POST', headers, body, redirect: 'manual', signal: call.signal });
    return await read(response, settings, clock);
  } catch (error) {
    signal?.throwIfAborted();
    if (call.signal.aborted) {
      const late = `did not answer in ${settings.timeout / SECOND} s. Raise its timeout, or lower its concurrency.`;
      return { problem: passing(late), timedOut: true };
    }
    const code = valueAt(error, ['cause', 'code']) ?? 'no connection';
    return { problem: passing(`cannot be reached at ${url.host} (${code}). Check base_url, and that it is running.`) };
  } finally {
    clearTimeout(deadline);
    signal?.removeEventListener('abort', abort);
  }
}

function headersOf({ provider, api_key, headers: own }: EndpointSettings): Headers {
  const headers = new Headers({ 'content-type': 'application/json', ...PROVIDERS[provider].headers });
  if (api_key) headers.set('authorization', `Bearer ${api_key}`);
  for (const [name, value] of Object.entries(own)) headers.set(name, value);
  return headers;
}

async function read(response: Response, settings: EndpointSettings, clock: Clock): Promise<Exchange> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of response.body ?? []) {
    bytes += chunk.length;
    if (bytes > MAX_RESPONSE_BYTES) {
      return { problem: permanent('sent more than 1 MB. Check base_url, or set a token limit in its parameters.') };
    }
    chunks.push(chunk);
  }
  const parsed = structureOf(Buffer.concat(chunks).toString());
  const body = typeof parsed === 'string' ? undefined : parsed;
  if (!response.ok || errorIn(body)) {
    const problem = problemOf(response.status, body, secretsOf(settings));
    return { problem, retryAfter: retryAfter(response.headers, clock) };
  }
  const reply = PROVIDERS[settings.provider].reply.safeParse(body);
  if (reply.success) return { reply: reply.data };
  return { problem: permanent(`did not answer as the ${settings.provider} API does. Check base_url and provider.`) };
}

/** Wherever a key may have been put. A header's last word is the key without its scheme, as in `Api-Key abc`. */
function secretsOf({ api_key = '', headers, base_url }: EndpointSettings): string[] {
  return [api_key, ...Object.values(headers), ...new URL(base_url).searchParams.values()]
    .map((value) => value.slice(value.lastIndexOf(' ') + 1))
    .filter((secret) => secret !== '');
}

function retryAfter(headers: Headers, clock: Clock): number | undefined {
  const after = headers.get('retry-after') ?? '';
  const readings = [Number(headers.get('retry-after-ms')), Number(after) * SECOND, Date.parse(after) - clock()];
  return readings.find((delay) => delay > 0);
}
