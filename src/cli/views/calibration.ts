import type { Calibrated, CalibrationReport } from '../../calibration/calibrate.ts';
import type { Contrast } from '../../calibration/influences.ts';
import { formatNumber, percent, plural } from '../../domain/format.ts';
import type { Estimate } from '../../stats/agreement.ts';
import { bullets, heading, page, paint, printable, table } from '../terminal.ts';

const SOURCES: Record<CalibrationReport['source'], string> = {
  decisions: "people's decisions",
  stored: 'labels for stored records',
  records: 'labelled records, judged now',
  pairs: 'pairs of verdicts and labels',
};

function figure(name: string, estimate: Estimate | null, meaning: string, write = percent): string[] {
  if (!estimate) return [name, 'unknown', '', meaning];
  return [name, write(estimate.value), `${write(estimate.low)} to ${write(estimate.high)}`, meaning];
}

function figures(report: CalibrationReport): string {
  const { repeatability: again, judgeFailureRate } = report;
  const own = judgeFailureRate === null ? '' : `; the judge says ${percent(judgeFailureRate)}`;
  const erred = again?.errors ? `; it erred on ${formatNumber(again.errors)} more` : '';
  return table(
    ['', 'VALUE', '95% INTERVAL', ''],
    [
      figure("Cohen's kappa", report.kappa, 'agreement beyond chance', (value) => value.toFixed(4)),
      figure('Raw agreement', report.agreement, ''),
      figure('Sensitivity', report.sensitivity, 'of what people fail, the judge fails'),
      figure('Specificity', report.specificity, 'of what people pass, the judge passes'),
      figure('Precision', report.precision, 'of what the judge fails, people fail'),
      figure(
        report.weighted ? 'Corrected failure rate' : 'Failure rate in the file',
        report.failureRate,
        `by people's labels${own}`,
      ),
      ...(again
        ? [
            figure(
              'Repeatability',
              again.same,
              `same verdict on ${plural(again.records, 'record')} judged again${erred}`,
            ),
          ]
        : []),
    ],
  );
}

function contrast({ first, second, records, differs }: Contrast, firstIs: string, secondIs: string): string {
  const finding = differs ? 'more than chance explains' : 'no clear difference';
  return `Agreement is ${percent(first.value)} ${firstIs} and ${percent(second.value)} ${secondIs}, on ${plural(records, 'record')}: ${finding}.`;
}

function remarks({ weighted, agreement, reference, length, repeatability, notes }: CalibrationReport): string[] {
  const sampling = weighted
    ? "The figures are weighted to the judge's failure rate on its stored verdicts. The table holds plain counts."
    : 'The figures describe this file. They hold for your traffic only if it is a random sample of that.';
  const unmeasured = Object.entries({
    repeatability,
    'the effect of the reference': reference,
    'the effect of length': length,
  })
    .filter(([, measured]) => !measured)
    .map(([name]) => name);
  return [
    ...notes,
    agreement && sampling,
    reference && contrast(reference, 'with the reference', 'without it'),
    length && contrast(length, `on replies of up to ${plural(length.median, 'character')}`, 'on longer ones'),
    unmeasured.length > 0 && `Not measured: ${unmeasured.join(', ')}.`,
  ].filter((remark) => typeof remark === 'string');
}

function calibrationPage(report: CalibrationReport): string {
  const { grader, source, items, errors, skips, confusion, state, stored } = report;
  const apart = `${plural(errors, 'judge error')} and ${plural(skips, 'skip')} apart`;
  const unstored =
    source === 'pairs' ? "Not stored. Pairs become a grader's calibration only with --grader NAME." : 'Not stored.';
  return page(
    heading(printable(`${grader ?? 'The judge'}: ${plural(items, 'label')}, from ${SOURCES[source]}; ${apart}`)),
    items > 0 && figures(report),
    items > 0 &&
      table(
        ['', 'PEOPLE FAIL', 'PEOPLE PASS'],
        [
          ['Judge fails', formatNumber(confusion.fail.fail), formatNumber(confusion.fail.pass)],
          ['Judge passes', formatNumber(confusion.pass.fail), formatNumber(confusion.pass.pass)],
        ],
      ),
    bullets(remarks(report)),
    `${paint(report.conclusion, state === 'calibrated' ? 'green' : 'red')}\n${stored ? "Stored for the grader's current fingerprint." : unstored}`,
  );
}

export function calibratedPage({ calibrations, spent, unlabelled, rejected }: Calibrated): string {
  return page(
    ...calibrations.map(calibrationPage),
    unlabelled + rejected.length > 0 &&
      `Left out of the file: ${plural(unlabelled, 'row')} with no label, and ${formatNumber(rejected.length)} invalid.`,
    spent.calls > 0 &&
      `This took ${plural(spent.calls, 'judge call')}${spent.cost > 0 ? `, costing ${spent.cost.toPrecision(2)}` : ''}. --repeat limits the second calls.`,
  );
}
