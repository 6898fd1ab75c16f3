import type { Alert } from '../../domain/alert.ts';
import { sliceName, versionName } from '../../domain/labels.ts';
import { MINUTE, MINUTES_PER_DAY, SECOND } from '../../domain/time.ts';
import { OUTCOMES } from '../../domain/verdict.ts';
import type { Monitor } from '../../monitor/monitor.ts';
import { voteArrivals } from '../../report/doubts.ts';
import type { SeriesReport } from '../../report/series.ts';
import type { Status } from '../../report/status.ts';
import { VERDICTS } from '../../report/verdict.ts';
import type { Exposition, MetricLabels, MetricSample } from './exposition.ts';

type Series = Pick<SeriesReport, 'grader' | 'slice' | 'quantile'>;

const LATE_PAGE_TIME = 15 * MINUTE;

/** Prometheus reserves the label `quantile` for summaries. */
function labelsOf({ grader, slice, quantile }: Series): MetricLabels {
  return { grader, slice: sliceName(slice), percentile: quantile };
}

/** 0 for each series, and 1 for each open alert, even one whose grader has since left the config. */
function flags(series: Series[], open: Alert[]): MetricSample[] {
  const nameOf = ({ grader, slice, quantile }: Series): string => `${grader} ${quantile} ${sliceName(slice)}`;
  const raised = new Map(open.map((alert) => [nameOf(alert), alert]));
  const quiet = raised.size === 0 ? series : series.filter((each) => !raised.has(nameOf(each)));
  return [
    ...quiet.map((each): MetricSample => [labelsOf(each), 0]),
    ...[...raised.values()].map((each): MetricSample => [labelsOf(each), 1]),
  ];
}

function noticeCounts(notices: Status['notices']): MetricSample[] {
  const counts = new Map<string, MetricSample>();
  for (const { kind, grader } of notices)
    counts.set(`${kind} ${grader}`, [{ kind, grader }, (counts.get(`${kind} ${grader}`)?.[1] ?? 0) + 1]);
  return [...counts.values()];
}

function versionShares({ store, clock }: Monitor): MetricSample[] {
  const to = store.interactions.extent(clock())?.to ?? 0;
  const mix = store.versions.mix({ from: to - MINUTES_PER_DAY, to });
  return mix.map(({ key, value, records }) => {
    const total = mix.reduce((sum, each) => sum + (each.key === key ? each.records : 0), 0);
    return [{ key: versionName(key), version: value }, records / total];
  });
}

/** The statistics live in the process. Alert rules only read these states. */
export function exposeQuality(metrics: Exposition, monitor: Monitor, status: Status): void {
  const { store, graders, config } = monitor;
  const { series, baseline, notices } = status;
  // An incident that was over when its records came must still be seen by a scrape or two.
  const late = store.alerts
    .foundLateSince(monitor.clock() - LATE_PAGE_TIME)
    .filter(({ closed }) => closed?.as === 'recovered');
  const open = [...store.alerts.open(), ...late];
  const alerts = (level: Alert['level'], test?: Alert['test']): Alert[] =>
    open.filter((alert) => alert.level === level && alert.test === (test ?? alert.test));
  const each = (value: (series: SeriesReport) => number | undefined): MetricSample[] =>
    series.map((one) => [labelsOf(one), value(one)]);
  const floored = series.filter(
    ({ grader, slice }) => sliceName(slice) === 'all' && config.graders[grader]?.floor !== undefined,
  );

  metrics.gauge(
    'verdict',
    '1 for the present verdict: ok, worse or cannot_tell.',
    VERDICTS.map((verdict) => [{ verdict }, Number(verdict === status.verdict)]),
  );
  metrics.gauge(
    'last_vote_timestamp_seconds',
    "When the grader's latest vote that counts arrived.",
    graders.flatMap((grader) =>
      voteArrivals(monitor, grader, 1).map((time): MetricSample => [{ grader: grader.name }, time / SECOND]),
    ),
  );
  metrics.gauge(
    'errors_alert',
    '1 while more records than in the baseline cannot be graded.',
    flags(
      graders.map(({ name }) => ({ grader: name, slice: {} })),
      alerts('page', 'errors').map((alert) => ({ ...alert, quantile: undefined })),
    ),
  );
  metrics.gauge(
    'drift_alert',
    '1 while the series is worse than the approved baseline.',
    flags(series, alerts('page', 'drift')),
  );
  metrics.gauge(
    'floor_alert',
    "1 while the pass rate is under the grader's floor.",
    flags(floored, alerts('page', 'floor')),
  );
  metrics.gauge('drift_warning', 'Present while a series looks worse, short of a page.', flags([], alerts('warning')));
  metrics.gauge(
    'alert_cause',
    "1 for an open page's cause: agent, judge, both or unknown.",
    alerts('page', 'drift')
      .filter(({ closed }) => !closed)
      .map((alert) => [{ ...labelsOf(alert), cause: alert.cause ?? 'unknown' }, 1]),
  );
  metrics.gauge(
    'series_state',
    "1 for the series' present state.",
    series.map((one) => [{ ...labelsOf(one), state: one.state }, 1]),
  );
  metrics.gauge(
    'pass_rate',
    'The share of recent votes that passed.',
    each(({ live }) => live?.rate),
  );
  metrics.gauge(
    'recent_votes',
    'The votes behind the pass rate.',
    each(({ live }) => live?.votes),
  );
  metrics.gauge(
    'baseline_pass_rate',
    "The share of the baseline's votes that passed.",
    each((one) => one.baseline?.rate),
  );
  metrics.gauge('baseline_approved_timestamp_seconds', 'When the active baseline was approved.', [
    [{}, baseline && Date.parse(baseline.approved_at) / SECOND],
  ]);
  metrics.gauge(
    'uncovered_votes_ratio',
    'The share of recent votes in cells that the baseline lacks.',
    graders.map((grader) => [{ grader: grader.name }, store.measures.uncoveredShare(store.instruments.find(grader))]),
  );
  metrics.gauge('version_share', "A version's share of the last day of sampled records.", versionShares(monitor));
  metrics.gauge('notices', 'Notices in `status`, by kind.', noticeCounts(notices));
  metrics.counter(
    'verdicts',
    'Verdicts given. One that replaces an error counts as another.',
    graders.flatMap(({ name }) => {
      const issued = store.verdicts.totals(name, 'all').get('all')?.issued;
      return OUTCOMES.map((outcome): MetricSample => [{ grader: name, outcome }, issued?.[outcome] ?? 0]);
    }),
  );
  metrics.counter(
    'critical_failures',
    'Failures of graders with risk: critical.',
    graders
      .filter(({ settings }) => settings.risk === 'critical')
      .map(({ name }) => [{ grader: name }, store.ledger.total('critical_failures', name)]),
  );
}
