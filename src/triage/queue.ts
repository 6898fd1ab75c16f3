import type { Candidate, Example } from '../domain/candidate.ts';
import { textOf } from '../domain/json.ts';
import type { Labels } from '../domain/labels.ts';
import { isVersionKey } from '../domain/labels.ts';
import { MINUTES_PER_DAY } from '../domain/time.ts';
import type { Verdict } from '../domain/verdict.ts';
import type { Monitor } from '../monitor/monitor.ts';
import { instrumentOf } from '../store/instruments.ts';
import type { StoredRecord } from '../store/interactions.ts';
import type { Store } from '../store/store.ts';
import { closestGroup, groupOf } from './grouping.ts';
import { likeness, wordHashesOf } from './likeness.ts';

const MAX_EXAMPLES = 5;
const TOO_ALIKE = 0.85;
const STALE_MINUTES = 7 * MINUTES_PER_DAY;

/**
 * An accepted fault goes on until its fix ships, and that is no news. It has come back when it shows on a version
 * that it had not, or after a whole day without it.
 */
export function hasReturned(candidate: Candidate, minute: number, newVersions: Labels): boolean {
  if (candidate.state !== 'accepted' || minute <= candidate.lastMinute) return false;
  return Object.keys(newVersions).length > 0 || minute - candidate.lastMinute >= MINUTES_PER_DAY;
}

/** Whether a failure should join a candidate's examples, and in whose place. They stay few, unlike and recent. */
function placeAmong<Kept extends Pick<Example, 'signature' | 'minute'>>(
  kept: Kept[],
  { signature, minute }: Pick<Example, 'signature' | 'minute'>,
  mustJoin: boolean,
): { replacing?: Kept } | undefined {
  const twin = kept.find((each) => likeness(each.signature, signature) >= TOO_ALIKE);
  if (!twin && kept.length < MAX_EXAMPLES) return {};
  const replacing = twin ?? kept.reduce((oldest, each) => (each.minute < oldest.minute ? each : oldest));
  return mustJoin || minute - replacing.minute >= STALE_MINUTES ? { replacing } : undefined;
}

/** A failed record, whether it was sampled or a person brought it. */
export type Failed = Omit<StoredRecord, 'id' | 'position' | 'baseRate' | 'unfinished'>;

/** A module can name a new fault on every record. Past this many, a grader's further faults share one candidate. */
const MAX_CANDIDATES = 500;
/** Once a fault is well known, only one failure in so many is looked at as a possible example. */
const FAMILIAR = 20;

function candidateFor(
  { store, config }: Monitor,
  stored: StoredRecord,
  failure: Verdict,
  risk: Candidate['risk'],
): Candidate {
  const isJudged = config.graders[failure.grader]?.type === 'judge';
  const group = groupOf(failure, isJudged, store.cells.labels(stored.cellId), config.slices);
  const known = closestGroup(store.candidates.withFault(group), group);
  if (known) return known;
  if (store.candidates.countOf(group.grader) < MAX_CANDIDATES)
    return store.candidates.create(group, risk, stored.minute);
  const rest = { ...group, fault: 'other faults', slice: {}, signature: [] };
  return store.candidates.withFault(rest)[0] ?? store.candidates.create(rest, risk, stored.minute);
}

function cameBack(store: Store, candidate: Candidate, { cellId, minute }: Failed): boolean {
  if (candidate.state !== 'accepted') return false;
  const seen = store.candidates.cells(candidate.id).map((cell) => store.cells.labels(cell.cellId));
  const unseen = Object.entries(store.cells.labels(cellId)).filter(
    ([key, value]) => isVersionKey(key) && seen.every((labels) => labels[key] !== value),
  );
  return hasReturned(candidate, minute, Object.fromEntries(unseen));
}

/** Counts a failure under a candidate, and keeps it as an example if it adds something. Call it within a transaction. */
export function fileUnder(
  store: Store,
  candidate: Candidate,
  stored: Failed,
  { reason, quote }: Pick<Verdict, 'reason' | 'quote'>,
): void {
  const { candidates } = store;
  const { interaction, minute } = stored;
  const returned = cameBack(store, candidate, stored);
  if (returned) candidates.setState(candidate.id, 'open', true);
  candidates.count(candidate.id, candidate.risk, stored);

  const isRoutine =
    candidate.count > FAMILIAR && candidate.count % FAMILIAR !== 0 && minute - candidate.lastMinute < 60;
  if (!interaction || stored.stripped || (isRoutine && !returned)) return;
  const signature = wordHashesOf(`${interaction.input} ${textOf(interaction.output)}`);
  const place = placeAmong(candidates.exampleWords(candidate.id), { signature, minute }, returned);
  if (place)
    candidates.addExample(
      candidate.id,
      { ...stored, interaction, signature, reason, quote: quote ?? null },
      place.replacing?.id,
    );
}

/** Marks a failure as confirmed, and puts it before a person. */
export function queueForTriage(monitor: Monitor, stored: StoredRecord, failure: Verdict): void {
  const { store, config } = monitor;
  const risk = config.graders[failure.grader]?.risk ?? 'normal';
  store.verdicts.setConfirmed(stored.id, store.instruments.idOf(instrumentOf(failure)), true);
  fileUnder(store, { ...candidateFor(monitor, stored, failure, risk), risk }, stored, failure);
}
