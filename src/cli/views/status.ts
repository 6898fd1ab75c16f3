import type { Counts } from '../../domain/delivery.ts';
import { formatNumber, formatTime, plural } from '../../domain/format.ts';
import { sliceName } from '../../domain/labels.ts';
import type { SeriesState } from '../../domain/series.ts';
import { OUTCOMES } from '../../domain/verdict.ts';
import type { AlertSummary } from '../../report/alert-summary.ts';
import type { SeriesReport } from '../../report/series.ts';
import type { Status } from '../../report/status.ts';
import { bullets, type Colour, page, paint, printable, section, table } from '../terminal.ts';
import { versionLines } from './alert.ts';
import { measureName, rateWithInterval } from './rates.ts';

const STATE_COLOURS: Record<SeriesState, Colour> = {
  ok: 'green',
  drifting: 'red',
  erroring: 'red',
  insufficient_data: 'yellow',
  no_baseline: 'yellow',
  stale_baseline: 'yellow',
};
const VERDICT_LINES: Record<Status['verdict'], [text: string, Colour]> = {
  ok: ['ok. Recent traffic was compared with the approved release, and no drop was found.', 'green'],
  worse: ['worse.', 'red'],
  cannot_tell: ['cannot tell.', 'yellow'],
};
/** With more series than this, slices that need no attention are left out. */
const FULL_TABLE = 40;
const CLOSED_ALERTS = 5;

export function countsLine({ received, ...fates }: Counts): string {
  const parts = Object.entries(fates).map(([fate, value]) => `${formatNumber(value)} ${fate.replace('_', ' ')}`);
  return `${formatNumber(received)} received = ${parts.join(' + ')}`;
}

export function alertTable(alerts: AlertSummary[]): string {
  return table(
    ['ID', 'STATE', 'GRADER', 'SLICE', 'CAUSE', 'ONSET (UTC)', 'FIRED', 'PASS RATE THEN [95%]', 'BASELINE'],
    alerts.map((alert) => [
      alert.id,
      { text: alert.state, colour: alert.state === 'open' ? 'red' : undefined },
      alert.test === 'errors' ? `${alert.grader} errors` : measureName(alert),
      sliceName(alert.slice),
      alert.cause,
      formatTime(alert.onset),
      formatTime(alert.fired_at),
      rateWithInterval(alert.live),
      alert.floor === undefined ? rateWithInterval(alert.baseline) : `floor ${Number(alert.floor.toFixed(6))}`,
    ]),
  );
}

function seriesTable(series: SeriesReport[]): string {
  return table(
    ['GRADER', 'SLICE', 'STATE', 'RECENT PASS RATE [95%]', 'BASELINE', 'PASS', 'FAIL', 'SKIP', 'ERROR'],
    series.map((each) => [
      measureName(each),
      sliceName(each.slice),
      { text: each.state, colour: STATE_COLOURS[each.state] },
      rateWithInterval(each.live),
      rateWithInterval(each.baseline),
      ...OUTCOMES.map((outcome) => formatNumber(each.verdicts[outcome])),
    ]),
  );
}

export function statusPage(status: Status, all = false): string {
  const { baseline, series } = status;
  const [text, colour] = VERDICT_LINES[status.verdict];
  const shown = series.filter(
    ({ slice, state }) => all || series.length <= FULL_TABLE || state === 'drifting' || sliceName(slice) === 'all',
  );
  const closed = status.alerts.filter(({ state }) => state !== 'open');
  const alerts = [...status.alerts.filter(({ state }) => state === 'open'), ...closed.slice(-CLOSED_ALERTS)];
  const approval =
    baseline &&
    `Baseline ${baseline.id}: ${formatTime(baseline.from)} to ${formatTime(baseline.to)} UTC, approved by ${baseline.approved_by}`;
  return page(
    [paint(printable(`${status.service}: ${text}`), colour), bullets(status.reasons)].filter(Boolean).join('\n'),
    [countsLine(status.counts), approval && printable(approval)].filter(Boolean).join('\n'),
    section('Alerts', alerts, alertTable),
    alerts.length < status.alerts.length && 'Earlier alerts are in `alerts list`.',
    section('Series (rates count votes; the last four columns count all verdicts)', shown, seriesTable),
    shown.length < series.length &&
      `${plural(series.length - shown.length, 'more slice series', 'more slice series')}: see \`status --all\`.`,
    section('Version changes (UTC)', status.version_changes, versionLines),
    section(
      'Notices',
      status.notices.filter(({ message }) => !status.reasons.includes(message)),
      (notices) => bullets(notices.map(({ message }) => message)),
    ),
  );
}
