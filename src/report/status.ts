import { type BaselineSummary, summaryOf } from '../domain/baseline.ts';
import type { Counts } from '../domain/delivery.ts';
import { isoOf } from '../domain/time.ts';
import type { Monitor } from '../monitor/monitor.ts';
import { type AlertSummary, summarizeAlert } from './alert-summary.ts';
import { type JudgeReport, judgeReport } from './judge.ts';
import { noticesOf } from './notices/all.ts';
import type { Notice } from './notices/notice.ts';
import { type SeriesReport, seriesReports } from './series.ts';
import type { OverallVerdict } from './verdict.ts';
import { verdictOf } from './verdict.ts';
import { type VersionChange, versionChanges } from './version-changes.ts';

export interface Status extends OverallVerdict {
  service: string;
  counts: Counts;
  last_received_at: string | null;
  baseline: BaselineSummary | null;
  series: SeriesReport[];
  alerts: AlertSummary[];
  judges: JudgeReport[];
  notices: Notice[];
  /** The latest few, oldest first. */
  version_changes: VersionChange[];
}

const VERSION_CHANGES_SHOWN = 10;
const CLOSED_ALERTS_SHOWN = 500;

/** The whole state of the monitor, as of one commit. `status`, `/api/status` and `/metrics` all show this. */
export function statusOf(monitor: Monitor): Status {
  const { store, config } = monitor;
  return store.read(() => {
    const baseline = store.baselines.active();
    const open = store.alerts.open();
    const lastReceived = store.ledger.fact('last_received_at');
    const findings = {
      counts: store.ledger.counts(),
      last_received_at: lastReceived === undefined ? null : isoOf(lastReceived),
      baseline: baseline ? summaryOf(baseline) : null,
      series: seriesReports(
        monitor,
        open.filter(({ level }) => level === 'page'),
      ),
      alerts: store.alerts.pages(CLOSED_ALERTS_SHOWN).map((alert) => summarizeAlert(monitor, alert)),
      judges: monitor.graders.flatMap((grader) => judgeReport(monitor, grader) ?? []),
      notices: noticesOf(
        monitor,
        open.filter(({ level }) => level === 'warning'),
      ),
      version_changes: versionChanges(monitor).slice(-VERSION_CHANGES_SHOWN),
    };
    return { service: config.service, ...verdictOf(monitor, findings), ...findings };
  });
}
