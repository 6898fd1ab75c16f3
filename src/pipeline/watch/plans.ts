import type { Config } from '../../config/schema.ts';
import type { FrozenMeasure, Measurement } from '../../domain/baseline.ts';
import { type Labels, TURN_BAND } from '../../domain/labels.ts';
import { baseRates, graderRate } from '../../domain/sample-rates.ts';
import type { Quantile } from '../../domain/series.ts';
import { type MeasurePlan, type MeasureSpec, planSeries } from '../../drift/plan.ts';
import type { Grader } from '../../graders/grader.ts';
import type { Toolkit } from '../../monitor/toolkit.ts';

export function sliceKeysOf(config: Config): string[] {
  return [...config.slices, TURN_BAND];
}

export function cellRates(config: Config, grader: Grader): (labels: Labels) => number {
  const baseRateOf = baseRates(config.sample);
  return (labels) => graderRate(baseRateOf(labels), grader.settings);
}

/** What the baseline holds for this grader, if it was measured with this very instrument. */
export function frozenFor(
  baseline: Pick<Measurement, 'measures'> | undefined,
  grader: Grader,
  quantile?: Quantile,
): FrozenMeasure | undefined {
  return baseline?.measures.find(
    (measure) =>
      measure.grader === grader.name &&
      measure.fingerprint === grader.fingerprint &&
      measure.cutoff?.quantile === quantile,
  );
}

export type Plans = (grader: Grader, quantile?: Quantile) => MeasurePlan;

/** Shares the false-page budget among what the baseline froze and the floors, which need no baseline. */
export function planWatch({ config, graders }: Toolkit, baseline: Measurement | undefined): Plans {
  // A key added since the approval is in no baseline cell, and one removed is in no live cell.
  const sliceKeys = sliceKeysOf(config).filter((key) => baseline?.sliceKeys.includes(key) ?? true);
  const specs = new Map<FrozenMeasure | Grader, MeasureSpec>();
  for (const frozen of baseline?.measures ?? []) {
    const reference = frozen.reference.cells.length > 0 ? frozen.reference : undefined;
    specs.set(frozen, { sliceKeys, reference, minEffect: frozen.minEffect });
  }
  for (const grader of graders) {
    const key = frozenFor(baseline, grader) ?? grader;
    specs.set(key, {
      sliceKeys,
      minEffect: grader.settings.min_effect,
      ...specs.get(key),
      floor: grader.settings.floor,
    });
  }

  const options = baseline ?? { budget: config.drift.false_page_budget, versionCap: 0 };
  const plans = planSeries([...specs.values()], options);
  const keys = [...specs.keys()];
  return (grader, quantile) => {
    const plan = plans[keys.indexOf(frozenFor(baseline, grader, quantile) ?? grader)];
    if (!plan) throw new Error(`no plan was made for the grader ${grader.name}`);
    return plan;
  };
}

/** What the baseline holds for this grader, if nothing but an upgrade of the built-in rules has changed it since. */
export function frozenBeforeUpgrade(baseline: Measurement | undefined, grader: Grader): FrozenMeasure[] {
  const isFormer = (measure: FrozenMeasure): boolean =>
    measure.grader === grader.name && grader.formerFingerprints.includes(measure.fingerprint);
  return baseline?.measures.filter(isFormer) ?? [];
}
