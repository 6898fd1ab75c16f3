import type { Move } from '../../domain/trace.ts';
import { DAMAGE } from './damage.ts';
import { ancestorsOf, type SpanNode } from './tree.ts';

type Call = Move & { kind: 'call' };

export interface TraceDialogue {
  moves: Move[];
  /** Whether it ends in a reply, and not in a call whose result the model has yet to see. */
  answered: boolean;
  damage?: string;
}

const isCall = (move: Move): move is Call => move.kind === 'call';
const isAsked = (move: Move): boolean => move.kind === 'user';
const hasText = (move: Move): boolean =>
  'text' in move ? move.text !== '' : move.kind === 'result' && move.result !== '';
const isReply = (moves: Move[] = []): boolean => moves.length > 0 && !moves.some(isCall);

/** The last model call has the history in its input and the answer in its output. The other spans fill its gaps. */
export function dialogueOf(calls: SpanNode[], last: SpanNode, tools: SpanNode[]): TraceDialogue {
  // With a history that the provider keeps, a call's input holds only what is new.
  const asked = calls.findLastIndex(({ input }) => input?.some(isAsked));
  const used = calls.slice(Math.max(0, asked));
  const history = used.flatMap((call) => [...(call.input ?? []), ...(call === last ? [] : (call.output ?? []))]);
  restoreCalls(history, calls.slice(0, Math.max(0, asked)));
  const output = last.output ?? [];
  const unlisted = mergeTools([...history.slice(history.findLastIndex(isAsked) + 1), ...output].filter(isCall), tools);
  const movesOf = (nodes: SpanNode[]): Move[] => nodes.flatMap((tool) => tool.output ?? []);
  const moves = [...history, ...movesOf(unlisted), ...output];
  // A record must have a reply, and one with no answer should still show its question.
  if (output.length === 0) moves.push({ kind: 'assistant', text: '' });
  unwrapQuestion(moves, last);

  const isBlank = !history.some(hasText) || output.length === 0;
  // The agent's own span may tell of a reply whose model call never reached us.
  const isLost = !isReply(output) && ancestorsOf(last).some((above) => above.role === 'agent' && isReply(above.output));
  const damage = [...used, ...unlisted].find((node) => node.damage)?.damage;
  return {
    moves,
    answered: isReply(output),
    damage: damage ?? (isBlank ? DAMAGE.noContent : isLost ? DAMAGE.lostCall : undefined),
  };
}

/** Some instrumentations leave the calls out of a history, and keep their results. The earlier outputs have them. */
function restoreCalls(history: Move[], earlier: SpanNode[]): void {
  const turn = history.slice(history.findLastIndex(isAsked) + 1);
  const result = turn.find(({ kind }) => kind === 'result');
  if (!result || turn.some(isCall)) return;
  const made = earlier.flatMap(({ output }) => output?.filter(isCall) ?? []);
  const results = turn.filter((move) => move.kind === 'result');
  const named = results.every(({ id }) => id) ? made : made.map((call) => ({ ...call, id: undefined }));
  history.splice(history.indexOf(result), 0, ...named.slice(-results.length));
}

/** Gives each call what its tool's span knows, and returns the spans of tools that the messages do not mention. */
function mergeTools(listed: Call[], tools: SpanNode[]): SpanNode[] {
  const unmatched = new Set(listed);
  return tools.filter((tool) => {
    const ran = tool.output?.find(isCall);
    if (!ran) return true;
    const isSame = ({ id, call }: Call): boolean => (id && ran.id ? id === ran.id : call.name === ran.call.name);
    const match = listed.find((call) => unmatched.has(call) && isSame(call));
    if (!match) return true;
    unmatched.delete(match);
    match.call.result ??= ran.call.result;
    match.call.error ??= ran.call.error;
    return false;
  });
}

/** Where a template wrapped the user's words, those are the question, and the prompt stays as an instruction. */
function unwrapQuestion(moves: Move[], last: SpanNode): void {
  const at = moves.findLastIndex(isAsked);
  const prompt = moves[at];
  if (!prompt || !('text' in prompt)) return;
  const question = ancestorsOf(last).find(({ question }) => question && prompt.text.includes(question))?.question;
  if (question && question !== prompt.text)
    moves.splice(at, 1, { kind: 'system', text: prompt.text }, { kind: 'user', text: question });
}
