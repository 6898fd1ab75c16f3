import { type Cluster, clusteredRate } from '../stats/clustered.ts';
import type { CaseResult, Rate, ReleaseReport } from './report.ts';

export const isChecked = ({ outcome }: CaseResult): boolean => outcome !== 'unchecked';

/** A case already stands for all its repeats, and a scenario stands for all its cases. */
export function clustersOf(cases: readonly CaseResult[], scoreOf: (result: CaseResult) => number): Cluster[] {
  const clusters = new Map<string, Cluster>();
  for (const result of cases) {
    const scenario = result.scenario ?? result.id;
    const { size = 0, sum = 0 } = clusters.get(scenario) ?? {};
    clusters.set(scenario, { size: size + 1, sum: sum + scoreOf(result) });
  }
  return [...clusters.values()];
}

export function rateOf(cases: readonly CaseResult[]): Rate {
  const checked = cases.filter(isChecked);
  const passed = checked.filter(({ outcome }) => outcome === 'pass').length;
  const interval = clusteredRate(clustersOf(checked, ({ outcome }) => Number(outcome === 'pass')));
  return { passed, checked: checked.length, pass_rate: checked.length > 0 ? passed / checked.length : null, interval };
}

/** The worst first. */
export function sliceRates(cases: readonly CaseResult[]): ReleaseReport['slices'] {
  const members = new Map<string, CaseResult[]>();
  for (const result of cases.filter(isChecked)) {
    for (const slice of result.slices) members.getOrInsert(slice, []).push(result);
  }
  return [...members]
    .map(([slice, own]) => ({ slice, ...rateOf(own) }))
    .sort((a, b) => Number(a.pass_rate) - Number(b.pass_rate));
}
