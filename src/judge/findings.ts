import type { JsonObject } from '../domain/json.ts';
import { errored, type Finding, fail, pass, skip } from '../domain/verdict.ts';
import { faultIf, idOf, LABELS, type Question } from './prompt.ts';
import { findQuote } from './quote.ts';
import type { Transcript } from './transcript.ts';

const MAX_REASON = 1000;
const CUT_NOTE = ' (The judge saw a transcript cut to judge.max_transcript; the graded replies were whole.)';

/** The model only picks a label and quotes. What that amounts to is decided here. */
export function findingsOf(answers: JsonObject, questions: Question[], transcript: Transcript): Finding[] {
  return questions.map((question, index) => {
    const field = (name: string): string => {
      const value = answers[`${idOf(index)}_${name}`];
      return typeof value === 'string' ? value.trim() : '';
    };
    const label = LABELS.find((known) => known === field('answer').toLowerCase());
    if (!label) return errored('The judge gave no answer to this question. Use a model that has structured output.');
    if (label === 'cannot_tell') {
      const remedy = transcript.cut ? 'Raise judge.max_transcript.' : 'Ask a narrower question.';
      return errored(`The judge could not tell from what it was shown. ${remedy}`);
    }
    const words = field('reason').slice(0, MAX_REASON) || `The judge answered "${label}".`;
    const reason = transcript.cut ? words + CUT_NOTE : words;
    if (label === 'not_applicable') return skip(reason);
    return label === faultIf(question) ? failure(reason, field('quote'), question.name, transcript) : pass(reason);
  });
}

function failure(reason: string, claimed: string, fault: string, { graded, replies }: Transcript): Finding {
  const quote = findQuote(claimed, graded);
  if (quote !== undefined) return fail(reason, { quote, fault });
  const isEmpty = (reply: string): boolean => reply.trim() === '';
  if (claimed === '' ? replies.some(isEmpty) : replies.every(isEmpty)) {
    return fail(reason, { fault: `${fault}: empty reply` });
  }
  const flaw = claimed === '' ? 'it quoted nothing' : 'its quote is not in the graded text';
  return errored(`The judge saw a fault, but ${flaw}. Ask a narrower question, or use a stronger model.`);
}

/** A failure needs more than half of all members. While those that erred could still tip it, nothing is decided. */
export function majorityOf(votes: Finding[]): Finding {
  const failures = votes.filter(({ outcome }) => outcome === 'fail');
  const errors = votes.filter(({ outcome }) => outcome === 'error');
  const half = votes.length / 2;
  let decisive = votes.find(({ outcome }) => outcome === 'pass') ?? votes.find(({ outcome }) => outcome === 'skip');
  if (failures.length > half) decisive = failures[0];
  else if (failures.length + errors.length > half) decisive = errors.find(({ transient }) => transient) ?? errors[0];
  if (!decisive) throw new RangeError('A majority needs at least one vote.');
  if (votes.length === 1) return decisive;
  return { ...decisive, reason: `${decisive.reason} (${failures.length} of ${votes.length} judges saw a fault.)` };
}
