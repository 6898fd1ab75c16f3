import { activateBaseline, approveBaseline, baselineNamed, regradeBaseline } from '../../baseline/approve.ts';
import { describeBaseline, previewBaseline } from '../../baseline/describe.ts';
import type { Objections } from '../../baseline/obstacles.ts';
import { BaselineRefusal } from '../../baseline/obstacles.ts';
import type { Progress } from '../../baseline/remeasure.ts';
import { type Baseline, type Signature, summaryOf } from '../../domain/baseline.ts';
import { Refusal } from '../../domain/errors.ts';
import { count, moment } from '../../domain/format.ts';
import type { Monitor } from '../../pipeline/monitor.ts';
import { statusOf } from '../../report/status.ts';
import { spanNamed } from '../../report/time-range.ts';
import { type Options, withMonitor } from '../context.ts';
import { withProgress } from '../progress.ts';
import { bullets, heading, page, printable, section, show, table } from '../terminal.ts';
import { spanPage } from '../views/baseline.ts';
import { alertTable } from '../views/status.ts';

interface ApproveOptions extends Options, Partial<Signature> {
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
    doing = `Grading again: ${count(done)} of ${count(total)} records`;
  };
  const baseline = await withProgress(
    () => doing,
    () => act(onProgress),
  );
  const status = statusOf(monitor);
  const restart = status.notices.find(({ kind }) => kind === 'restart_needed');
  if (restart) console.error(restart.message);
  const alerts = status.alerts.filter(({ state }) => state === 'open');
  show(options, { ...describeBaseline(monitor, baseline), alerts }, (report) =>
    page(
      heading(`Baseline ${report.id} is in force. Watching starts at ${moment(report.to)} UTC.`),
      spanPage(report),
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

export function approve(options: ApproveOptions): Promise<void> {
  return withMonitor(options, async (monitor) => {
    const { by = '', reason = '', force } = options;
    const span = spanNamed(options, monitor.clock);
    if (!options.dryRun)
      return change(monitor, options, (onProgress) =>
        approveBaseline(monitor, { ...span, by, reason, force }, onProgress).catch(worded),
      );
    const previewed = previewBaseline(monitor, span);
    show(options, { ...previewed, obstacles: withOptions(previewed) }, (preview) =>
      page(
        heading('A dry run: nothing is approved.'),
        spanPage(preview),
        section('Approval would be refused', preview.obstacles, bullets),
      ),
    );
  });
}

export function regrade(options: Options & Signature): Promise<void> {
  const { by, reason } = options;
  return withMonitor(options, (monitor) =>
    change(monitor, options, (onProgress) => regradeBaseline(monitor, { by, reason }, onProgress)),
  );
}

export function activate(id: string, options: Options & Signature): Promise<void> {
  return withMonitor(options, (monitor) => change(monitor, options, () => activateBaseline(monitor, id, options)));
}

export function list(options: Options): Promise<void> {
  return withMonitor(options, ({ store }) =>
    show(options, store.baselines.all().map(summaryOf), (baselines) =>
      baselines.length === 0
        ? 'No baseline has been approved.'
        : table(
            ['ID', 'ACTIVE', 'FROM (UTC)', 'TO', 'RECORDS', 'APPROVED', 'BY', 'REASON'],
            baselines.map((each) => [
              each.id,
              each.active ? 'yes' : 'no',
              moment(each.from),
              moment(each.to),
              count(each.records),
              moment(each.approved_at),
              each.approved_by,
              each.reason,
            ]),
          ),
    ),
  );
}

export function display(id: string | undefined, options: Options): Promise<void> {
  return withMonitor(options, (monitor) =>
    show(options, describeBaseline(monitor, baselineNamed(monitor, id)), (report) => {
      const approval = `approved by ${report.approved_by} on ${moment(report.approved_at)} UTC: ${report.reason}`;
      return page(
        heading(printable(`Baseline ${report.id}${report.active ? ' (active)' : ''}, ${approval}`)),
        spanPage(report),
      );
    }),
  );
}
