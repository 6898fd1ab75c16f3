import type { Attribution } from '../domain/baseline.ts';
import { BY_HAND, type Candidate, REJECT_REASONS } from '../domain/candidate.ts';
import { Refusal, UsageError } from '../domain/errors.ts';
import type { GoldenCase } from '../domain/golden-case.ts';
import type { Json } from '../domain/json.ts';
import { isoOf } from '../domain/time.ts';
import { caseSchema } from '../golden/case.ts';
import { audit } from '../monitor/audit.ts';
import type { Monitor } from '../monitor/monitor.ts';
import type { Decision } from '../store/decisions.ts';
import type { Store } from '../store/store.ts';
import { candidateNamed } from './list.ts';
import { draftFrom } from './show.ts';
import { type Proof, proveFailing } from './verify.ts';

/** What a person may change in a draft. */
export type Edits = Partial<Record<'id' | 'risk' | 'expect' | 'forbidden' | 'reference', Json>>;

export interface Acceptance extends Attribution {
  /** From 1, newest first. */
  example?: number;
  edit?: (draft: GoldenCase) => Edits;
}

export interface Accepted extends Proof {
  candidate: string;
  case: GoldenCase;
}

function openCandidate(store: Store, id: string): Candidate {
  const candidate = candidateNamed(store, id);
  if (candidate.state !== 'open')
    throw new Refusal(`Candidate ${id} is already ${candidate.state}. Take that back with \`cases undo ${id}\`.`);
  return candidate;
}

/** Each decision is also a person's verdict on the example, against which the judge is later measured. */
function labelFor(
  store: Store,
  { grader }: Candidate,
  { requestId }: Decision,
): { interactionId: number; grader: string; source: 'triage' } | undefined {
  const entry = requestId === null || grader === BY_HAND ? undefined : store.interactions.byRequestId(requestId);
  return entry && { interactionId: entry.id, grader, source: 'triage' };
}

function decide(monitor: Monitor, id: string, decision: Decision, reason: string): void {
  const { store } = monitor;
  const candidate = openCandidate(store, id);
  const { ruling, by, at, caseId } = decision;
  store.candidates.setState(id, ruling === 'accepted' ? ruling : 'rejected');
  store.decisions.add(id, decision);
  const label = labelFor(store, candidate, decision);
  if (label) store.labels.put({ ...label, label: ruling === 'grader_wrong' ? 'pass' : 'fail', by, at });
  audit(monitor, caseId ? 'cases accept' : 'cases reject', `candidate ${id}${caseId ? `, as ${caseId}` : ''}`, {
    by,
    reason,
  });
}

function edited(draft: GoldenCase, edits: Edits = {}): GoldenCase {
  const { data, error } = caseSchema.safeParse({ ...draft, ...edits });
  if (error) throw new UsageError(error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('\n'));
  return data;
}

export async function acceptCandidate(
  monitor: Monitor,
  id: string,
  { example: number = 1, edit, by, reason }: Acceptance,
): Promise<Accepted> {
  const { store, masker, clock, config } = monitor;
  const candidate = openCandidate(monitor.store, id);
  const examples = store.candidates.examples(id);
  const example = examples[number - 1];
  if (examples.length === 0)
    throw new Refusal(
      `Candidate ${id} has no example left whose text is kept. Wait for it to recur, or use \`cases add --file\`.`,
    );
  if (!example) throw new UsageError(`Candidate ${id} has no example ${number}. Choose from 1 to ${examples.length}.`);

  const draft = await draftFrom(monitor, candidate, example);
  const { id: caseId, ...content } = edited(draft.case, edit?.(draft.case));
  // What a person typed passes the masker like any other text.
  const masked = { ...masker.json(content), id: caseId };
  const isSameQuestion = config.unit === 'turn' && masked.reference === draft.case.reference;
  const confirmed =
    config.graders[candidate.grader]?.type === 'judge' && isSameQuestion
      ? { grader: candidate.grader, reason: example.reason }
      : undefined;
  const proof = await proveFailing(monitor, { ...draft, case: masked }, confirmed);

  const { requestId, interaction } = example;
  const provenance = {
    source: candidate.grader === BY_HAND ? 'complaint' : 'production',
    request_id: requestId,
    ...(interaction.trace_id !== undefined && { trace_id: interaction.trace_id }),
    versions: interaction.versions,
    failed: proof.failures.map(({ grader }) => grader),
    accepted_by: by,
    accepted_at: isoOf(clock()),
  };
  const golden = { ...masked, ...(proof.judgeOnly && { min_judge: 1 }), provenance };
  store.write(() => {
    if (store.goldenCases.byId(caseId))
      throw new Refusal(`a case named ${caseId} already exists. Choose another name.`, 'id');
    decide(monitor, id, { at: clock(), by, ruling: 'accepted', requestId, caseId }, reason);
    store.goldenCases.insert(golden, example);
  });
  return { candidate: id, case: golden, ...proof };
}

export function rejectCandidate(
  monitor: Monitor,
  id: string,
  { by, reason, note, example = 1 }: Attribution & { note?: string; example?: number },
): void {
  const { store, clock } = monitor;
  const ruling = REJECT_REASONS.find((each) => each === reason);
  if (!ruling)
    throw new UsageError(
      `say why, with one of ${REJECT_REASONS.join(', ')}. Anything more goes in the note.`,
      'reason',
    );
  store.write(() => {
    const requestId = store.candidates.examples(id)[example - 1]?.requestId ?? null;
    decide(monitor, id, { at: clock(), by, ruling, requestId, caseId: null }, note ? `${ruling}: ${note}` : ruling);
  });
}

/** Opens a candidate again, and takes back the case and the label. Returns the files that the case was exported to. */
export function undoDecision(monitor: Monitor, id: string, attribution: Attribution): string[] {
  const { store } = monitor;
  return store.write(() => {
    const candidate = candidateNamed(store, id);
    const decision = store.decisions.of(id).at(-1);
    if (!decision) throw new Refusal(`Candidate ${id} has no decision to take back.`);
    const label = labelFor(store, candidate, decision);
    if (label) store.labels.remove(label);
    if (decision.caseId) store.goldenCases.remove(decision.caseId);
    store.decisions.removeLast(id);
    store.candidates.setState(id, 'open');
    audit(monitor, 'cases undo', `candidate ${id}`, attribution);
    return store.goldenCases.exports().flatMap(({ caseId, path }) => (caseId === decision.caseId ? [path] : []));
  });
}
