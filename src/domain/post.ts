import { valueAt } from './json.ts';

export interface Post {
  headers: Headers;
  body: string;
  /** Milliseconds, to the end of the response's body. */
  timeout: number;
  maxBytes: number;
  signal?: AbortSignal;
  fetch?: typeof fetch;
}

export type Posted =
  /** `body` is absent if it was over `maxBytes`. */
  { response: Response; body?: Buffer } | { failure: 'timeout' } | { failure: 'unreachable'; code: string };

/** One request, which follows no redirect, since its headers may hold a key. It rejects only when `signal` aborts. */
export async function post(url: URL, request: Post): Promise<Posted> {
  const { headers, body, timeout, maxBytes, signal, fetch = globalThis.fetch } = request;
  signal?.throwIfAborted();
  const deadline = AbortSignal.timeout(timeout);
  const call = signal ? AbortSignal.any([signal, deadline]) : deadline;
  try {
    const response = await fetch(url, { method: 'POST', headers, body, redirect: 'manual', signal: call });
    const chunks: Uint8Array[] = [];
    let room = maxBytes;
    for await (const chunk of response.body ?? []) {
      room -= chunk.length;
      if (room < 0) return { response };
      chunks.push(chunk);
    }
    return { response, body: Buffer.concat(chunks) };
  } catch (error) {
    signal?.throwIfAborted();
    if (deadline.aborted) return { failure: 'timeout' };
    return { failure: 'unreachable', code: String(valueAt(error, ['cause', 'code']) ?? 'no connection') };
  }
}
