import type { Baseline, Signature } from '../domain/baseline.ts';
import { countBallot } from '../pipeline/ballot-box.ts';
import type { Monitor } from '../pipeline/monitor.ts';
import { sign } from '../pipeline/sign.ts';
import { BucketChanges } from '../store/buckets.ts';

/** Makes a baseline the standard, and has the watch begin again at its end. Call it within a transaction. */
export function putInForce(monitor: Monitor, baseline: Baseline, act: string, signature: Signature): void {
  const { store } = monitor;
  const extent = store.interactions.extent();
  store.baselines.setActive(baseline.id);
  store.cells.reserve(baseline.measures.flatMap(({ reference }) => reference.cells.map(({ labels }) => labels)));
  store.alerts.supersedeAll((extent?.to ?? 1) - 1);
  store.measures.restart();

  for (const { cutoff, ...instrument } of baseline.measures) {
    if (!cutoff || !extent) continue;
    const measure = store.measures.addCutoff(store.instruments.idOf(instrument), cutoff);
    const changes = new BucketChanges();
    for (const ballot of store.verdicts.numbers(measure.instrumentId, { from: baseline.to, to: extent.to })) {
      countBallot(changes, measure, ballot);
    }
    store.buckets.apply(measure, changes);
  }
  store.ledger.raise('watch_epoch');
  sign(monitor, act, `baseline ${baseline.id}`, signature);
}
