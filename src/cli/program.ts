import { createRequire } from 'node:module';
import { Command } from 'commander';
import { attributed, collect, command, signed, wholeNumber } from './arguments.ts';
import { addCases } from './definitions/cases.ts';
import { addForward } from './definitions/forward.ts';
import { addGate } from './definitions/gate.ts';
import { addInit } from './definitions/init.ts';
import { addInstruments } from './definitions/instruments.ts';
import { addUpkeep } from './definitions/upkeep.ts';

const { version } = createRequire(import.meta.url)('../../package.json') as { version: string };

function addBaseline(program: Command): void {
  const group = program.command('baseline').description('approve and inspect what the agent is compared with');
  const load = () => import('./commands/baseline.ts');
  command(
    group,
    'approve',
    'freeze [from, to) as the standard; watching starts at its end',
    async () => (await load()).approve,
  )
    .requiredOption('--from <time>', 'a date, an ISO time (UTC unless it says), or how long ago, such as 14d')
    .requiredOption('--to <time>', 'the same, or now')
    .option('--by <name>', 'who approves it')
    .option('--reason <text>', 'why this range is good')
    .option('--exclude <from..to>', 'leave out an incident; may be repeated', collect)
    .option('--dry-run', 'show what would be frozen and what it could reveal, and approve nothing')
    .option('--force', 'approve despite pending work or an alert in the range');
  command(group, 'list', 'list every approved baseline', async () => (await load()).list);
  command(group, 'show [id]', 'show a baseline, by default the active one', async () => (await load()).display);
  signed(command(group, 'activate <id>', 'go back to an earlier baseline', async () => (await load()).activate));
  signed(
    command(
      group,
      'regrade',
      "measure the baseline's records again with today's graders",
      async () => (await load()).regrade,
    ),
  );
}

function addInvestigation(program: Command): void {
  const alerts = program.command('alerts').description('look into pages');
  const load = () => import('./commands/alerts.ts');
  command(alerts, 'list', 'list the pages, open and closed', async () => (await load()).list);
  command(
    alerts,
    'show <id>',
    'show how bad it is, since when, where, what changed, and examples',
    async () => (await load()).display,
  );
  attributed(command(alerts, 'reset <id>', 'close an alert by hand', async () => (await load()).reset));

  const interactions = program.command('interactions').description('search what is stored');
  command(
    interactions,
    'list',
    'list stored interactions, newest first',
    async () => (await import('./commands/interactions.ts')).list,
  )
    .option('--grader <name>', 'graded by this grader')
    .option('--outcome <outcome>', 'with a verdict of pass, fail, skip or error')
    .option('--slice <key=value>', 'in this slice, or version.KEY=value; may be repeated', collect)
    .option('--from <time>', 'at or after this time')
    .option('--to <time>', 'before this time')
    .option('--conversation <id>', 'in this conversation')
    .option('--text <words>', 'with these words in a question, a reply or a tool call')
    .option('--limit <count>', 'at most so many', wholeNumber, 20);

  const audit = program.command('audit').description('see who did what');
  command(
    audit,
    'list',
    'list approvals, resets and decisions, newest first',
    async () => (await import('./commands/audit.ts')).list,
  ).option('--limit <count>', 'at most so many', wholeNumber, 100);
}

export function createProgram(): Command {
  const program = new Command('shadoweval')
    .description('Tells you when your LLM agent is worse than the release you approved.')
    .version(version)
    .option('--config <file>', 'the config file', 'shadoweval.yaml')
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();

  command(
    program,
    'demo',
    'watch a synthetic bank bot regress; needs no key, broker or config',
    async () => (await import('./commands/demo.ts')).demo,
  )
    .option('--port <port>', 'where to serve it', wholeNumber, 8470)
    .option('--dir <folder>', 'keep its config and database in this new folder')
    .option('--no-serve', 'exit after the report');
  command(
    program,
    'check',
    'validate the config, run each grader on its examples, probe Kafka and the judge',
    async () => (await import('./commands/check.ts')).check,
  );
  command(program, 'serve', 'run the sidecar', async () => (await import('./commands/serve.ts')).serve);
  command(
    program,
    'replay <files...>',
    'send JSON Lines, JSON or CSV (.gz too, - for stdin) through the pipeline',
    async () => (await import('./commands/replay.ts')).replay,
  );
  command(
    program,
    'status',
    'show the counts, series and alerts',
    async () => (await import('./commands/status.ts')).status,
  ).option('--all', 'list every slice, however many');
  command(
    program,
    'explain <request-id>',
    'show what became of one request, and why',
    async () => (await import('./commands/explain.ts')).explain,
  );
  addInit(program);
  addBaseline(program);
  addInvestigation(program);
  addCases(program);
  addUpkeep(program);
  addInstruments(program);
  addGate(program);
  addForward(program);
  return program;
}
