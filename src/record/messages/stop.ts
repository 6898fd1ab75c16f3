import type { Step } from './step.ts';
import { failedCall } from './unreadable.ts';

const ORDINARY_STOP = /^(stop|end_turn|stop_sequence|complete|finish|tool[-_](calls?|use)|function_call)$/i;
const FAILED_STOP = /^(error|malformed_.*)$/i;

/** Whether the last turn ends with neither words nor a call that has yet to run. */
export function isSilent(steps: readonly Step[]): boolean {
  const turn = steps.slice(steps.findLastIndex(({ kind }) => kind === 'user') + 1);
  const count = (wanted: string): number => turn.filter(({ kind }) => kind === wanted).length;
  const end = turn.slice(turn.findLastIndex(({ kind }) => kind === 'result') + 1);
  const hasSpoken = end.some((step) => step.kind === 'call' || (step.kind === 'assistant' && step.text.trim() !== ''));
  return !hasSpoken && count('call') <= count('result');
}

/** Refuses the answer of a model call that failed, or that was blocked or cut off before it said anything. */
export function checkStop(reason: unknown, answer: readonly Step[]): void {
  const stop = typeof reason === 'string' ? reason : '';
  if (FAILED_STOP.test(stop) || (stop !== '' && !ORDINARY_STOP.test(stop) && isSilent(answer))) failedCall(stop);
}
