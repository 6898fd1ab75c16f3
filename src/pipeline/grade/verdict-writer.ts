import { conversationsVote } from '../../config/schema.ts';
import { isPastCutoff } from '../../domain/baseline.ts';
import { sliceName } from '../../domain/labels.ts';
import { graderRate } from '../../domain/sample-rates.ts';
import { ERRORS_OF_NUMBERS } from '../../domain/series.ts';
import { OUT_OF_SCOPE, OUTCOMES, type Outcome, type OutcomeCounts, type Verdict } from '../../domain/verdict.ts';
import { CROWDED_TURNS, takesVote, unlinkedWeight, votingDay } from '../../drift/vote.ts';
import type { Monitor } from '../../monitor/monitor.ts';
import { BucketChanges } from '../../store/buckets.ts';
import type { InstrumentName } from '../../store/instruments.ts';
import { instrumentOf } from '../../store/instruments.ts';
import type { RecordRow } from '../../store/interactions.ts';
import type { Measure } from '../../store/measures.ts';
import { noOutcomes, type Vote } from '../../store/verdicts.ts';
import type { Voters } from '../../store/voters.ts';

/** Adds a vote to a measure's buckets, or with `sign` −1 takes it back. A number votes only where it has a cutoff. */
export function countVote(changes: BucketChanges, { cutoff }: Pick<Measure, 'cutoff'>, vote: Vote, sign = 1): void {
  const { outcome, value, weight, minute, cellId } = vote;
  if (weight === 0) return;
  if (outcome === 'error') {
    if (!cutoff || cutoff.quantile === ERRORS_OF_NUMBERS) changes.add(minute, cellId, 0, 0, sign * weight);
    return;
  }
  if ((value === null) !== (cutoff === undefined)) return;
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
  private readonly byInstrument = new Map<number, GraderChanges>();
  private readonly conversations = new Map<string, { day: number; digest: string; voters: Voters }>();
  /** A record's verdicts come one after another. */
  private latest?: { record: RecordRow; voters: Voters };

  constructor(private readonly monitor: Monitor) {}

  /**
   * But for a `first` one, it replaces any verdict of the same instrument. A `remeasured` one votes, and joins no
   * lifetime total. Returns false if the same outcome already stood.
   */
  write(record: RecordRow, verdict: Verdict, occasion: 'first' | 'again' | 'remeasured'): boolean {
    const { verdicts } = this.monitor.store;
    const pending = this.changesOf(instrumentOf(verdict));
    const value = verdict.value ?? null;
    const earlier = occasion === 'first' ? undefined : verdicts.vote(record.id, pending.id);
    if (earlier?.outcome === verdict.outcome && earlier.value === value) {
      // An outage's error has turned out to last. After a retry it is replaced, so that its true cause is told.
      const lasts = verdict.outcome === 'error' && !verdict.transient && earlier.weight === 0;
      if (lasts && occasion === 'remeasured') this.countError(record, instrumentOf(verdict));
      if (!lasts || occasion === 'remeasured') return false;
    }
    if (earlier) this.count(pending, earlier, -1);
    if (earlier?.counted) this.total(pending, record.cellId).standing[earlier.outcome]--;

    const weight = verdict.transient ? 0 : this.weightOf(pending, record, verdict.outcome, earlier !== undefined);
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

  /** Gives its vote to a stored error that has none. */
  countError(record: RecordRow, instrument: InstrumentName): void {
    const pending = this.changesOf(instrument);
    const weight = this.weightOf(pending, record, 'error', true);
    this.monitor.store.verdicts.setWeight(record.id, pending.id, weight);
    this.count(pending, { ...record, outcome: 'error', value: null, weight }, 1);
  }

  /** Moves a record to another cell, with its votes and totals under every instrument. */
  refile(record: RecordRow, cellId: number): void {
    const { verdicts, interactions } = this.monitor.store;
    for (const vote of verdicts.votesOf(record.id)) {
      const pending = this.changesOf(vote);
      for (const [cell, sign] of [
        [record.cellId, -1],
        [cellId, 1],
      ] as const) {
        this.count(pending, { ...vote, minute: record.minute, cellId: cell }, sign);
        if (vote.counted) this.total(pending, cell).standing[vote.outcome] += sign;
      }
    }
    interactions.setCell(record.id, cellId);
  }

  close(): void {
    const { store } = this.monitor;
    for (const { day, digest, voters } of this.conversations.values()) store.voters.save(day, digest, voters);
    for (const pending of this.byInstrument.values()) {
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
    if (outcome === 'skip') return 0;
    if (!conversationsVote(config)) return 1;
    if (conversationId === null)
      return unlinkedWeight(graderRate(record.baseRate, config.graders[pending.grader] ?? {}));

    const voters = this.votersOf(record, conversationId);
    // A conversation has one vote among the errors, apart from its vote among the passes and failures.
    const series = outcome === 'error' ? -pending.id : pending.id;
    const voter = voters.get(series);
    const wins = takesVote(record, voter);
    const turns = (voter?.turns ?? 0) + Number(!isReplacement);
    voters.set(series, { ...(wins || !voter ? { interactionId, position } : voter), turns });
    if (turns === CROWDED_TURNS + 1) store.ledger.setFact('crowded_at', record.arrivedAt);
    if (wins && voter && voter.interactionId !== interactionId) {
      const displaced = store.verdicts.vote(voter.interactionId, pending.id);
      // Graded again since, it may now vote in the other series.
      if (displaced && (displaced.outcome === 'error') === (outcome === 'error')) {
        this.count(pending, displaced, -1);
        store.verdicts.setWeight(voter.interactionId, pending.id, 0);
      }
    }
    return wins ? 1 : 0;
  }

  private votersOf(record: RecordRow, conversationId: string): Voters {
    if (this.latest?.record !== record) {
      const { ids, voters } = this.monitor.store;
      const day = votingDay(conversationId, record.minute, record.dayOffset ?? undefined);
      const digest = ids.key.digest(conversationId);
      const known = this.conversations.getOrInsertComputed(`${day} ${digest}`, () => ({
        day,
        digest,
        voters: voters.voters(day, digest),
      }));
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

  private changesOf(instrument: InstrumentName): GraderChanges {
    const { instruments, measures } = this.monitor.store;
    const id = instruments.idOf(instrument);
    let pending = this.byInstrument.get(id);
    if (!pending) {
      const open = measures.of(id).map((measure) => ({ measure, changes: new BucketChanges() }));
      pending = { id, grader: instrument.name, measures: open, verdicts: [], totals: new Map() };
      this.byInstrument.set(id, pending);
    }
    return pending;
  }
}
