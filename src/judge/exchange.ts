import { parseIfJson } from '../domain/json.ts';
import { post } from '../domain/post.ts';
import { type Clock, SECOND } from '../domain/time.ts';
import { errorIn, type Problem, permanent, problemOf, transient } from './problem.ts';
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

  const limits = { timeout: settings.timeout, maxBytes: MAX_RESPONSE_BYTES };
  const posted = await post(url, { headers: headersOf(settings), body, ...limits, signal, fetch });
  if ('response' in posted) return read(posted.response, posted.body, settings, clock);
  if (posted.failure === 'timeout') {
    const late = `did not answer in ${settings.timeout / SECOND} s. Raise its timeout, or lower its concurrency.`;
    return { problem: transient(late), timedOut: true };
  }
  return {
    problem: transient(`cannot be reached at ${url.host} (${posted.code}). Check base_url, and that it is running.`),
  };
}

function headersOf({ provider, api_key, headers: own }: EndpointSettings): Headers {
  const headers = new Headers({ 'content-type': 'application/json', ...PROVIDERS[provider].headers });
  if (api_key) headers.set('authorization', `Bearer ${api_key}`);
  for (const [name, value] of Object.entries(own)) headers.set(name, value);
  return headers;
}

function read(response: Response, bytes: Buffer | undefined, settings: EndpointSettings, clock: Clock): Exchange {
  if (!bytes)
    return { problem: permanent('sent more than 1 MB. Check base_url, or set a token limit in its parameters.') };
  const parsed = parseIfJson(bytes.toString());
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
