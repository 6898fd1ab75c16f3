import type { Cutoff, Range } from '../domain/baseline.ts';
import { allTurns, type Interaction } from '../domain/interaction.ts';
import { textOf } from '../domain/json.ts';
import { inSlice, isVersionKey, type Labels, OTHER, versionName } from '../domain/labels.ts';
import { foldText } from '../domain/spelling.ts';
import { isoOfMinute } from '../domain/time.ts';
import type { Outcome } from '../domain/verdict.ts';
import { proseOf } from '../graders/wording.ts';
import type { Monitor } from '../monitor/monitor.ts';
import { graderNamed } from '../monitor/toolkit.ts';
import type { StoredRecord } from '../store/interactions.ts';
import type { Criteria, Position } from '../store/search.ts';
import type { Store } from '../store/store.ts';
import type { StoredVerdict } from '../store/verdicts.ts';
import { standingVerdicts } from './explain.ts';

export interface Filter extends Partial<Range> {
  /** Slices, and versions as `version.model`. They need not be watched. */
  labels?: Labels;
  grader?: string;
  outcome?: Outcome;
  /** With `grader`: numbers past this. */
  past?: Cutoff;
  conversationId?: string;
  text?: string;
}

export interface InteractionSummary {
  request_id: string;
  timestamp: string;
  slices: Labels;
  versions: Labels;
  /** The start of each. Null if the text was dropped or has expired. */
  input: string | null;
  output: string | null;
  verdicts: StoredVerdict[];
}

export interface SearchPage {
  interactions: InteractionSummary[];
  /** Where to go on from, unless everything has been searched. */
  next?: Position;
}

const PREVIEW = 300;
const CHUNK = 500;
/** A search hands back what it has after this long, so that no request holds up the process. */
const SEARCH_MS = 80;

function summarizeInteraction(monitor: Monitor, stored: StoredRecord): InteractionSummary {
  const { interaction } = stored;
  const preview = (text: string): string | null =>
    interaction && !stored.stripped ? text.slice(0, PREVIEW).toWellFormed() + (text.length > PREVIEW ? '…' : '') : null;
  return {
    request_id: stored.requestId,
    timestamp: interaction?.timestamp ?? isoOfMinute(stored.minute),
    slices: interaction?.slices ?? {},
    versions: interaction?.versions ?? {},
    input: preview(interaction?.input ?? ''),
    output: preview(textOf(interaction?.output)),
    verdicts: standingVerdicts(monitor, stored.id).standing,
  };
}

function mentions(interaction: Interaction, folded: string): boolean {
  const parts = allTurns(interaction).flatMap(({ input, output, tool_calls }) => [
    input,
    output,
    ...tool_calls.flatMap((call) => [call.name, call.arguments, call.result, call.error, call.said]),
  ]);
  return [interaction.request_id, ...parts].some((part) => foldText(proseOf(part)).includes(folded));
}

/** What an index can answer, and the labels that only the record itself can. */
function criteriaOf(store: Store, filter: Filter): { criteria: Criteria; unfiled: [string, string][] } {
  const { from, to, outcome, past, conversationId, grader, labels = {} } = filter;
  const instrumentIds = grader === undefined ? undefined : store.instruments.idsOf(grader);
  const placed = store.cells.values();
  const isFiled = ([key, value]: [string, string]): boolean =>
    value === OTHER ? placed.has(key) : (placed.get(key)?.includes(value) ?? false);
  const filed = Object.entries(labels).filter(isFiled);
  const cellIds = filed.length > 0 ? store.cells.ids((cell) => inSlice(cell, Object.fromEntries(filed))) : undefined;
  return {
    criteria: { from, to, outcome, past, conversationId, instrumentIds, cellIds },
    unfiled: Object.entries(labels).filter((label) => !isFiled(label)),
  };
}

/** One page of stored interactions, newest first. It may be short, or empty, and still have a `next`. */
export function findInteractions(
  monitor: Monitor,
  filter: Filter,
  limit: number,
  before?: Position,
  timeLimit = SEARCH_MS,
): SearchPage {
  const { store } = monitor;
  const { grader } = filter;
  // A grader that has left the config can still be searched by.
  if (grader !== undefined && store.instruments.idsOf(grader).length === 0) graderNamed(monitor, grader);
  const { criteria, unfiled } = criteriaOf(monitor.store, filter);
  const folded = foldText(filter.text?.trim() ?? '');
  const isIndexed = folded === '' && unfiled.length === 0;
  const hash = store.ids.key.hash(filter.text?.trim() ?? '');
  const matches = ({ interaction }: StoredRecord): boolean =>
    interaction !== undefined &&
    unfiled.every(
      ([key, value]) =>
        (isVersionKey(key)
          ? interaction.versions[versionName(key)]
          : (interaction.slices[key] ?? interaction.versions[key])) === value,
    ) &&
    (folded === '' || interaction.request_id === hash || mentions(interaction, folded));

  const deadline = performance.now() + timeLimit;
  const interactions: InteractionSummary[] = [];
  for (let next = before; ;) {
    const { positions, rest } = store.search.find({ ...criteria, before: next }, isIndexed ? limit + 1 : CHUNK);
    for (const position of positions) {
      if (interactions.length === limit || (!isIndexed && next !== before && performance.now() > deadline))
        return { interactions, next };
      const stored = store.interactions.byId(position.id);
      if (stored && (isIndexed || matches(stored))) interactions.push(summarizeInteraction(monitor, stored));
      next = position;
    }
    if (!rest) return { interactions };
    next = rest;
    if (interactions.length === limit || performance.now() > deadline) return { interactions, next };
  }
}
