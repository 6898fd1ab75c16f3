import type { Command } from 'commander';
import { attributed, collect, command, wholeNumber } from '../arguments.ts';

export function addInvestigation(program: Command): void {
  const alerts = program.command('alerts').description('look into pages');
  const load = () => import('../commands/alerts.ts');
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
    async () => (await import('../commands/interactions.ts')).list,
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
    async () => (await import('../commands/audit.ts')).list,
  ).option('--limit <count>', 'at most so many', wholeNumber, 100);
}
