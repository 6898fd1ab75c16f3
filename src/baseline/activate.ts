import type { Baseline, Signature } from '../domain/baseline.ts';
import type { Monitor } from '../pipeline/monitor.ts';
import { sign } from '../pipeline/sign.ts';
import { instrumentOf } from '../store/instruments.ts';

/** Makes a baseline the standard, and has the watch begin again at its end. Call it within a transaction. */
export function putInForce(monitor: Monitor, baseline: Baseline, act: string, signature: Signature): void {
  const { store } = monitor;
  const extent = store.interactions.extent();
  store.baselines.setActive(baseline.id);
  store.cells.reserve(baseline.measures.flatMap(({ reference }) => reference.cells.map(({ labels }) => labels)));
  store.alerts.supersedeAll((extent?.to ?? 1) - 1);
  store.measures.restart();

  for (const { cutoff, ...instrument } of baseline.measures) {
    if (cutoff) store.measures.addCutoff(store.instruments.idOf(instrumentOf(instrument)), cutoff, baseline.from);
  }
  store.ledger.raise('watch_epoch');
  sign(monitor, act, `baseline ${baseline.id}`, signature);
}
