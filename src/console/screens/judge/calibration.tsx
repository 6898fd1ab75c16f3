import type { JSX } from 'preact';
import type { CalibrationReport } from '../../../calibration/calibrate.ts';
import { formatNumber, percent, plural } from '../../../domain/format.ts';
import type { Estimate } from '../../../stats/agreement.ts';
import { Message, Remarks } from '../../parts/message.tsx';
import { Table } from '../../parts/table.tsx';

type Figure = [name: string, estimate: Estimate | null, meaning: string, write?: (value: number) => string];

function figuresOf(report: CalibrationReport): Figure[] {
  return [
    ["Cohen's kappa", report.kappa, 'Agreement beyond chance', (value) => value.toFixed(2)],
    ['Raw agreement', report.agreement, 'The judge and people say the same'],
    ['Sensitivity', report.sensitivity, 'Of what people fail, the judge fails'],
    ['Specificity', report.specificity, 'Of what people pass, the judge passes'],
    ['Precision', report.precision, 'Of what the judge fails, people fail'],
    [report.weighted ? 'Corrected failure rate' : 'Failure rate in the file', report.failureRate, "By people's labels"],
    ['Repeatability', report.repeatability?.same ?? null, 'The same verdict when asked again'],
  ];
}

export function Calibration({ report }: { report: CalibrationReport }): JSX.Element {
  const { state, conclusion, items, errors, skips, confusion, notes, weighted } = report;
  const basis = weighted
    ? "The figures are weighted to the judge's failure rate on its stored verdicts."
    : 'The figures hold for your traffic only if the labels are a random sample of it.';
  return (
    <>
      <p class={`callout ${state === 'calibrated' ? 'plain' : 'unsure'}`}>
        <Message text={conclusion} />
      </p>
      {items > 0 && (
        <div class="columns">
          <Table
            rows={figuresOf(report)}
            columns={{
              Figure: ([name]) => name,
              Value: ([, estimate, , write = percent]) => (estimate ? <b>{write(estimate.value)}</b> : 'Not measured'),
              '95% interval': ([, estimate, , write = percent]) =>
                estimate && `${write(estimate.low)} to ${write(estimate.high)}`,
              Meaning: ([, , meaning]) => <span class="muted">{meaning}</span>,
            }}
          />
          <Table
            rows={['fail', 'pass'] as const satisfies string[]}
            columns={{
              Counts: (verdict) => (verdict === 'fail' ? 'Judge fails' : 'Judge passes'),
              'People fail': (verdict) => formatNumber(confusion[verdict].fail),
              'People pass': (verdict) => formatNumber(confusion[verdict].pass),
            }}
          />
        </div>
      )}
      <Remarks
        texts={[
          `${plural(items, 'label')}, with ${plural(errors, 'judge error')} and ${plural(skips, 'skip')} apart. ${report.agreement ? basis : ''}`,
          ...notes,
        ]}
      />
    </>
  );
}
