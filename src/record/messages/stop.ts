import type { Step } from './step.ts';
import { failedCall } from './unreadable.ts';

const ORDINARY_STOP = /^(stop|end_turn|stop_sequence|complete|finish|tool[-_](calls?|use)|function_call)$/i;
const FAILED_STOP = /^(error|malformed_.*)$/i;

export function isSilent(answer: readonly Step[]): boolean {
  return !answer.some((step) => step.kind === 'call' || (step.kind === 'assistant' && step.text !== ''));
}

/** Refuses the answer of a model call that failed, or that was blocked or cut off before it said anything. */
export function checkStop(reason: unknown, answer: readonly Step[]): void {
  const stop = typeof reason === 'string' ? reason : '';
  if (FAILED_STOP.test(stop) || (stop !== '' && !ORDINARY_STOP.test(stop) && isSilent(answer))) failedCall(stop);
}
