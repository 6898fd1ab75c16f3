import { z } from 'zod';
import { UsageError } from '../domain/errors.ts';
import { plural } from '../domain/format.ts';
import { parseIfJson } from '../domain/json.ts';
import type { Labels } from '../domain/labels.ts';
import { readText } from '../domain/text.ts';
import { clusteredChange } from '../stats/clustered.ts';
import { casesNeeded } from '../stats/sample-size.ts';
import { signTest } from '../stats/sign-test.ts';
import { clustersOf, isChecked } from './rates.ts';
import { CASE_OUTCOMES, type CaseResult, type GateReport, idsOf, type RunComparison, someOf } from './report.ts';

const labels = z.record(z.string(), z.string());
const release = z.object({
  versions: labels,
  cases: z.array(z.object({ id: z.string(), digest: z.string(), outcome: z.enum(CASE_OUTCOMES) })),
});
const approvedReport = z.object({
  verdict: z.string(),
  tier: z.string(),
  repeats: z.number(),
  graders: labels,
  candidates: z.tuple([release]),
});

export type Approved = z.output<typeof approvedReport>;
type Run = Pick<GateReport, 'tier' | 'repeats' | 'graders'> & { versions: Labels; cases: CaseResult[] };

export function readApproved(path: string): Approved {
  const { data } = approvedReport.safeParse(parseIfJson(readText(path)));
  if (data) return data;
  throw new UsageError(
    `${path}: this is not the JSON report of a finished run of one candidate. Write one with --report.`,
  );
}

function changedKeys(before: Labels, after: Labels): string[] {
  return Object.keys({ ...before, ...after }).filter((key) => before[key] !== after[key]);
}

export function compare(run: Run, approved: Approved): { comparison: RunComparison; warnings: string[] } {
  const [{ cases: earlier, versions }] = approved.candidates;
  // A case that had no answer then would count as fixed now, and cancel out one that broke.
  const before = new Map(earlier.flatMap((each) => (['pass', 'fail'].includes(each.outcome) ? [[each.id, each]] : [])));
  const checked = run.cases.filter(isChecked);
  const shared = checked.filter(({ id }) => before.has(id));
  const passedBefore = ({ id }: CaseResult): boolean => before.get(id)?.outcome === 'pass';
  const changeIn = (result: CaseResult): number => Number(result.outcome === 'pass') - Number(passedBefore(result));
  const fixed = idsOf(shared.filter((result) => changeIn(result) > 0));
  const broke = idsOf(shared.filter((result) => changeIn(result) < 0));
  const scenarios = clustersOf(shared, changeIn);
  const better = scenarios.filter(({ sum }) => sum > 0).length;
  const worse = scenarios.filter(({ sum }) => sum < 0).length;
  const [passes, gain] = [shared.filter(passedBefore).length, fixed.length - broke.length];
  const comparison: RunComparison = {
    shared: shared.length,
    fixed,
    broke,
    // One division of whole numbers: 0.985 − 0.995 is not −0.01 in floating point, and −2 / 200 is.
    change: shared.length > 0 ? gain / shared.length : null,
    interval: clusteredChange(scenarios),
    p_value: Math.min(1, 2 * signTest(Math.max(better, worse), Math.min(better, worse))),
    cases_needed: gain === 0 ? null : casesNeeded(passes / shared.length, (passes + gain) / shared.length),
    versions_changed: changedKeys(versions, run.versions),
  };

  const now = new Set(idsOf(checked));
  const apart = (what: string, ids: string[]): string | false =>
    ids.length > 0 && `${plural(ids.length, 'case')} ${what}: ${someOf(ids)}.`;
  // Only a full run has the judge's graders to compare.
  const regraded = changedKeys(approved.graders, run.graders).filter(
    (name) => approved.tier === run.tier || (name in approved.graders && name in run.graders),
  );
  const warnings = [
    comparison.versions_changed.length > 1 &&
      `More than one version changed at once (${someOf(comparison.versions_changed)}), so no difference can be put down to one of them.`,
    approved.verdict !== 'passed' && 'The approved report is of a run that was itself blocked.',
    approved.tier !== run.tier && `The approved report is of the ${approved.tier} tier, and this run of ${run.tier}.`,
    approved.repeats !== run.repeats &&
      `The approved report had --repeats ${approved.repeats}, and this run ${run.repeats}. More repeats are harder to pass.`,
    regraded.length > 0 && `Graders changed since the approved report: ${someOf(regraded)}.`,
    apart('not compared, having no result in the approved report', idsOf(checked.filter(({ id }) => !before.has(id)))),
    approved.tier === run.tier &&
      apart(
        'in the approved report and no longer checked',
        [...before.keys()].filter((id) => !now.has(id)),
      ),
    apart(
      'edited since the approved report',
      idsOf(shared.filter(({ id, digest }) => before.get(id)?.digest !== digest)),
    ),
  ];
  return { comparison, warnings: warnings.filter((warning) => warning !== false) };
}
