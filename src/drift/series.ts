import type { Evidence, Level } from '../domain/alert.ts';
import type { Labels } from '../domain/labels.ts';
import type { Bucket, Tally } from '../domain/series.ts';
import { Comparison, type ExpectedRate } from './comparison.ts';
import type { DriftEvent, OpenAlert } from './events.ts';
import { Headroom } from './headroom.ts';
import { type DriftRule, hasRecovered, levelOf, looksHealthy, onsetScore, statistic, threshold } from './rule.ts';
import { addTo } from './tally.ts';
import type { WindowCounter } from './window-counter.ts';
import type { Window } from './windows.ts';

/** One cell's live votes, and what they are compared with. Series that cover the same cell share it. */
export interface Cell {
  counter: WindowCounter;
  expectedRate: ExpectedRate;
  /** The baseline lacks these votes' cells, so the rate is that of the closest traffic that it has. */
  isNew?: boolean;
}

/** The votes since a minute that is no mark: an onset, or a clear. */
interface VotesSince {
  from: number;
  cells: Map<Cell, Tally>;
}

const votes = new Comparison();
const incident = new Comparison();

/** One slice under one rule, with its latch. */
export class Series {
  readonly slice: Labels;
  readonly rule: DriftRule;
  readonly baseline: Tally | undefined;
  readonly cells: Cell[] = [];
  /** The votes that are compared with nothing: a slice's in cells that the baseline lacks, or all without a baseline. */
  uncovered: WindowCounter | undefined;
  private readonly start: number;
  private open: { level: Level; minute: number; sinceOnset: VotesSince } | undefined;
  private sinceClear: VotesSince | undefined;
  private readonly headroom = new Headroom();
  private newLoss = false;
  private newVote = false;

  constructor(slice: Labels, rule: DriftRule, start: number, baseline?: Tally) {
    this.slice = slice;
    this.rule = rule;
    this.start = start;
    this.baseline = baseline;
  }

  get alerting(): boolean {
    return this.open !== undefined;
  }

  /** Takes up a stored alert. The votes since its onset must follow. */
  reopen({ level, minute, onset }: OpenAlert): void {
    if (this.open?.level !== 'page') this.open = { level, minute, sinceOnset: { from: onset, cells: new Map() } };
  }

  /** No window reaches back to `minute` again, or the incident that ended there would fire twice. */
  forgetUpTo(minute: number): void {
    if (minute >= (this.sinceClear?.from ?? this.start)) this.sinceClear = { from: minute + 1, cells: new Map() };
  }

  /** Notes a change that the cell's counter has taken. */
  record(cell: Cell, bucket: Bucket): void {
    this.headroom.note(bucket, cell.expectedRate.weight);
    extend(this.sinceClear, cell, bucket);
    extend(this.open?.sinceOnset, cell, bucket);
  }

  /** Asks for a look at the next step. True if this is the first call for one. */
  wake(loss: boolean): boolean {
    const asleep = !this.newLoss && !this.newVote;
    this.newLoss ||= loss;
    this.newVote ||= this.alerting;
    return asleep && (this.newLoss || this.newVote);
  }

  /** Only a loss can fire an alert and only a vote can clear one, so silence changes nothing. */
  step(minute: number, windows: readonly Window[], sweep: boolean): DriftEvent | undefined {
    const mayFire = (this.newLoss || sweep) && this.open?.level !== 'page';
    const mayClear = this.newVote;
    this.newLoss = this.newVote = false;
    return (mayFire ? this.fire(minute, windows) : undefined) ?? (mayClear ? this.clear(minute, windows) : undefined);
  }

  private fire(minute: number, windows: readonly Window[]): DriftEvent | undefined {
    const { rule, slice, baseline } = this;
    const earliest = this.sinceClear?.from ?? this.start;
    let best: { level: Level; evidence: Evidence } | undefined;
    for (const window of windows) {
      const from = Math.max(window.from, earliest);
      const length = minute + 1 - from;
      const level = this.levelIn(window, length);
      if (level && level !== this.open?.level) {
        const evidence = {
          from,
          live: { k: votes.k, n: votes.n },
          ...(baseline && { baseline }),
          liveRate: votes.liveRate,
          baselineRate: votes.baselineRate,
          g: statistic(rule, votes, length),
          threshold: threshold(rule, level, length),
          ...this.newTrafficIn(window),
        };
        const wins = best?.level === level ? margin(evidence) > margin(best.evidence) : !best || level === 'page';
        if (wins) best = { level, evidence };
      }
      if (from === earliest) break;
    }
    if (!best) return undefined;
    const sinceOnset = this.findOnset(windows, earliest);
    this.open = { level: best.level, minute, sinceOnset };
    return { kind: 'fired', test: rule.test, slice, minute, onset: sinceOnset.from, ...best };
  }

  private newTrafficIn(window: Window): Pick<Evidence, 'newTrafficLosses'> {
    const span = this.clip(window);
    const lossesOf = (cell: Cell): number => (span ? (span.cells.get(cell)?.k ?? 0) : cell.counter.tally(window).k);
    const losses = this.cells.reduce((total, cell) => total + (cell.isNew ? lossesOf(cell) : 0), 0);
    return losses > 0 ? { newTrafficLosses: losses } : {};
  }

  /** Leaves the window's votes in `votes` whenever it returns a level. */
  private levelIn(window: Window, length: number): Level | undefined {
    const isWhole = !this.clip(window);
    if (isWhole && this.headroom.isSafe(window)) return undefined;
    this.compare(window);
    if (isWhole) this.headroom.set(window, votes.gapTo(this.rule.delta));
    return levelOf(this.rule, votes, length);
  }

  private findOnset(windows: readonly Window[], earliest: number): VotesSince {
    const scored = windows.map((window) => ({ window, score: onsetScore(this.compare(window)) }));
    // Of windows that hold the same votes the shortest wins, whatever rounding says.
    const { window } = scored.reduce((best, next) => (next.score > best.score * (1 + 1e-9) ? next : best));
    const span = this.clip(window);
    const cells = new Map<Cell, Tally>();
    for (const cell of this.cells) {
      const tally = span ? span.cells.get(cell) : cell.counter.tally(window);
      if (tally?.n) addTo(cells, cell, tally);
    }
    return { from: Math.max(window.from, earliest), cells };
  }

  private clear(minute: number, windows: readonly Window[]): DriftEvent | undefined {
    const { open, rule, slice } = this;
    if (!open) return undefined;
    for (const window of windows) {
      if (window.from <= open.minute) break;
      const recent = minute + 1 - window.from;
      if (!looksHealthy(rule, this.compare(window), recent)) continue;
      incident.reset();
      for (const [{ counter, expectedRate }, { k, n }] of open.sinceOnset.cells) {
        incident.add(expectedRate, k - counter.losses(window), n - counter.votes(window));
      }
      if (hasRecovered(rule, incident, votes, { sinceOnset: minute + 1 - open.sinceOnset.from, recent })) {
        this.open = undefined;
        this.forgetUpTo(minute);
        return { kind: 'cleared', test: rule.test, level: open.level, slice, minute };
      }
    }
    return undefined;
  }

  /** What stands in for a window that reaches back past the last clear. */
  private clip(window: Window): VotesSince | undefined {
    return this.sinceClear && window.from < this.sinceClear.from ? this.sinceClear : undefined;
  }

  private compare(window: Window): Comparison {
    votes.reset();
    const span = this.clip(window);
    if (span) for (const [{ expectedRate }, { k, n }] of span.cells) votes.add(expectedRate, k, n);
    else {
      for (const { counter, expectedRate } of this.cells) {
        if (counter.latest >= window.from) votes.add(expectedRate, counter.losses(window), counter.votes(window));
      }
    }
    return votes;
  }
}

function extend(span: VotesSince | undefined, cell: Cell, bucket: Bucket): void {
  if (span && bucket.minute >= span.from) addTo(span.cells, cell, bucket);
}

function margin({ g, threshold }: Evidence): number {
  return g - threshold;
}
