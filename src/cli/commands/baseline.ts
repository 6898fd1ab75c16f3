import type { Command } from 'commander';
import { activateBaseline, approveBaseline, baselineNamed, regradeBaseline } from '../../baseline/approve.ts';
import { describeBaseline, previewBaseline } from '../../baseline/describe.ts';
import type { Objections } from '../../baseline/obstacles.ts';
import { BaselineRefusal } from '../../baseline/obstacles.ts';
import type { Progress } from '../../baseline/remeasure.ts';
import { type Attribution, type Baseline, summaryOf } from '../../domain/baseline.ts';
import { Refusal } from '../../domain/errors.ts';
import { formatNumber, formatTime } from '../../domain/format.ts';
import type { Monitor } from '../../monitor/monitor.ts';
import { statusOf } from '../../report/status.ts';
import { baselineRangeNamed } from '../../report/time-range.ts';
import { collect, command, requireAttributionOptions } from '../arguments.ts';
import { type Options, withMonitor } from '../context.ts';
import { withProgress } from '../progress.ts';
import { bullets, heading, page, printable, section, show, table } from '../terminal.ts';
import { rangePage } from '../views/baseline.ts';
import { alertTable } from '../views/status.ts';

interface ApproveOptions extends Options, Partial<Attribution> {
  from: string;
  to: string;
  exclude?: string[];
  dryRun?: boolean;
  force?: boolean;
}

/** Runs an act that puts a baseline in force, and shows it with whatever watching from its end has found. */
async function change(
  monitor: Monitor,
  options: Options,
  act: (onProgress: Progress) => Promise<Baseline>,
): Promise<void> {
  let doing = 'Measuring, then watching the stored minutes';
  const onProgress: Progress = (done, total) => {
    doing = `Grading again: ${formatNumber(done)} of ${formatNumber(total)} records`;
  };
  const baseline = await withProgress(
    () => doing,
    () => act(onProgress),
  );
  const status = statusOf(monitor);
  const restart = status.notices.find(({ kind }) => kind === 'restart_needed');
  if (restart) console.error(printable(restart.message));
  const alerts = status.alerts.filter(({ state }) => state === 'open');
  show(options, { ...describeBaseline(monitor, baseline), alerts }, (report) =>
    page(
      heading(`Baseline ${report.id} is in force. Watching starts at ${formatTime(report.to)} UTC.`),
      rangePage(report),
      section('Found in the records stored since', alerts, alertTable),
    ),
  );
}

function withOptions({ obstacles, exclude }: Objections): string[] {
  const options = exclude.map((range) => `--exclude ${range}`).join(' ');
  return options ? [...obstacles, `To leave it out, add ${options}`] : obstacles;
}

function worded(error: unknown): never {
  if (!(error instanceof BaselineRefusal)) throw error;
  const lines = ['The baseline was not approved.', ...withOptions(error.objections)];
  throw new Refusal([...lines, 'To approve it as it is, add --force.'].join('\n'));
}

function approve(options: ApproveOptions): Promise<void> {
  return withMonitor(options, async (monitor) => {
    const { by = '', reason = '', force } = options;
    const period = baselineRangeNamed(options, monitor.clock);
    if (!options.dryRun)
      return change(monitor, options, (onProgress) =>
        approveBaseline(monitor, { ...period, by, reason, force }, onProgress).catch(worded),
      );
    const previewed = previewBaseline(monitor, period);
    show(options, { ...previewed, obstacles: withOptions(previewed) }, (preview) =>
      page(
        heading('A dry run: nothing is approved.'),
        rangePage(preview),
        section('Approval would be refused', preview.obstacles, bullets),
      ),
    );
  });
}

function regrade(options: Options & Attribution): Promise<void> {
  const { by, reason } = options;
  return withMonitor(options, (monitor) =>
    change(monitor, options, (onProgress) => regradeBaseline(monitor, { by, reason }, onProgress)),
  );
}

function activate(id: string, options: Options & Attribution): Promise<void> {
  return withMonitor(options, (monitor) => change(monitor, options, () => activateBaseline(monitor, id, options)));
}

function list(options: Options): Promise<void> {
  return withMonitor(options, ({ store }) =>
    show(options, store.baselines.all().map(summaryOf), (baselines) =>
      baselines.length === 0
        ? 'No baseline has been approved.'
        : table(
            ['ID', 'ACTIVE', 'FROM (UTC)', 'TO', 'RECORDS', 'APPROVED', 'BY', 'REASON'],
            baselines.map((each) => [
              each.id,
              each.active ? 'yes' : 'no',
              formatTime(each.from),
              formatTime(each.to),
              formatNumber(each.records),
              formatTime(each.approved_at),
              each.approved_by,
              each.reason,
            ]),
          ),
    ),
  );
}

function display(id: string | undefined, options: Options): Promise<void> {
  return withMonitor(options, (monitor) =>
    show(options, describeBaseline(monitor, baselineNamed(monitor, id)), (report) => {
      const approval = `approved by ${report.approved_by} on ${formatTime(report.approved_at)} UTC: ${report.reason}`;
      return page(
        heading(printable(`Baseline ${report.id}${report.active ? ' (active)' : ''}, ${approval}`)),
        rangePage(report),
      );
    }),
  );
}

export function define(program: Command): void {
  const group = program.command('baseline').description('approve and inspect what the agent is compared with');
  command(group, 'approve', 'freeze [from, to) as the standard; watching starts at its end', approve)
    .requiredOption('--from <time>', 'a date, an ISO time (UTC unless it says), or how long ago, such as 14d')
    .requiredOption('--to <time>', 'the same, or now')
    .option('--by <name>', 'who approves it')
    .option('--reason <text>', 'why this range is good')
    .option('--exclude <from..to>', 'leave out an incident; may be repeated', collect)
    .option('--dry-run', 'show what would be frozen and what it could reveal, and approve nothing')
    .option('--force', 'approve despite pending work or an alert in the range');
  command(group, 'list', 'list every approved baseline', list);
  command(group, 'show [id]', 'show a baseline, by default the active one', display);
  requireAttributionOptions(command(group, 'activate <id>', 'go back to an earlier baseline', activate));
  requireAttributionOptions(
    command(group, 'regrade', "measure the baseline's records again with today's graders", regrade),
  );
}
