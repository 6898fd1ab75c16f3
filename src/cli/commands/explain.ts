import type { Command } from 'commander';
import { explain as explanationOf } from '../../report/explain.ts';
import { command } from '../arguments.ts';
import { type Options, withMonitor } from '../context.ts';
import { page, printable, section, show } from '../terminal.ts';
import { transcript, verdictLines } from '../views/interaction.ts';

function explain(requestId: string, options: Options): Promise<void> {
  return withMonitor(options, (monitor) =>
    show(options, explanationOf(monitor, requestId), (report) =>
      page(
        printable(`${report.request_id}: ${report.summary}`),
        report.interaction && transcript(report.interaction),
        section('Verdicts', report.verdicts, verdictLines),
        section('Still waiting for', report.pending, (graders) => graders.join(', ')),
        section('Under other grader settings', report.other_verdicts, verdictLines),
      ),
    ),
  );
}

export function define(program: Command): void {
  command(program, 'explain <request-id>', 'show what became of one request, and why', explain);
}
