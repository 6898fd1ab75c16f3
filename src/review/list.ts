import type { Labels } from '../domain/labels.ts';
import { isoOfMinute } from '../domain/time.ts';
import type { Monitor } from '../pipeline/monitor.ts';

export interface CandidateSummary {
  id: string;
  grader: string;
  fault: string;
  slice: Labels;
  risk: 'normal' | 'critical';
  state: string;
  count: number;
  first_seen: string;
  last_seen: string;
  request_id: string;
  reason: string;
}

export function listCandidates({ store }: Monitor): CandidateSummary[] {
  return store.candidates.list().map(({ firstMinute, lastMinute, requestId, ...candidate }) => ({
    ...candidate,
    first_seen: isoOfMinute(firstMinute),
    last_seen: isoOfMinute(lastMinute),
    request_id: requestId,
  }));
}
