import { type JudgeStanding, judgeStanding } from '../calibration/standing.ts';
import { CANDIDATE_STATES, type Candidate } from '../domain/candidate.ts';
import { NotFound, UsageError } from '../domain/errors.ts';
import { isVersionKey, type Labels, versionName } from '../domain/labels.ts';
import { isoOf, isoOfMinute } from '../domain/time.ts';
import type { Monitor } from '../monitor/monitor.ts';
import type { Decision } from '../store/decisions.ts';
import type { Store } from '../store/store.ts';

/** Failures by key and value. */
type Spread = Record<string, Record<string, number>>;

export interface CandidateSummary
  extends Pick<Candidate, 'id' | 'grader' | 'fault' | 'risk' | 'state' | 'reopened' | 'count'> {
  judge?: JudgeStanding;
  slice: Labels;
  first_seen: string;
  last_seen: string;
  slices: Spread;
  versions: Spread;
  /** Of its newest example. Null, and the fault, once every example has expired. */
  request_id: string | null;
  reason: string;
  decisions: { at: string; by: string; ruling: Decision['ruling']; case_id: string | null }[];
}

function spreadOf(store: Store, { id }: Candidate): Pick<CandidateSummary, 'slices' | 'versions'> {
  const spread = { slices: Object.create(null) as Spread, versions: Object.create(null) as Spread };
  for (const { cellId, count } of store.candidates.cells(id)) {
    for (const [key, value] of Object.entries(store.cells.labels(cellId))) {
      const [side, name] = isVersionKey(key) ? [spread.versions, versionName(key)] : [spread.slices, key];
      const values: Record<string, number> = side[name] ?? Object.create(null);
      values[value] = (values[value] ?? 0) + count;
      side[name] = values;
    }
  }
  return spread;
}

export function summarizeCandidate(monitor: Monitor, candidate: Candidate): CandidateSummary {
  const { store, graders } = monitor;
  const { firstMinute, lastMinute, signature: _words, ...facts } = candidate;
  const [newest] = store.candidates.examples(candidate.id, 1);
  const grader = graders.find(({ name }) => name === candidate.grader);
  return {
    ...facts,
    judge: grader && judgeStanding(monitor, grader),
    first_seen: isoOfMinute(firstMinute),
    last_seen: isoOfMinute(lastMinute),
    ...spreadOf(store, candidate),
    request_id: newest?.requestId ?? null,
    reason: newest?.reason ?? candidate.fault,
    decisions: store.decisions
      .of(candidate.id)
      .map(({ at, by, ruling, caseId }) => ({ at: isoOf(at), by, ruling, case_id: caseId })),
  };
}

export function listCandidates(monitor: Monitor, state = 'open'): CandidateSummary[] {
  const wanted = CANDIDATE_STATES.find((each) => each === state);
  if (!wanted && state !== 'all') throw new UsageError(`use ${CANDIDATE_STATES.join(', ')} or all.`, 'state');
  return monitor.store.read(() =>
    monitor.store.candidates.list(wanted).map((each) => summarizeCandidate(monitor, each)),
  );
}

export function candidateNamed(store: Store, id: string): Candidate {
  const candidate = store.candidates.byId(id);
  if (!candidate) throw new NotFound(`There is no candidate ${id}. See \`cases list --state all\`.`);
  return candidate;
}
