import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Command } from 'commander';
import { formatDuration, formatTime, plural } from '../../domain/format.ts';
import { isoOf } from '../../domain/time.ts';
import { type Status, statusOf } from '../../report/status.ts';
import { startApp } from '../../server/app.ts';
import { listCandidates } from '../../triage/list.ts';
import { command, wholeNumber } from '../arguments.ts';
import { withMonitor } from '../context.ts';
import { playDemo, type Story, writeDemoConfig } from '../demo/play.ts';
import { withProgress } from '../progress.ts';
import { untilSignalled } from '../signals.ts';
import { page, section, show } from '../terminal.ts';
import { candidateTable } from '../views/candidates.ts';
import { statusPage } from '../views/status.ts';

interface DemoOptions {
  port: number;
  dir?: string;
  serve: boolean;
  json?: boolean;
}

const NOTE = 'All of this traffic is synthetic, and no model judged it: only code graders ran.';
const TOP_CANDIDATES = 5;

function narration({ goodDays, changedAt }: Story, { alerts: [first] }: Status): string {
  const found = first
    ? `The first page came ${formatDuration(Date.parse(first.fired_at) - changedAt)} after the change.`
    : 'Nothing paged.';
  return [
    `A bank's support bot ran well for ${plural(goodDays, 'day')}, which were approved as the baseline.`,
    `On ${formatTime(isoOf(changedAt))} UTC a cheaper model and a new knowledge base began to roll out. With them`,
    `the bot now and then offers to refund past periods, against the bank's policy. ${found}`,
  ].join('\n');
}

async function demo(options: DemoOptions): Promise<void> {
  const folder = options.dir ?? mkdtempSync(join(tmpdir(), 'shadoweval-demo-'));
  const config = writeDemoConfig(folder, options.port);
  try {
    await withMonitor(
      { config },
      async (monitor) => {
        let doing = '';
        const story = await withProgress(
          () => doing,
          () =>
            playDemo(
              monitor,
              (day, days) => (doing = `Sending synthetic traffic through the pipeline: day ${day} of ${days}`),
            ),
        );
        const [status, candidates] = [statusOf(monitor), listCandidates(monitor)];
        show(options, { note: NOTE, ...status, candidates }, () =>
          page(
            NOTE,
            narration(story, status),
            statusPage(status),
            section('Failures waiting for triage', candidates.slice(0, TOP_CANDIDATES), candidateTable),
          ),
        );
        if (!options.serve) return;

        const signalled = untilSignalled();
        const app = await startApp(monitor);
        const say = options.json ? console.error : console.log;
        say(`\nOpen the console at ${app.url}/ and follow an alert to its failures. Ctrl-C stops it.`);
        say(`Metrics are at ${app.url}/metrics.`);
        say(`In another terminal, try: npx shadoweval explain ${candidates[0]?.request_id} --config ${config}`);
        await signalled;
        await app.stop();
      },
      { ifMissing: 'create' },
    );
  } finally {
    if (!options.dir) rmSync(folder, { recursive: true, force: true });
  }
}

export function define(program: Command): void {
  command(program, 'demo', 'watch a synthetic bank bot regress; needs no key, broker or config', demo)
    .option('--port <port>', 'where to serve it', wholeNumber, 8470)
    .option('--dir <folder>', 'keep its config and database in this new folder')
    .option('--no-serve', 'exit after the report');
}
