import pLimit from 'p-limit';
import type { GoldenCase } from '../domain/golden-case.ts';
import { isObject, parseIfJson } from '../domain/json.ts';
import { post } from '../domain/post.ts';
import { utf8 } from '../domain/text.ts';
import { SECOND } from '../domain/time.ts';
import type { Toolkit } from '../monitor/toolkit.ts';
import { quoteLongIntegers } from '../record/structure.ts';
import { type Answer, answerOf, answerReader, type Release } from './answers.ts';

export interface AgentSettings {
  headers: Headers;
  concurrency: number;
  /** Milliseconds for one request, to the end of its body. */
  timeout: number;
}

/** A request is never retried: the agent may have acted on it, and a second try would hide a flaky release. */
export function agentRelease(name: string, url: URL, toolkit: Toolkit, settings: AgentSettings): Release {
  const maxBytes = toolkit.config.limits.record;
  const reader = answerReader(toolkit, ['request_id', 'timestamp']);
  const limit = pLimit(settings.concurrency);

  function answerIn(response: Response, body: Buffer | undefined, request_id: string): Answer {
    if (!response.ok) {
      const remedy = response.status < 400 ? 'Redirects are not followed: give the final URL' : 'See its log';
      return { error: `the agent answered HTTP ${response.status}. ${remedy}` };
    }
    if (!body) return { error: `the reply is over ${maxBytes} bytes. Shorten it, or raise limits.record` };
    const text = utf8(body);
    if (text === undefined) return { error: 'the reply is not UTF-8. Send JSON in UTF-8' };
    const record = parseIfJson(quoteLongIntegers(text.trim()));
    if (!isObject(record)) return { error: 'the reply is not a JSON object. Send {"output": …}' };
    return answerOf(reader.read({ place: 'reply', value: { ...record, request_id } }, Date.now()));
  }

  async function ask({ id, query, history, tool_results, slice }: GoldenCase, stop: AbortSignal): Promise<Answer> {
    const body = JSON.stringify({ id, query, history, tool_results, slice });
    const { headers, timeout } = settings;
    const posted = await post(url, { headers, body, timeout, maxBytes, signal: stop });
    if ('response' in posted) return answerIn(posted.response, posted.body, id);
    if (posted.failure === 'timeout')
      return { error: `no answer in ${timeout / SECOND} s. Raise --timeout, or lower --concurrency` };
    return { error: `no answer from ${url.host} (${posted.code}). Check --agent, and that it is running` };
  }

  return {
    name,
    invalid: [],
    warnings: [],
    answersTo: (golden, repeats, signal) =>
      Promise.all(Array.from({ length: repeats }, () => limit(ask, golden, signal))),
  };
}
