import pLimit from 'p-limit';
import { Breaker } from '../domain/breaker.ts';
import { MINUTE, SECOND } from '../domain/time.ts';
import { answerOf, type JudgeAnswer } from './answer.ts';
import { exchange, type Network } from './exchange.ts';
import type { Problem } from './problem.ts';
import type { Reply, StructuredRequest } from './providers.ts';
import type { EndpointSettings } from './settings.ts';

/** One request that was sent. A retry is a call of its own. */
export interface JudgeCall {
  /** As configured. */
  model: string;
  reportedModel?: string;
  inputTokens: number;
  outputTokens: number;
  /** 0 when no prices are configured. */
  cost: number;
  outcome: 'ok' | 'error';
}

export type Completion = JudgeAnswer & { calls: JudgeCall[] };
export type Complete = (request: StructuredRequest, signal?: AbortSignal) => Promise<Completion>;
export type Sleep = (milliseconds: number, signal?: AbortSignal) => Promise<void>;

const FIRST_WAIT = SECOND / 2;
const LONGEST_WAIT = MINUTE;

/** Structured calls to one model: a few at a time, retried while that may help, and refused while it is down. */
export function createClient(settings: EndpointSettings, network: Network, sleep: Sleep): Complete {
  const limit = pLimit(settings.concurrency);
  const breaker = new Breaker<Problem>(network.clock);

  async function persist(request: StructuredRequest, calls: JudgeCall[], signal?: AbortSignal): Promise<JudgeAnswer> {
    for (let retry = 0; ; retry++) {
      signal?.throwIfAborted();
      const down = breaker.problem;
      if (down) return down;

      const result = await exchange(settings, request, network, signal);
      if ('reply' in result) {
        breaker.answered();
        const answer = answerOf(result.reply, request);
        calls.push(callOf(settings, 'value' in answer ? 'ok' : 'error', result.reply));
        return answer;
      }
      calls.push(callOf(settings, 'error'));
      const { problem, retryAfter = 0, timedOut } = result;
      if (!problem.transient) return problem;

      const lastTry = retry === settings.retries;
      if (retryAfter > LONGEST_WAIT) breaker.rest(problem, retryAfter);
      else if (lastTry || timedOut) breaker.strike(problem);
      if (lastTry || breaker.problem) return problem;
      // The slot is kept during the wait: handing it on would send a struggling server more, not less.
      await sleep(Math.max(retryAfter, backOff(retry)), signal);
    }
  }

  return async (request, signal) => {
    const calls: JudgeCall[] = [];
    const answer = await limit(persist, request, calls, signal);
    if ('value' in answer) return { ...answer, calls };
    return { ...answer, error: `The judge ${settings.model} ${answer.error}`, calls };
  };
}

function backOff(retry: number): number {
  return Math.min(FIRST_WAIT * 2 ** retry, LONGEST_WAIT) * (1 - Math.random() / 4);
}

function callOf(
  { model, price_per_million: price }: EndpointSettings,
  outcome: JudgeCall['outcome'],
  reply?: Reply,
): JudgeCall {
  const { inputTokens = 0, outputTokens = 0, model: reportedModel } = reply ?? {};
  const cost = price ? (inputTokens * price.input + outputTokens * price.output) / 1e6 : 0;
  return { model, reportedModel, inputTokens, outputTokens, cost, outcome };
}
