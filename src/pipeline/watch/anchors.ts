import pLimit from 'p-limit';
import type { Alert } from '../../domain/alert.ts';
import type { Baseline } from '../../domain/baseline.ts';
import type { Interaction } from '../../domain/interaction.ts';
import { inSlice } from '../../domain/labels.ts';
import type { Masked } from '../../domain/masked.ts';
import { MIN_VOTES } from '../../domain/series.ts';
import { MINUTE } from '../../domain/time.ts';
import type { Outcome } from '../../domain/verdict.ts';
import { blame, type Flips } from '../../drift/blame.ts';
import type { Grader } from '../../graders/grader.ts';
import { meetingCondition } from '../../graders/when.ts';
import { gradeAndBook } from '../../monitor/judge-usage.ts';
import type { Monitor } from '../../monitor/monitor.ts';
import { exampleInteraction } from '../../record/decode.ts';
import type { AnchorRun } from '../../store/judge-log.ts';
import type { Store } from '../../store/store.ts';
import { frozenFor } from './plans.ts';

type AskGraders = (interaction: Masked<Interaction>, graders: Grader[]) => Promise<Map<string, Outcome>>;

const RETRY_AFTER = 15 * MINUTE;

export function flipsOf(anchors: AnchorRun['anchors']): Flips {
  const flipped = anchors.filter(({ failed, failsNow }) => failed !== failsNow);
  const b = flipped.filter(({ failsNow }) => failsNow).length;
  return { m: anchors.length, b, c: flipped.length - b };
}

/** A judge may move on one kind of request alone, so a slice is held against its own anchors when it has enough. */
function flipsFor(store: Store, { slice }: Alert, { anchors }: AnchorRun): Flips {
  const own = anchors.filter(({ cellId }) => inSlice(store.cells.labels(cellId), slice));
  return flipsOf(own.length >= MIN_VOTES ? own : anchors);
}

/** Few anchors are failures, too few for a judge that stops failing anything to stand out. Its examples show that. */
async function missedExamples({ masker }: Monitor, grader: Grader, ask: AskGraders): Promise<number> {
  let missed = 0;
  for (const example of grader.settings.fails_on) {
    const interaction = exampleInteraction(meetingCondition(grader.settings.when, example));
    if ('invalid' in interaction) continue;
    const passes = async (): Promise<boolean> =>
      (await ask(masker.interaction(interaction, {}).masked, [grader])).get(grader.name) === 'pass';
    if ((await passes()) && (await passes())) missed++;
  }
  return missed;
}

/** Asks every question that each record was first asked, since the company that a question keeps can sway its answer. */
async function judgeAgain(
  monitor: Monitor,
  ids: number[],
  ask: AskGraders,
): Promise<Map<number, { cellId: number; outcomes: Map<string, Outcome> }>> {
  const { store, graders, runner } = monitor;
  const judged = await pLimit(runner.judge?.concurrency ?? 1).map(new Set(ids), async (id) => {
    const stored = store.interactions.byId(id);
    if (!stored?.interaction) return [];
    const outcomes = await ask(
      stored.interaction,
      graders.filter(({ kind }) => kind === 'judge'),
    );
    return [[id, { cellId: stored.cellId, outcomes }] as const];
  });
  return new Map(judged.flat());
}

function dueGraders(monitor: Monitor, baseline: Baseline, onSchedule: boolean): { grader: Grader; pages: Alert[] }[] {
  const { store, config, graders, clock } = monitor;
  const unexplained = store.alerts.open().filter(({ level, cause }) => level === 'page' && cause === undefined);
  return graders.flatMap((grader) => {
    if (!frozenFor(baseline, grader)?.anchors?.length) return [];
    const instrumentId = store.instruments.find(grader);
    const last = store.judgeLog.anchorRun(baseline.id, instrumentId);
    const pages = unexplained.filter((page) => page.instrumentId === instrumentId);
    const isTime = onSchedule && clock() - (last?.at ?? baseline.at) >= (config.judge?.anchors.every ?? Infinity);
    const isResting = onSchedule && clock() - (last?.failedAt ?? 0) < RETRY_AFTER;
    return (pages.length > 0 || isTime) && !isResting ? [{ grader, pages }] : [];
  });
}

/**
 * Has the judge grade some of the baseline's records again, when one of its series has paged and, if `onSchedule`,
 * at intervals. The records are the same, so any change is the judge's. A page is labelled, and never held back.
 */
export async function checkAnchors(monitor: Monitor, onSchedule: boolean, stop?: AbortSignal): Promise<void> {
  const { store, runner, clock } = monitor;
  const baseline = store.baselines.active();
  const due = baseline && runner.judge ? dueGraders(monitor, baseline, onSchedule) : [];
  if (!baseline || due.length === 0) return;

  const ask: AskGraders = async (interaction, graders) => {
    const { verdicts } = await gradeAndBook(monitor, interaction, graders, { signal: stop });
    return new Map(verdicts.map(({ grader, outcome }) => [grader, outcome]));
  };
  const anchorsOf = (grader: Grader) => frozenFor(baseline, grader)?.anchors ?? [];
  const judged = await judgeAgain(
    monitor,
    due.flatMap(({ grader }) => anchorsOf(grader).map(({ id }) => id)),
    ask,
  );

  for (const { grader, pages } of due) {
    const instrumentId = store.instruments.idOf(grader);
    const anchors = anchorsOf(grader).flatMap(({ id, failed }) => {
      const again = judged.get(id);
      const outcome = again?.outcomes.get(grader.name);
      return again && (outcome === 'pass' || outcome === 'fail')
        ? [{ cellId: again.cellId, failed, failsNow: outcome === 'fail' }]
        : [];
    });
    if (anchors.length < anchorsOf(grader).length / 2) {
      const last = store.judgeLog.anchorRun(baseline.id, instrumentId) ?? {
        at: baseline.at,
        anchors: [],
        missedExamples: 0,
      };
      store.write(() => store.judgeLog.setAnchorRun(baseline.id, instrumentId, { ...last, failedAt: clock() }));
      continue;
    }
    const run = { at: clock(), anchors, missedExamples: await missedExamples(monitor, grader, ask) };
    store.write(() => {
      store.judgeLog.setAnchorRun(baseline.id, instrumentId, run);
      for (const page of pages) store.alerts.setCause(page.id, blame(page.evidence, flipsFor(store, page, run)));
    });
  }
}
