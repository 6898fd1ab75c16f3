import type { Store } from '../store/store.ts';

/** Sums over the latest deliveries, in sampled records. Each new record makes the earlier ones count a little less. */
export interface RecentIntake {
  /** Records that were stored, or would have been had they been valid and had ids of their own. */
  sampled: number;
  invalid: number;
  reusedIds: number;
  /** Records stored since the last of those two. */
  sinceLoss: number;
  /** Valid records that the sampling rate should have taken, and those that it did. */
  due: number;
  taken: number;
}

export type IntakeChange = Partial<Record<'stored' | 'invalid' | 'reusedIds' | 'due' | 'taken', number>>;

export interface RefusedRequest {
  at: number;
  route: string;
  status: number;
  message: string;
}

/** About how many records the sums remember. */
const MEMORY = 300;

export function recentIntake({ ledger }: Store): RecentIntake {
  const none = { sampled: 0, invalid: 0, reusedIds: 0, sinceLoss: 0, due: 0, taken: 0 };
  return { ...none, ...JSON.parse(ledger.fact('recent_intake') ?? '{}') };
}

/** Call it within a transaction. */
export function noteIntake(store: Store, change: IntakeChange): void {
  const { stored = 0, invalid = 0, reusedIds = 0, due = 0, taken = 0 } = change;
  const before = recentIntake(store);
  const sampled = stored + invalid + reusedIds;
  // As if the batch's records had come one at a time, evenly mixed.
  const merged = (sum: number, added: number, size: number): number => {
    const kept = Math.exp(-size / MEMORY);
    return size === 0 ? sum + added : sum * kept + (added / size) * MEMORY * (1 - kept);
  };
  const losses = invalid + reusedIds;
  const after: RecentIntake = {
    sampled: merged(before.sampled, sampled, sampled),
    invalid: merged(before.invalid, invalid, sampled),
    reusedIds: merged(before.reusedIds, reusedIds, sampled),
    sinceLoss: losses > 0 ? stored / (losses + 1) : before.sinceLoss + stored,
    due: merged(before.due, due, due),
    taken: merged(before.taken, taken, due),
  };
  store.ledger.setFact('recent_intake', JSON.stringify(after));
}

/** A request that was refused whole never became deliveries, so it is counted apart from them. */
export function noteRefusal(store: Store, refusal: RefusedRequest): void {
  store.writeUnsynced(() => {
    store.ledger.add('refused_requests', 1, String(refusal.status));
    store.ledger.setFact('last_refusal', JSON.stringify(refusal));
    if (refusal.status === 413) store.ledger.setFact('too_large_at', refusal.at);
    if (refusal.status === 400 || refusal.status === 415) noteIntake(store, { invalid: 1 });
  });
}
