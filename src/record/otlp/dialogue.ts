import type { Move } from '../../domain/trace.ts';
import { orInvalid } from '../invalid.ts';
import type { Step } from '../messages/step.ts';
import { checkStop } from '../messages/stop.ts';
import { plainJson } from '../structure.ts';
import { DAMAGE, isHidden } from './damage.ts';
import { AnswerTools, markRefusal, withoutFrameworkVoice } from './frameworks.ts';
import { isReAct, withoutLastWorking, withoutWorking } from './scratchpad.ts';
import { isCall, mergeTools, restoreCalls } from './tools.ts';
import { ancestorsOf, hasText, type SpanNode } from './tree.ts';

export interface TraceDialogue {
  moves: Move[];
  /** Whether it ends in a reply, and not in a call whose result the model has yet to see. */
  answered: boolean;
  damage?: string;
}

const isAsked = (move: Move): boolean => move.kind === 'user';
const replyIn = (moves: Move[] = []): string | undefined => {
  const last = moves.at(-1);
  return last?.kind === 'assistant' ? last.text : undefined;
};

/** The last model call has the history in its input and the answer in its output. The other spans fill its gaps. */
export function dialogueOf(calls: SpanNode[], last: SpanNode, tools: SpanNode[]): TraceDialogue {
  // With a history that the provider keeps, a call's input holds only what is new.
  const asked = Math.max(
    0,
    calls.findLastIndex(({ input }) => input?.some(isAsked)),
  );
  const used = calls.slice(asked);
  const sent = used.flatMap((call) => [...(call.input ?? []), ...(call === last ? [] : (call.output ?? []))]);
  restoreCalls(sent, calls.slice(0, asked));

  const agents = ancestorsOf(last).filter(({ role }) => role === 'agent');
  const agent = agents.at(-1);
  const answer = agent?.answer ?? (replyIn(agent?.output) || undefined);
  const answers = new AnswerTools(last.answerTools ?? [], last.output ?? [], answer);
  const read = orInvalid(() => {
    const isActing = isReAct(sent) || tools.some(({ end }) => end > last.end);
    const history = answers.inHistory(withoutWorking(withoutFrameworkVoice(sent), isActing));
    const output = answers.inOutput(withoutLastWorking(last.output ?? [], sent, answer, isActing));
    // A reply that was cut out of a longer text may be JSON, whose depth nothing has checked yet.
    for (const move of [...history, ...output]) if (move.kind === 'assistant') plainJson(move.text);
    return { history, output };
  });
  const { history, output } = 'invalid' in read ? { history: sent, output: [] } : read;

  const turnStart = history.findLastIndex(isAsked) + 1;
  const alone = new Set(mergeTools([...history.slice(turnStart), ...output].filter(isCall), tools));
  const unlisted = [...alone].filter((tool) => !tool.output?.some((move) => answers.has(move)));
  // Such as the calls of an agent that then handed over, which the next one is not shown.
  const firstListed = tools.find((tool) => !alone.has(tool))?.start ?? 0;
  const { early = [], late = [] } = Object.groupBy(unlisted, ({ end }) => (end <= firstListed ? 'early' : 'late'));
  const callsOf = (spans: SpanNode[]): Move[] => spans.flatMap((tool) => tool.output ?? []);
  // The model never sees the results of its last calls. Where a call had no span either, the agent's has its result.
  const unseen = new Set(output.filter(isCall).map(({ id, call }) => call.result === undefined && id));
  const results = agent?.output?.filter((move) => move.kind === 'result' && move.id && unseen.has(move.id)) ?? [];
  const moves = [
    ...history.toSpliced(turnStart, 0, ...callsOf(early)),
    ...callsOf(late),
    ...output,
    ...results.map(markRefusal),
  ];
  // A record must have a reply, and one with no answer should still show its question.
  if (output.length === 0) moves.push({ kind: 'assistant', text: '' });
  unwrapQuestion(moves, last);

  const answered = replyIn(output) !== undefined;
  // The agent's own span may tell of a reply whose model call never reached us.
  const said = new Set(output.map((move) => 'text' in move && move.text.trim()));
  const replies = agents.map((above) => replyIn(above.output)?.trim());
  const isLost = !answered && replies.some((reply) => reply && !said.has(reply));
  const damage =
    used.find((node) => node.damage)?.damage ??
    badStop(last, sent) ??
    missingText(calls, last, sent) ??
    ('invalid' in read ? read.error : undefined) ??
    unlisted.find((node) => node.damage)?.damage;
  return { moves, answered, damage: damage ?? (isLost ? DAMAGE.lostCall : undefined) };
}

/** With no text captured, every call looks silent, whatever stopped it. */
function badStop({ stop, output = [] }: SpanNode, history: Move[]): string | undefined {
  return history.some(hasText) ? orInvalid(() => void checkStop(stop, output as Step[]))?.error : undefined;
}

/** Content capture is blamed only when nothing speaks against it. */
function missingText(calls: SpanNode[], last: SpanNode, history: Move[]): string | undefined {
  const { output = [], unread } = last;
  if ([history.findLast(isAsked), ...output].some((move) => move && 'text' in move && isHidden(move.text)))
    return DAMAGE.hidden;
  if (history.some(hasText) && output.length > 0) return undefined;
  if (unread) return DAMAGE.unread(unread);
  const isCaptured = calls.some(({ input = [], output = [] }) => input.some(hasText) || output.some(hasText));
  return isCaptured ? DAMAGE.lacks(output.length === 0 ? 'output' : 'input') : DAMAGE.noContent;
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
