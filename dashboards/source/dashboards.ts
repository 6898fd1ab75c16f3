import type { Dashboard } from '@grafana/grafana-foundation-sdk/dashboard';
import { anyOf, chart, dashboard, figure, metric, oneOf, verdict } from './parts.ts';

/** Without the pod's labels, so that a line goes on across a restart. */
const gauge = (by: string, name: string, ...matchers: string[]): string =>
  `max by (${by}) (${metric(name, ...matchers)})`;
const perSecond = (by: string, name: string, ...matchers: string[]): string =>
  `sum by (${by}) (rate(${metric(`${name}_total`, ...matchers)}[$__rate_interval]))`;
const inRange = (name: string): string => `sum(increase(${metric(`${name}_total`)}[$__range]))`;
const since = (name: string): string => `time() - max(${metric(`${name}_timestamp_seconds`)})`;

const GRADERS = 'grader=~"$grader"';

function quality(): Dashboard {
  const overall = (name: string): string => gauge('grader, percentile', name, GRADERS, 'slice="all"');
  const outcome = (name: string): string =>
    `${perSecond('grader', 'verdicts', GRADERS, `outcome="${name}"`)} / ${perSecond('grader', 'verdicts', GRADERS)}`;
  const grader = '{{grader}} {{percentile}}';
  return dashboard(
    'quality',
    'quality against the baseline',
    [anyOf('grader', metric('verdicts_total'))],
    [
      verdict().span(12),
      figure('Since the last vote', 's', `time() - min(${gauge('grader', 'last_vote_timestamp_seconds', GRADERS)})`)
        .description('Of the grader that has waited longest. The verdict allows for the quiet hours of the baseline.')
        .span(12),
      figure('Series drifting', 'none', `sum(${metric('drift_alert', GRADERS)})`, 1),
      figure(
        'Graders not watched',
        'none',
        `count(${gauge('grader', 'series_state', GRADERS, 'slice="all"', 'state!~"ok|drifting"')}) or 0 * max(${metric('received_total')})`,
        1,
      ).description('Their votes do not earn ok. The console says why.'),
      figure('Age of the baseline', 's', since('baseline_approved')),
      figure('Since the last drift test', 's', since('last_watched'), 900),
      chart('Pass rate and baseline', 'percentunit', {
        [grader]: overall('pass_rate'),
        [`${grader} baseline`]: overall('baseline_pass_rate'),
      })
        .overrideByQuery('B', [{ id: 'custom.lineStyle', value: { fill: 'dash', dash: [10, 10] } }])
        .description('The rate covers the last day or so of votes, so it trails a sudden change.')
        .span(24),
      chart('Pass rate less baseline', 'percentunit', {
        [grader]: `${overall('pass_rate')} - ${overall('baseline_pass_rate')}`,
      }).description('A change in the mix of traffic moves this too. The drift test allows for that.'),
      chart('Series that page', 'none', {
        '{{grader}} drift': `sum by (grader) (${metric('drift_alert', GRADERS)})`,
        '{{grader}} floor': gauge('grader', 'floor_alert', GRADERS),
        '{{grader}} errors': gauge('grader', 'errors_alert', GRADERS),
      }).decimals(0),
      chart('Errors and skips, as a share of verdicts', 'percentunit', {
        '{{grader}} error': outcome('error'),
        '{{grader}} skip': outcome('skip'),
      }),
      chart("Versions' shares of the last day", 'percentunit', {
        '{{key}} {{version}}': gauge('key, version', 'version_share'),
      }),
    ],
  );
}

function slices(): Dashboard {
  const chosen = ['grader="$grader"', 'slice=~"$slice"'];
  const each = (name: string): string => gauge('slice, percentile', name, ...chosen);
  const slice = '{{slice}} {{percentile}}';
  return dashboard(
    'slices',
    'slices',
    [oneOf('grader', metric('series_state')), anyOf('slice', metric('series_state', 'grader="$grader"'))],
    [
      chart('Pass rate less baseline', 'percentunit', {
        [slice]: `${each('pass_rate')} - ${each('baseline_pass_rate')}`,
      }).span(24),
      chart('Pass rate', 'percentunit', { [slice]: each('pass_rate') }),
      chart('Votes behind the rate', 'short', { [slice]: each('recent_votes') }).description(
        'A rate with few votes swings by chance.',
      ),
      chart('Drifting', 'none', { [slice]: each('drift_alert') }).decimals(0),
      chart('Slices by state', 'none', {
        '{{state}}': `count by (state) (${metric('series_state', ...chosen)})`,
      }).decimals(0),
      chart('Votes in slices that the baseline lacks', 'percentunit', {
        '{{grader}}': gauge('grader', 'uncovered_votes_ratio', 'grader="$grader"'),
      }).span(24),
    ],
  );
}

function pipeline(): Dashboard {
  const fates = ['received', 'sampled_out', 'graded', 'duplicate', 'invalid'];
  const currency = 'In the currency of judge.price_per_million, without which there is no data.';
  return dashboard(
    'pipeline',
    'pipeline and judge',
    [],
    [
      figure('Since the last record', 's', since('last_received'), 3600),
      figure('Pending records', 'short', `max(${metric('pending')})`),
      figure("The judge's cost in this range", 'none', inRange('judge_cost')).decimals(2).description(currency),
      figure("Today's budget spent", 'percentunit', `max(${metric('judge_budget_spent_ratio')})`, 1),
      chart('Records', 'cps', Object.fromEntries(fates.map((fate) => [fate, perSecond('service', fate)]))),
      chart('Age of the oldest waiting record', 's', { '{{grader}}': gauge('grader', 'watermark_lag_seconds') }),
      chart('Unread in Kafka', 'short', {
        '{{topic}}': `sum by (topic) (${gauge('topic, partition', 'kafka_lag_records')})`,
      }),
      chart('Storage', 'bytes', {
        database: gauge('service', 'database_used_bytes'),
        'retention.max_size': gauge('service', 'database_limit_bytes'),
        'free on disk': gauge('service', 'disk_free_bytes'),
      }),
      chart('Since the last vote', 's', {
        '{{grader}}': `time() - ${gauge('grader', 'last_vote_timestamp_seconds')}`,
      }),
      // Totals, since a rate misses the first refusal of each status.
      chart('Requests refused so far', 'short', {
        '{{job}} {{status}}': `${gauge('job, status', 'refused_requests_total')} or sum by (job, status) (${metric('forward_refused_requests_total')})`,
      })
        .decimals(0)
        .description("No data means that none was. A forwarder's count starts again with its process."),
      chart('Invalid records', 'cps', { '{{cause}}': perSecond('cause', 'invalid_by_cause') }),
      chart('Personal values that the producer left in', 'cps', { '{{kind}}': perSecond('kind', 'masked_values') }),
      chart("The judge's cost an hour", 'none', {
        '{{model}}': `${perSecond('model', 'judge_cost')} * 3600`,
      }).description(currency),
      chart("The judge's tokens", 'cps', {
        '{{model}} in': perSecond('model', 'judge_input_tokens'),
        '{{model}} out': perSecond('model', 'judge_output_tokens'),
      }),
      chart('Calls to the judge', 'cps', {
        '{{model}}': perSecond('model', 'judge_calls'),
        '{{model}} failed': perSecond('model', 'judge_failed_calls'),
        'left out by the budget': perSecond('service', 'judge_thinned'),
      }),
      chart('Whether the judge can be believed', 'bool_yes_no', {
        '{{grader}} has moved': gauge('grader', 'judge_moved'),
        '{{grader}} is calibrated': gauge('grader', 'judge_calibrated'),
      }),
    ],
  );
}

/** By the name of each one's file. */
export const DASHBOARDS = { quality: quality(), slices: slices(), pipeline: pipeline() };
