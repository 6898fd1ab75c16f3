import { conversationsVote } from '../../config/schema.ts';
import { isPastCutoff } from '../../domain/baseline.ts';
import { sliceName } from '../../domain/labels.ts';
import { graderRate } from '../../domain/sample-rates.ts';
import { OUT_OF_SCOPE, OUTCOMES, type Outcome, type OutcomeCounts, type Verdict } from '../../domain/verdict.ts';
import { CROWDED_TURNS, takesVote, unlinkedWeight, votingDay } from '../../drift/vote.ts';
import type { Monitor } from '../../monitor/monitor.ts';
import { BucketChanges } from '../../store/buckets.ts';
import { instrumentOf } from '../../store/instruments.ts';
import type { RecordRow } from '../../store/interactions.ts';
import type { Measure } from '../../store/measures.ts';
import { noOutcomes, type Vote } from '../../store/verdicts.ts';
import type { Voters } from '../../store/voters.ts';

/** Adds a vote to a measure's buckets, or with `sign` −1 takes it back. A number votes only where it has a cutoff. */
export function countVote(changes: BucketChanges, { cutoff }: Pick<Measure, 'cutoff'>, vote: Vote, sign = 1): void {
  const { outcome, value, weight, minute, cellId } = vote;
  if (weight === 0 || (value === null) !== (cutoff === undefined)) return;
  const isLoss = cutoff && value !== null ? isPastCutoff(value, cutoff) : outcome === 'fail';
  changes.add(minute, cellId, isLoss ? sign * weight : 0, sign * weight);
}

/** One instrument's share of a transaction. */
interface GraderChanges {
  id: number;
  grader: string;
  measures: { measure: Measure; changes: BucketChanges }[];
  verdicts: Verdict[];
  totals: Map<number, { standing: OutcomeCounts; issued: OutcomeCounts }>;
}

/**
 * Stores verdicts with their votes and totals. It lives for one transaction, and sums in memory until `close`,
 * so that a batch writes each bucket and total once.
 */
export class VerdictWriter {
  private readonly byGrader = new Map<string, GraderChanges>();
  private readonly conversations = new Map<string, { day: number; conversationId: string; voters: Voters }>();
  /** A record's verdicts come one after another. */
  private latest?: { record: RecordRow; voters: Voters };

  constructor(private readonly monitor: Monitor) {}

  /**
   * But for a `first` one, it replaces any verdict of the same instrument. A `remeasured` one votes, and joins no
   * lifetime total. Returns false if the same outcome already stood.
   */
  write(record: RecordRow, verdict: Verdict, occasion: 'first' | 'again' | 'remeasured'): boolean {
    const { verdicts } = this.monitor.store;
    const pending = this.changesOf(verdict);
    const value = verdict.value ?? null;
    const earlier = occasion === 'first' ? undefined : verdicts.vote(record.id, pending.id);
    if (earlier?.outcome === verdict.outcome && earlier.value === value) return false;
    if (earlier) this.count(pending, earlier, -1);
    if (earlier?.counted) this.total(pending, record.cellId).standing[earlier.outcome]--;

    const weight = this.weightOf(pending, record, verdict.outcome, earlier !== undefined);
    const joinsTotals = occasion !== 'remeasured' || earlier?.counted === 1;
    verdicts.put(record, pending.id, verdict, weight, joinsTotals);
    this.count(pending, { outcome: verdict.outcome, value, weight, minute: record.minute, cellId: record.cellId }, 1);
    if (verdict.fault !== OUT_OF_SCOPE) pending.verdicts.push(verdict);
    if (joinsTotals) {
      const { standing, issued } = this.total(pending, record.cellId);
      standing[verdict.outcome]++;
      issued[verdict.outcome]++;
    }
    return true;
  }

  close(): void {
    const { store } = this.monitor;
    for (const { day, conversationId, voters } of this.conversations.values())
      store.voters.save(day, conversationId, voters);
    for (const pending of this.byGrader.values()) {
      for (const { measure, changes } of pending.measures) store.buckets.apply(measure, changes);
      store.instruments.noteOutcomes(pending.id, pending.verdicts);
      for (const [cellId, { standing, issued }] of pending.totals) {
        const labels = Object.entries(store.cells.labels(cellId));
        const slices = [{}, ...labels.map(([key, value]) => ({ [key]: value }))].map(sliceName);
        for (const outcome of OUTCOMES) {
          if (standing[outcome] === 0 && issued[outcome] === 0) continue;
          for (const slice of slices)
            store.verdicts.addToTotals(pending.grader, slice, outcome, standing[outcome], issued[outcome]);
        }
      }
    }
  }

  private weightOf(pending: GraderChanges, record: RecordRow, outcome: Outcome, isReplacement: boolean): number {
    const { store, config } = this.monitor;
    const { conversationId, id: interactionId, position } = record;
    if (outcome === 'skip' || outcome === 'error') return 0;
    if (!conversationsVote(config)) return 1;
    if (conversationId === null)
      return unlinkedWeight(graderRate(record.baseRate, config.graders[pending.grader] ?? {}));

    const voters = this.votersOf(record, conversationId);
    const voter = voters.get(pending.id);
    const wins = takesVote(record, voter);
    const turns = (voter?.turns ?? 0) + Number(!isReplacement);
    voters.set(pending.id, { ...(wins || !voter ? { interactionId, position } : voter), turns });
    if (turns === CROWDED_TURNS + 1) store.ledger.setFact('crowded_at', record.arrivedAt);
    if (wins && voter && voter.interactionId !== interactionId) {
      const displaced = store.verdicts.vote(voter.interactionId, pending.id);
      if (displaced) this.count(pending, displaced, -1);
      store.verdicts.withdrawVote(voter.interactionId, pending.id);
    }
    return wins ? 1 : 0;
  }

  private votersOf(record: RecordRow, conversationId: string): Voters {
    if (this.latest?.record !== record) {
      const day = votingDay(conversationId, record.minute);
      const key = `${day} ${conversationId}`;
      const known = this.conversations.get(key) ?? {
        day,
        conversationId,
        voters: this.monitor.store.voters.voters(day, conversationId),
      };
      this.conversations.set(key, known);
      this.latest = { record, voters: known.voters };
    }
    return this.latest.voters;
  }

  private count(pending: GraderChanges, vote: Vote, sign: 1 | -1): void {
    for (const { measure, changes } of pending.measures) countVote(changes, measure, vote, sign);
  }

  private total(pending: GraderChanges, cellId: number): { standing: OutcomeCounts; issued: OutcomeCounts } {
    const total = pending.totals.get(cellId) ?? { standing: noOutcomes(), issued: noOutcomes() };
    pending.totals.set(cellId, total);
    return total;
  }

  private changesOf(verdict: Verdict): GraderChanges {
    const { instruments, measures } = this.monitor.store;
    // One process has one instrument for each grader.
    let pending = this.byGrader.get(verdict.grader);
    if (!pending) {
      const id = instruments.idOf(instrumentOf(verdict));
      const open = measures.of(id).map((measure) => ({ measure, changes: new BucketChanges() }));
      pending = { id, grader: verdict.grader, measures: open, verdicts: [], totals: new Map() };
      this.byGrader.set(verdict.grader, pending);
    }
    return pending;
  }
}
