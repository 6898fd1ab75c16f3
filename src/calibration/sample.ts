import { plural } from '../domain/format.ts';
import type { Interaction } from '../domain/interaction.ts';
import type { Masked } from '../domain/masked.ts';
import type { Outcome } from '../domain/verdict.ts';
import type { Grader } from '../graders/grader.ts';
import type { VerdictCounts } from '../stats/agreement.ts';
import type { StoredRecord } from '../store/interactions.ts';
import type { Store } from '../store/store.ts';
import type { Ask } from './ask.ts';
import type { Label, LabelRow } from './label-row.ts';

export interface Pair {
  judge: Outcome;
  human: Label;
  /** The cause of an `error`. */
  reason?: string;
  /** Present while its text is at hand. */
  interaction?: Masked<Interaction>;
}

/** Verdicts beside labels, and how they came to be chosen. */
export interface LabelledSample {
  source: 'decisions' | LabelRow['kind'];
  pairs: Pair[];
  /** The judge's stored verdicts, if the labels were drawn from them. */
  population?: VerdictCounts;
  notes: string[];
}

/** A side of the judge's verdicts is weighted up to stand for thousands, which takes more than a label or two. */
export const MIN_A_SIDE = 10;

function pairOf(store: Store, grader: Grader, stored: StoredRecord | undefined, human: Label): Pair[] {
  if (!stored) return [];
  const verdict = store.verdicts
    .of(stored.id)
    .find((each) => each.grader === grader.name && each.fingerprint === grader.fingerprint);
  const interaction = stored.stripped ? undefined : stored.interaction;
  return verdict ? [{ judge: verdict.outcome, reason: verdict.reason, human, interaction }] : [];
}

function leftOut(labels: number, why: string): string[] {
  return labels > 0 ? [`${plural(labels, 'label is', 'labels are')} left out: ${why}.`] : [];
}

const NO_VERDICT = "the record is not stored, or has no verdict under the grader's current fingerprint";

function populationOf(store: Store, grader: Grader): VerdictCounts {
  return store.labels.population(store.instruments.find(grader));
}

/** Triage sees only confirmed failures, and the verdict with them, so its labels give way to blind ones. */
export function sampleOfDecisions(store: Store, grader: Grader): LabelledSample {
  const { labels, interactions } = store;
  const all = labels.of(grader.name);
  const pairsOf = (some: typeof all): Pair[] =>
    some.flatMap(({ interactionId, label }) => pairOf(store, grader, interactions.byId(interactionId), label));
  const blindLabels = all.filter(({ source }) => source === 'blind');
  const blindIds = new Set(blindLabels.map(({ interactionId }) => interactionId));
  const triageLabels = all.filter(({ interactionId }) => !blindIds.has(interactionId));
  const [blind, triage] = [pairsOf(blindLabels), pairsOf(triageLabels)];
  const failed = ({ judge }: Pair): boolean => judge === 'fail';
  const isBlindEnough = blind.filter(failed).length >= MIN_A_SIDE;
  const used = isBlindEnough ? [] : triage.filter(failed);
  const notes = [
    ...leftOut(blindLabels.length + triageLabels.length - blind.length - triage.length, NO_VERDICT),
    ...leftOut(
      triage.length - used.length,
      isBlindEnough
        ? 'blind labels replace those from triage'
        : 'triage is no fair sample of what the judge now passes',
    ),
  ];
  if (used.length > 0) {
    notes.push(
      `${plural(used.length, 'label comes', 'labels come')} from triage, which shows only confirmed failures, with the verdict. That flatters the judge. Blind labels on ${MIN_A_SIDE} of its failures replace them.`,
    );
  }
  return { source: 'decisions', pairs: [...blind, ...used], population: populationOf(store, grader), notes };
}

export function sampleOfPairs(rows: LabelRow[]): LabelledSample {
  const pairs = rows.flatMap((row) => (row.kind === 'pairs' ? [{ judge: row.judge, human: row.human }] : []));
  return { source: 'pairs', pairs, notes: [] };
}

export function sampleOfStored(store: Store, grader: Grader, rows: LabelRow[]): LabelledSample {
  const pairs = rows.flatMap((row) =>
    row.kind === 'stored' ? pairOf(store, grader, store.interactions.byRequestId(row.id), row.human) : [],
  );
  const notes = leftOut(rows.length - pairs.length, NO_VERDICT);
  return { source: 'stored', pairs, population: populationOf(store, grader), notes };
}

export async function sampleOfRecords(ask: Ask, rows: LabelRow[]): Promise<LabelledSample> {
  const pairs = rows
    .filter((row) => row.kind === 'records')
    .map(async ({ interaction, human }): Promise<Pair> => {
      const { outcome, reason } = await ask(interaction);
      return { judge: outcome, reason, human, interaction };
    });
  return { source: 'records', pairs: await Promise.all(pairs), notes: [] };
}
