import { SECOND } from '../../domain/time.ts';
import type { Monitor } from '../../monitor/monitor.ts';
import { budgetSpent } from '../../pipeline/grade/judge-budget.ts';
import { HOWS, type JudgeReport } from '../../report/judge.ts';
import type { Status } from '../../report/status.ts';
import type { Exposition, MetricSample } from './exposition.ts';

/** What the judge costs, and whether it can be believed. */
export function exposeJudge(metrics: Exposition, monitor: Monitor, { judges }: Status): void {
  const {
    store,
    config: { judge },
  } = monitor;
  if (!judge) return;
  const members = [judge, ...judge.panel];
  const totals = (name: Parameters<typeof store.ledger.total>[0], of = members): MetricSample[] =>
    [...new Set(of.map(({ model }) => model))].map((model) => [{ model }, store.ledger.total(name, model)]);
  metrics.counter('judge_calls', 'Requests to the judge, retries included.', totals('judge_calls'));
  metrics.counter(
    'judge_failed_calls',
    'Requests to the judge that gave no usable answer.',
    totals('judge_failed_calls'),
  );
  metrics.counter('judge_input_tokens', 'Tokens sent to the judge.', totals('judge_input_tokens'));
  metrics.counter('judge_output_tokens', 'Tokens written by the judge.', totals('judge_output_tokens'));
  const priced = members.filter((member) => member.price_per_million);
  metrics.counter(
    'judge_cost',
    'What the judge has cost, in the currency of price_per_million.',
    totals('judge_cost', priced),
  );
  metrics.gauge('judge_budget_spent_ratio', "The share of today's budget that is spent.", [[{}, budgetSpent(monitor)]]);
  metrics.counter('judge_thinned', 'Records that the budget left out.', [[{}, store.ledger.total('judge_thinned')]]);

  const each = (value: (report: JudgeReport) => number | null): MetricSample[] =>
    judges.map((report) => [{ grader: report.grader }, value(report)]);
  metrics.gauge(
    'judge_kappa',
    "Cohen's kappa against human labels.",
    each(({ kappa }) => kappa),
  );
  metrics.gauge(
    'judge_calibrated',
    '1 if enough labels gave a kappa of at least the minimum.',
    each(({ state }) => Number(state === 'calibrated')),
  );
  metrics.gauge(
    'judge_anchors_checked_timestamp_seconds',
    'When the anchors were last judged again.',
    each(({ anchors }) => anchors && Date.parse(anchors.checked_at) / SECOND),
  );
  metrics.gauge(
    'judge_moved',
    '1 while the judge is not the one that measured the baseline.',
    judges.flatMap(({ grader, moves }) =>
      HOWS.map((how): MetricSample => [{ grader, how }, Number(moves.some((move) => move.how === how))]),
    ),
  );
}
