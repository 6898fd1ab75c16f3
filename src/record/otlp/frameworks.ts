import { canonical, isObject, parseIfJson, textOf } from '../../domain/json.ts';
import type { Move } from '../../domain/trace.ts';
import type { Call } from './tools.ts';

// What frameworks put into a model's messages, which neither the user nor the agent said.

/** The tools through which Pydantic AI, smolagents and ADK have the model give its answer. */
const ANSWER_TOOL = /^(?:final_result(?:_\w+)?|final_answer|set_model_response)$/;
/** How Pydantic AI ends a complaint about a call or about an answer. */
const RETRY = '\n\nFix the errors and try again.';
/** A call that the AI SDK or Strands refuses has no span, and nothing but its text says that it failed. */
const REFUSED = /^(?:AI_\w+Error: |Unknown tool(?: name)?: )/;
/** How ADK shows one agent what another did. */
const RELAYED = /^For context:(?:\s*\[[^\]\n]+\] | below is a transcript of what another agent did)/;

const isRetry = (move: Move | undefined): boolean => move?.kind === 'user' && move.text.endsWith(RETRY);
const isRelayed = (move: Move): boolean => move.kind === 'user' && RELAYED.test(move.text);

export function markRefusal(move: Move): Move {
  const text = move.kind === 'result' && !move.error ? move.result : undefined;
  return typeof text === 'string' && (REFUSED.test(text) || text.endsWith(RETRY))
    ? ({ ...move, error: true } as Move)
    : move;
}

/** A history in which the user's messages are the user's. */
export function withoutFrameworkVoice(history: Move[]): Move[] {
  const asked = history.findLastIndex((move) => move.kind === 'user' && !isRetry(move) && !isRelayed(move));
  return history.flatMap((move, at): Move[] => {
    // An answer that was sent back to the model never reached the user.
    if (isRetry(move) || (move.kind === 'assistant' && isRetry(history[at + 1]))) return [];
    if (move.kind !== 'user' || !isRelayed(move)) return [markRefusal(move)];
    if (at > asked) return [{ kind: 'system', text: move.text }];
    const said = move.text.split(/\] said:\s*/)[1] ?? '';
    return [{ kind: 'assistant', text: said.replace(/<<<\w+>>>/g, '').trim() }];
  });
}

/** Tells the calls that are really the agent's answer. */
export class AnswerTools {
  readonly #names: Set<string>;

  /** `answer` is what the agent's own span says that it answered. A call with just those arguments gave it. */
  constructor(
    private readonly declared: readonly string[],
    output: Move[],
    private readonly answer: string | undefined,
  ) {
    const value = parseIfJson(answer);
    const given = isObject(value) && Object.keys(value).length > 0 ? canonical(value) : undefined;
    const giving = output.filter((move) => given && move.kind === 'call' && canonical(move.call.arguments) === given);
    this.#names = new Set([...declared, ...giving.map((move) => (move as Call).call.name)]);
  }

  has(move: Move): move is Call {
    return move.kind === 'call' && (this.#names.has(move.call.name) || ANSWER_TOOL.test(move.call.name));
  }

  inOutput(output: Move[]): Move[] {
    const call = output.find((move) => this.has(move));
    if (!call) return output;
    // Text beside such a call is not shown to the user.
    const others = output.filter((move) => !this.has(move) && move.kind !== 'assistant');
    // In Pydantic AI, which declares its tools, a function may turn the arguments into the answer.
    const made = this.declared.includes(call.call.name) ? this.answer : undefined;
    return [...others, { kind: 'assistant', text: made ?? replyOf(call) }];
  }

  /** Only the last attempt of an earlier turn was its answer. Any other was sent back, and stays a call. */
  inHistory(history: Move[]): Move[] {
    if (!history.some((move) => this.has(move))) return history;
    const moves: Move[] = [];
    let turn: Move[] = [];
    for (const move of history) {
      if (move.kind !== 'user') {
        turn.push(move);
        continue;
      }
      const call = turn.findLast(({ kind }) => kind === 'call' || kind === 'assistant');
      if (call && this.has(call)) {
        const receipt = turn.findLast((other) => other.kind === 'result' && other.id === call.id);
        turn = turn.filter((other) => other !== call && other !== receipt);
        turn.push({ kind: 'assistant', text: replyOf(call) });
      }
      for (const each of [...turn.splice(0), move]) moves.push(each);
    }
    return moves.concat(turn);
  }
}

/** An answer that is no object is wrapped in one, since arguments must be. */
function replyOf({ call }: Call): string {
  const [only, ...others] = isObject(call.arguments) ? Object.entries(call.arguments) : [];
  const wrapper = call.name === 'final_answer' ? 'answer' : 'response';
  return textOf(only?.[0] === wrapper && others.length === 0 ? only[1] : call.arguments);
}
