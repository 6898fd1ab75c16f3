import { createYield } from '../domain/async.ts';
import type { Baseline, FrozenMeasure } from '../domain/baseline.ts';
import { includedRanges } from '../domain/baseline.ts';
import type { Grader } from '../graders/grader.ts';
import { audit } from '../monitor/audit.ts';
import type { Monitor } from '../monitor/monitor.ts';
import { VerdictWriter } from '../pipeline/grade/verdict-writer.ts';
import { frozenBeforeUpgrade, frozenFor } from '../pipeline/watch/plans.ts';
import { instrumentOf } from '../store/instruments.ts';
import { freezeGrader } from './freeze.ts';
import { backlogOf, remeasure, whyUnmeasured } from './remeasure.ts';

const BATCH = 500;

/** Errors that were stored in format 7 cast no vote. Without one, a baseline's usual errors would look new. */
export async function countOldErrors(monitor: Monitor): Promise<void> {
  const { store, graders } = monitor;
  const upTo = store.ledger.fact('errors_uncounted_to');
  if (!upTo) return;
  const yieldIfDue = createYield();
  for (const grader of graders) {
    const ids = store.verdicts.weightlessErrors(grader, upTo);
    for (let done = 0; done < ids.length; done += BATCH) {
      store.writeUnsynced(() => {
        const writer = new VerdictWriter(monitor);
        for (const record of ids.slice(done, done + BATCH).flatMap((id) => store.interactions.byId(id) ?? [])) {
          // Another process may be doing the same.
          if (store.verdicts.vote(record.id, store.instruments.idOf(grader))?.weight === 0)
            writer.countError(record, grader);
        }
        writer.close();
      });
      await yieldIfDue();
    }
  }
  store.write(() => store.ledger.setFact('errors_uncounted_to', 0));
}

/** Changes some of the active baseline's measures, unless another baseline has been put in force meanwhile. */
function revise(
  { store }: Monitor,
  { id }: Baseline,
  change: (current: Baseline) => FrozenMeasure[] | undefined,
): void {
  store.write(() => {
    const current = store.baselines.active();
    const measures = current?.id === id && change(current);
    if (!measures) return;
    store.baselines.revise(id, measures);
    store.ledger.raise('watch_epoch');
  });
}

/** A baseline of format 7 knows neither its errors nor its usual volume. The rates that were approved stay. */
function complete(monitor: Monitor, baseline: Baseline, grader: Grader): void {
  const now = { measures: freezeGrader(monitor, grader, baseline, baseline.records) };
  revise(monitor, baseline, ({ measures }) =>
    measures.map((measure) => {
      const fresh = measure.grader === grader.name && frozenFor(now, grader, measure.cutoff?.quantile);
      return fresh ? { ...measure, errors: fresh.errors, traffic: fresh.traffic } : measure;
    }),
  );
}

/** The grader goes on where it stood, with its alerts, as the instrument that it now is. */
async function measureAgain(monitor: Monitor, baseline: Baseline, grader: Grader, stop?: AbortSignal): Promise<void> {
  const { store, log } = monitor;
  const ranges = [...includedRanges(baseline), { from: baseline.to, to: Number.MAX_SAFE_INTEGER }];
  const unanswered = await remeasure(monitor, backlogOf(store, [grader], ranges), undefined, stop);
  const problem = whyUnmeasured(monitor, baseline, grader, unanswered);
  if (problem) return log.error({ grader: grader.name, error: problem }, 'the baseline could not be measured again');

  const fresh = freezeGrader(monitor, grader, baseline, baseline.records);
  revise(monitor, baseline, (current) => {
    const former = frozenBeforeUpgrade(current, grader);
    const [first] = former;
    if (!first) return undefined;
    const [from, to] = [store.instruments.idOf(instrumentOf(first)), store.instruments.idOf(grader)];
    for (const { cutoff } of fresh) if (cutoff) store.measures.addCutoff(to, cutoff, baseline.from);
    for (const { id, cutoff } of store.measures.of(to))
      store.measures.setCursor(id, store.measures.find(from, cutoff?.quantile)?.cursor);
    store.alerts.handOver(from, to);
    const reason = `the built-in rules changed with an upgrade, so ${grader.name} measured the same records again`;
    audit(monitor, 'baseline remeasure', `baseline ${baseline.id}`, { by: 'shadoweval', reason });
    return [
      ...current.measures.filter((each) => !former.includes(each)),
      ...fresh.map((each) => ({ ...each, minEffect: first.minEffect })),
    ];
  });
}

/**
 * Keeps the active baseline in force across an upgrade. Code graders that only the built-in rules have changed measure
 * it again. The judge waits for a person's `baseline regrade`, since its calls are paid for.
 */
export async function carryOverBaseline(monitor: Monitor, stop?: AbortSignal): Promise<void> {
  await countOldErrors(monitor);
  const baseline = monitor.store.baselines.active();
  if (!baseline) return;
  for (const grader of monitor.graders) {
    const frozen = frozenFor(baseline, grader);
    if (frozen && !frozen.traffic) complete(monitor, baseline, grader);
    else if (grader.kind === 'code' && frozenBeforeUpgrade(baseline, grader).length > 0)
      await measureAgain(monitor, baseline, grader, stop);
  }
}
