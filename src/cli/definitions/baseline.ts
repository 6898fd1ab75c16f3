import type { Command } from 'commander';
import { collect, command, signed } from '../arguments.ts';

export function addBaseline(program: Command): void {
  const group = program.command('baseline').description('approve and inspect what the agent is compared with');
  const load = () => import('../commands/baseline.ts');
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
