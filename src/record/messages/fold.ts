import type { ToolCall, Turn } from '../../domain/interaction.ts';
import { textOf } from '../../domain/json.ts';
import type { Step } from './step.ts';

export interface FoldedMessages {
  system: string;
  /** The turns in which the agent said or did something. */
  turns: Turn[];
  /** What the user said after the last of them. */
  unanswered?: string;
}

export function foldSteps(steps: readonly Step[]): FoldedMessages {
  const transcript: FoldedMessages = { system: '', turns: [] };
  let waiting = new WaitingCalls();
  const agentTurn = (): Turn => {
    const last = transcript.turns.at(-1);
    if (last && transcript.unanswered === undefined) return last;
    const turn: Turn = { input: transcript.unanswered ?? '', tool_calls: [], output: '' };
    transcript.turns.push(turn);
    transcript.unanswered = undefined;
    return turn;
  };

  for (const step of steps) {
    if (step.kind === 'call') {
      const turn = agentTurn();
      if (turn.output !== '') step.call.said = textOf(turn.output);
      turn.output = '';
      // A call left unanswered in an earlier turn must not take the result of a new one with the same id.
      if (turn.tool_calls.length === 0) waiting = new WaitingCalls();
      turn.tool_calls.push(step.call);
      waiting.add(step.id, step.call);
    } else if (step.kind === 'result') {
      let call = waiting.take(step);
      if (!call) {
        // A trimmed history may keep a result without its call. It is still evidence.
        call = { name: typeof step.name === 'string' && step.name ? step.name : 'unknown', arguments: {} };
        agentTurn().tool_calls.push(call);
      }
      call.result = step.result;
      if (step.error) call.error = step.error;
    } else if (step.kind === 'assistant') {
      const turn = agentTurn();
      turn.output = step.continues ? textOf(turn.output) + step.text : joinTexts(textOf(turn.output), step.text);
    } else if (step.kind === 'user') transcript.unanswered = joinTexts(transcript.unanswered ?? '', step.text);
    else transcript.system = joinTexts(transcript.system, step.text);
  }
  return transcript;
}

export function joinTexts(first: string, second: string): string {
  return first !== '' && second !== '' ? `${first}\n\n${second}` : first + second;
}

interface Queue {
  calls: ToolCall[];
  next: number;
}

/** Pairs results with calls: by id, which some models reuse, and by name or order where a side has no id. */
class WaitingCalls {
  readonly #queues = new Map<string, Queue>();
  readonly #answered = new Set<ToolCall>();

  add(id: unknown, call: ToolCall): void {
    for (const key of [id ? `id ${id}` : 'no id', `name ${call.name}`, 'any']) {
      const queue = this.#queues.get(key) ?? { calls: [], next: 0 };
      queue.calls.push(call);
      this.#queues.set(key, queue);
    }
  }

  take({ id, name }: Step & { kind: 'result' }): ToolCall | undefined {
    for (const key of id ? [`id ${id}`, 'no id'] : [name ? `name ${name}` : 'any']) {
      const queue = this.#queues.get(key);
      while (queue && queue.next < queue.calls.length) {
        const call = queue.calls[queue.next++];
        if (!call || this.#answered.has(call)) continue;
        this.#answered.add(call);
        return call;
      }
    }
    return undefined;
  }
}
