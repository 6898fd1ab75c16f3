import { conversationsVote } from '../config/schema.ts';
import { isPastCutoff } from '../domain/baseline.ts';
import { sliceName } from '../domain/labels.ts';
import { OUT_OF_SCOPE, OUTCOMES, type Outcome, type OutcomeCounts, type Verdict } from '../domain/verdict.ts';
import { CROWDED_TURNS, takesVote, unlinkedWeight, votingDay } from '../drift/vote.ts';
import { graderRate } from '../sample/rates.ts';
import { BucketChanges } from '../store/buckets.ts';
import { instrumentOf } from '../store/instruments.ts';
import type { Entry } from '../store/interactions.ts';
import type { Measure } from '../store/measures.ts';
import { type Ballot, noOutcomes } from '../store/verdicts.ts';
import type { Seats } from '../store/voters.ts';
import type { Monitor } from './monitor.ts';

/** Adds a vote to a measure's buckets, or with `sign` −1 takes it back. A number votes only where it has a cutoff. */
export function countBallot(
  changes: BucketChanges,
  { cutoff }: Pick<Measure, 'cutoff'>,
  ballot: Ballot,
  sign = 1,
): void {
  const { outcome, value, weight, minute, cellId } = ballot;
  if (weight === 0 || (value === null) !== (cutoff === undefined)) return;
  const isLoss = cutoff && value !== null ? isPastCutoff(value, cutoff) : outcome === 'fail';
  changes.add(minute, cellId, isLoss ? sign * weight : 0, sign * weight);
}

/** One instrument's share of a transaction. */
interface Sheet {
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
export class BallotBox {
  private readonly sheets = new Map<string, Sheet>();
  private readonly conversations = new Map<string, { day: number; conversationId: string; seats: Seats }>();
  /** A record's verdicts come one after another. */
  private latest?: { entry: Entry; seats: Seats };

  constructor(private readonly monitor: Monitor) {}

  /**
   * But for a `first` one, it replaces any verdict of the same instrument. A `remeasured` one votes, and joins no
   * lifetime total. Returns false if the same outcome already stood.
   */
  cast(entry: Entry, verdict: Verdict, occasion: 'first' | 'again' | 'remeasured'): boolean {
    const { verdicts } = this.monitor.store;
    const sheet = this.sheetOf(verdict);
    const value = verdict.value ?? null;
    const earlier = occasion === 'first' ? undefined : verdicts.ballot(entry.id, sheet.id);
    if (earlier?.outcome === verdict.outcome && earlier.value === value) return false;
    if (earlier) this.count(sheet, earlier, -1);
    if (earlier?.counted) this.total(sheet, entry.cellId).standing[earlier.outcome]--;

    const weight = this.weightOf(sheet, entry, verdict.outcome, earlier !== undefined);
    const joinsTotals = occasion !== 'remeasured' || earlier?.counted === 1;
    verdicts.put(entry, sheet.id, verdict, weight, joinsTotals);
    this.count(sheet, { outcome: verdict.outcome, value, weight, minute: entry.minute, cellId: entry.cellId }, 1);
    if (verdict.fault !== OUT_OF_SCOPE) sheet.verdicts.push(verdict);
    if (joinsTotals) {
      const { standing, issued } = this.total(sheet, entry.cellId);
      standing[verdict.outcome]++;
      issued[verdict.outcome]++;
    }
    return true;
  }

  close(): void {
    const { store } = this.monitor;
    for (const { day, conversationId, seats } of this.conversations.values())
      store.voters.save(day, conversationId, seats);
    for (const sheet of this.sheets.values()) {
      for (const { measure, changes } of sheet.measures) store.buckets.apply(measure, changes);
      store.instruments.noteOutcomes(sheet.id, sheet.verdicts);
      for (const [cellId, { standing, issued }] of sheet.totals) {
        const labels = Object.entries(store.cells.labels(cellId));
        const slices = [{}, ...labels.map(([key, value]) => ({ [key]: value }))].map(sliceName);
        for (const outcome of OUTCOMES) {
          if (standing[outcome] === 0 && issued[outcome] === 0) continue;
          for (const slice of slices)
            store.verdicts.addToTotals(sheet.grader, slice, outcome, standing[outcome], issued[outcome]);
        }
      }
    }
  }

  private weightOf(sheet: Sheet, entry: Entry, outcome: Outcome, isReplacement: boolean): number {
    const { store, config } = this.monitor;
    const { conversationId, id: interactionId, position } = entry;
    if (outcome === 'skip' || outcome === 'error') return 0;
    if (!conversationsVote(config)) return 1;
    if (conversationId === null) return unlinkedWeight(graderRate(entry.baseRate, config.graders[sheet.grader] ?? {}));

    const seats = this.seatsOf(entry, conversationId);
    const holder = seats.get(sheet.id);
    const wins = takesVote(entry, holder);
    const turns = (holder?.turns ?? 0) + Number(!isReplacement);
    seats.set(sheet.id, { ...(wins || !holder ? { interactionId, position } : holder), turns });
    if (turns === CROWDED_TURNS + 1) store.ledger.setFact('crowded_at', entry.arrivedAt);
    if (wins && holder && holder.interactionId !== interactionId) {
      const displaced = store.verdicts.ballot(holder.interactionId, sheet.id);
      if (displaced) this.count(sheet, displaced, -1);
      store.verdicts.withdrawVote(holder.interactionId, sheet.id);
    }
    return wins ? 1 : 0;
  }

  private seatsOf(entry: Entry, conversationId: string): Seats {
    if (this.latest?.entry !== entry) {
      const day = votingDay(conversationId, entry.minute);
      const key = `${day} ${conversationId}`;
      const known = this.conversations.get(key) ?? {
        day,
        conversationId,
        seats: this.monitor.store.voters.seats(day, conversationId),
      };
      this.conversations.set(key, known);
      this.latest = { entry, seats: known.seats };
    }
    return this.latest.seats;
  }

  private count(sheet: Sheet, ballot: Ballot, sign: 1 | -1): void {
    for (const { measure, changes } of sheet.measures) countBallot(changes, measure, ballot, sign);
  }

  private total(sheet: Sheet, cellId: number): { standing: OutcomeCounts; issued: OutcomeCounts } {
    const total = sheet.totals.get(cellId) ?? { standing: noOutcomes(), issued: noOutcomes() };
    sheet.totals.set(cellId, total);
    return total;
  }

  private sheetOf(verdict: Verdict): Sheet {
    const { instruments, measures } = this.monitor.store;
    // One process has one instrument for each grader.
    let sheet = this.sheets.get(verdict.grader);
    if (!sheet) {
      const id = instruments.idOf(instrumentOf(verdict));
      const open = measures.of(id).map((measure) => ({ measure, changes: new BucketChanges() }));
      sheet = { id, grader: verdict.grader, measures: open, verdicts: [], totals: new Map() };
      this.sheets.set(verdict.grader, sheet);
    }
    return sheet;
  }
}
