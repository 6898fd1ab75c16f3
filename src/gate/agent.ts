import pLimit from 'p-limit';
import { isObject, structureOf, valueAt } from '../domain/json.ts';
import { SECOND } from '../domain/time.ts';
import { utf8 } from '../files/text.ts';
import type { GoldenCase } from '../golden/case.ts';
import type { Toolkit } from '../pipeline/toolkit.ts';
import { quoteLongIntegers } from '../record/structure.ts';
import { type Answer, answerOf, answerReader, type Candidate } from './answers.ts';

export interface AgentSettings {
  headers: Headers;
  concurrency: number;
  /** Milliseconds for one request, to the end of its body. */
  timeout: number;
}

/** A request is never retried: the agent may have acted on it, and a second try would hide a flaky release. */
export function agentCandidate(name: string, url: URL, toolkit: Toolkit, settings: AgentSettings): Candidate {
  const { config } = toolkit;
  const reader = answerReader(toolkit, ['request_id', 'timestamp']);
  const limit = pLimit(settings.concurrency);

  async function answerIn(response: Response, request_id: string): Promise<Answer> {
    if (!response.ok) {
      await response.body?.cancel();
      const remedy = response.status < 400 ? 'Redirects are not followed: give the final URL' : 'See its log';
      return { error: `the agent answered HTTP ${response.status}. ${remedy}` };
    }
    const chunks: Uint8Array[] = [];
    let room = config.limits.record;
    for await (const chunk of response.body ?? []) {
      room -= chunk.length;
      if (room < 0)
        return { error: `the reply is over ${config.limits.record} bytes. Shorten it, or raise limits.record` };
      chunks.push(chunk);
    }
    const text = utf8(Buffer.concat(chunks));
    if (text === undefined) return { error: 'the reply is not UTF-8. Send JSON in UTF-8' };
    const record = structureOf(quoteLongIntegers(text.trim()));
    if (!isObject(record)) return { error: 'the reply is not a JSON object. Send {"output": …}' };
    return answerOf(reader.read({ place: 'reply', value: { ...record, request_id } }, Date.now()));
  }

  async function ask({ id, query, history, tool_results, slice }: GoldenCase, stop: AbortSignal): Promise<Answer> {
    const body = JSON.stringify({ id, query, history, tool_results, slice });
    const deadline = AbortSignal.timeout(settings.timeout);
    const signal = AbortSignal.any([stop, deadline]);
    try {
      const response = await fetch(url, {
        method: 'POST',
        headers: settings.headers,
        body,
        redirect: 'manual',
        signal,
      });
      return await answerIn(response, id);
    } catch (error) {
      stop.throwIfAborted();
      if (deadline.aborted)
        return { error: `no answer in ${settings.timeout / SECOND} s. Raise --timeout, or lower --concurrency` };
      const code = valueAt(error, ['cause', 'code']) ?? 'no connection';
      return { error: `no answer from ${url.host} (${code}). Check --agent, and that it is running` };
    }
  }

  return {
    name,
    invalid: [],
    warnings: [],
    answersTo: (golden, repeats, signal) =>
      Promise.all(Array.from({ length: repeats }, () => limit(ask, golden, signal))),
  };
}
