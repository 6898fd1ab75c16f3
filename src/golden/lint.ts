import type { Config } from '../config/schema.ts';
import type { GoldenCase } from '../domain/golden-case.ts';
import { canonical } from '../domain/json.ts';
import { OTHER, parseLabel } from '../domain/labels.ts';
import { TOOL_CALLED } from '../graders/when.ts';
import { labelsOf } from './case.ts';
import { QueryIndex } from './query-index.ts';
import { placeOf } from './soundness.ts';
import type { SuiteCase } from './suite.ts';

/** The same words after another history, or with other tool results, are another test. */
export function* repeatedQueries(cases: SuiteCase[]): Generator<string> {
  const index = new QueryIndex<SuiteCase>();
  for (const each of cases) {
    const { query, history, tool_results } = each.case;
    const found = index.add(query, each, canonical([history, tool_results]));
    if (!found || (!found.exact && scenarioOf(found.like.case) === scenarioOf(each.case))) continue;
    const [kind, remedy] = found.exact ? ['duplicate', ''] : ['near-duplicate', ', or give both the same scenario'];
    yield `${placeOf(each)}: the query is a ${kind} of ${placeOf(found.like)}. Remove one${remedy}.`;
  }
}

export function scenarioOf({ scenario, id }: GoldenCase): string {
  return scenario ?? id;
}

/** A metric judges a live request and not a reply, and the judge blocks only under a `min_judge`. */
export function canFail(golden: GoldenCase, config: Config): boolean {
  if (Object.keys(golden.expect).length > 0 || golden.forbidden.length > 0) return true;
  const labels = labelsOf(golden, config);
  const judgeBlocks = (golden.min_judge ?? config.gate.min_judge ?? 0) > 0;
  return Object.values(config.graders).some(
    ({ type, when }) =>
      type !== 'metric' &&
      (type !== 'judge' || judgeBlocks) &&
      Object.entries(when).every(([key, values]) => key === TOOL_CALLED || values.includes(labels[key] ?? '')),
  );
}

/** Slices that the config names, or that production has shown for a watched key, and that no case is in. */
export function uncoveredSlices(cases: GoldenCase[], config: Config, seen?: Map<string, string[]>): string[] {
  const named = (values: [string, string[] | undefined][]): string[] =>
    values.flatMap(([key, each = []]) => (key === TOOL_CALLED ? [] : each.map((value) => `${key}=${value}`)));
  const watched = new Set([
    ...Object.values(config.graders).flatMap(({ when }) => named(Object.entries(when))),
    ...Object.keys(config.sample.slices).flatMap((label) => parseLabel(label)?.join('=') ?? []),
    ...named(config.slices.map((key) => [key, seen?.get(key)?.filter((value) => value !== OTHER)])),
  ]);
  for (const golden of cases)
    for (const label of Object.entries(labelsOf(golden, config))) watched.delete(label.join('='));
  return [...watched].sort();
}
