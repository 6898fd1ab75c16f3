import { parseString } from '../../domain/json.ts';
import type { Move } from '../../domain/trace.ts';
import { orInvalid, refuse } from '../invalid.ts';
import { heldValue, losslessJson } from '../structure.ts';
import { readToolCall } from '../tool-call.ts';
import { DAMAGE } from './damage.ts';
import type { Call } from './tools.ts';

// Agents in the ReAct style think, call and answer in plain text, and are told the results as if by the user.

const WORKING = /^\s*(?:Thought|Action):/;
const ACTION = /^Action: *(\S.{0,99})\r?\nAction Input:/m;
const CODE = /^Code:|<code>/m;
const CALLING = /^Calling tools:/m;
const OBSERVATION = /^(?:Call id: \S+\s+)?(?:Observation:\s*|(?=Error:))/;
const FINAL = /^Final Answer:\s*/m;
/** A prompt that teaches the format spells out several of these. */
const TAUGHT = ['Thought:', 'Action Input:', 'Observation:', 'Final Answer:', 'final_answer'];

const callOf = (name: string, input: unknown): Call => ({
  kind: 'call',
  call: readToolCall({ name, arguments: input }),
});
const resultOf = (text: string): Move => ({ kind: 'result', result: losslessJson(text.replace(OBSERVATION, '')) });

function after(text: string, marker: RegExp): string | undefined {
  const match = marker.exec(text);
  return match ? text.slice(match.index + match[0].length).trim() : undefined;
}

/** The calls that smolagents lists after "Calling tools:". */
export function writtenCalls(text: string): (Call & { id: undefined })[] {
  const list = heldValue(after(text, CALLING));
  const read = Array.isArray(list) ? orInvalid(() => list.map(readToolCall)) : undefined;
  const name = /^Calling (?!tools:)([\w.-]+)/.exec(text)?.[1] ?? 'unknown';
  const calls = Array.isArray(read) ? read : [callOf(name, text).call];
  return calls.map((call) => ({ kind: 'call', id: undefined, call }));
}

/** What a piece of working does, without its thoughts. CrewAI appends the result to it. */
function actionsIn(text: string): Move[] {
  if (CALLING.test(text)) return writtenCalls(text);
  const name = ACTION.exec(text)?.[1];
  if (name) {
    const [input = '', ...result] = String(after(text, ACTION)).split('\nObservation:');
    return [callOf(name.trim(), input.trim()), ...(result.length > 0 ? [resultOf(result.join('').trim())] : [])];
  }
  const code = after(text, CODE);
  return code === undefined ? [] : [callOf('python_interpreter', code.replace(/<\/code>$/, '').trim())];
}

function isAnswered(text: string, next: Move | undefined): boolean {
  const told = next?.kind === 'user' ? OBSERVATION.exec(next.text)?.[0] : undefined;
  // People paste errors too, so that word counts only after what is surely working.
  return told !== undefined && (told !== '' || WORKING.test(text) || CALLING.test(text));
}

/** Whether the agent acts on what it writes. An ordinary reply may hold "Thought:" and "Code:" too, and calls nothing. */
export function isReAct(history: Move[]): boolean {
  return history.some((move, at) => {
    if (!('text' in move)) return false;
    const { kind, text } = move;
    if (kind !== 'assistant') return TAUGHT.filter((word) => text.includes(word)).length > 1;
    const next = history[at + 1];
    if (isAnswered(text, next)) return actionsIn(text).length > 0;
    return (
      WORKING.test(text) &&
      (next?.kind === 'call' || next?.kind === 'result' || actionsIn(text).at(-1)?.kind === 'result')
    );
  });
}

/** A history with its working turned into calls and results. A person's own "Observation:" follows no action. */
export function withoutWorking(history: Move[], isActing: boolean): Move[] {
  let isObserved = false;
  return history.flatMap((move, at) => {
    if (isObserved && 'text' in move) {
      isObserved = false;
      return resultOf(move.text);
    }
    if (move.kind !== 'assistant') return move;
    const next = history[at + 1];
    const isWorking = WORKING.test(move.text);
    if (isWorking && next?.kind === 'call') return [];
    const isTold = isAnswered(move.text, next);
    const actions = (isWorking && isActing) || isTold ? actionsIn(move.text) : [];
    isObserved = isTold && actions.length > 0;
    return actions.length > 0 ? actions : move;
  });
}

/** The last call's output, without its working. `answer` is what the agent's own span says that it answered. */
export function withoutLastWorking(
  output: Move[],
  history: Move[],
  answer: string | undefined,
  isActing: boolean,
): Move[] {
  const [move] = output;
  if (move?.kind !== 'assistant') return output;
  const { text } = move;
  if (output.length > 1) return WORKING.test(text) && output[1]?.kind === 'call' ? output.slice(1) : output;
  const prompt = history.at(-1);
  const isPrompted = prompt?.kind === 'user' && /\nThought: ?$/.test(prompt.text.slice(-12));
  const ends = CODE.test(text) ? after(text, /\bfinal_answer\(/) : undefined;
  // A reply about code may hold the same words, and then it is the agent's answer as it stands.
  const isEnded = ends !== undefined && answer !== undefined && answer !== text;
  if (!WORKING.test(text) && !isPrompted && !isEnded) return output;
  if (ends !== undefined) {
    const literal = parseString(ends.slice(0, ends.lastIndexOf(')')));
    return [{ kind: 'assistant', text: answer ?? literal ?? refuse('bad_field', DAMAGE.scratchpad) }];
  }
  const final = after(text, FINAL);
  if (final !== undefined) return [{ kind: 'assistant', text: final }];
  const actions = isActing || isPrompted ? actionsIn(text) : [];
  return actions.length > 0 ? actions : output;
}
