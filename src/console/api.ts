/** Sent to the window when the server no longer accepts the session. */
export const SIGNED_OUT = 'signedout';
/** Sent to the window when the server has accepted a change. */
export const WRITTEN = 'written';

const PATIENCE_MS = 60_000;
const PREFETCH_MS = 5 * 60_000;
/** The labels of the fields that the server's errors can name. */
const LABELS: Record<string, string> = {
  from: 'From',
  to: 'To',
  exclude: 'Leave out',
  expect: 'Expectations',
  id: 'Case name',
  by: 'Your name',
  reason: 'Reason',
};
const prefetched = new Map<string, { answer: Promise<unknown>; at: number }>();

/** The address is relative, so that the console works under a proxy's prefix. */
async function call<T>(path: string, init: RequestInit): Promise<T> {
  const response = await fetch(`api/${path}`, init).catch(() => {
    throw new Error('The monitor does not answer. Is `serve` running?');
  });
  if (response.ok) return response.json();
  if (response.status === 401 && path !== 'session') dispatchEvent(new Event(SIGNED_OUT));
  const { error, field }: { error?: string; field?: string } = await response.json().catch(() => ({}));
  if (!error) throw new Error(`The server answered with status ${response.status}.`);
  throw new Error(field ? `${LABELS[field] ?? field}: ${error}` : error);
}

export function get<T>(path: string, patience = PATIENCE_MS): Promise<T> {
  const early = prefetched.get(path);
  prefetched.delete(path);
  if (early && Date.now() - early.at < PREFETCH_MS) return early.answer as Promise<T>;
  return call(path, { signal: AbortSignal.timeout(patience) });
}

/** Asks now for what the next `get` of this path will want. */
export function prefetch(path: string): void {
  const answer = get(path);
  prefetched.set(path, { answer, at: Date.now() });
  answer.catch(() => prefetched.delete(path));
}

export async function send<T>(path: string, body: object, method = 'POST'): Promise<T> {
  const headers = { 'content-type': 'application/json' };
  const answer = await call<T>(path, { method, headers, body: JSON.stringify(body) });
  dispatchEvent(new Event(WRITTEN));
  return answer;
}
