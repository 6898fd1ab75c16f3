import type { Command } from 'commander';
import { attributed, collect, command } from '../arguments.ts';

export function addUpkeep(program: Command): void {
  const load = () => import('../commands/upkeep.ts');
  attributed(
    command(
      program,
      'erase [request-ids...]',
      'remove every copy of some requests, for good',
      async () => (await load()).erase,
    ),
  )
    .option('--request <id>', 'one request; may be repeated, like the next two', collect)
    .option('--conversation <id>', 'every turn of a conversation', collect)
    .option('--subject <id>', 'everything of one person, by the subject_id that was sent', collect)
    .option('--rewrite', 'write even a large database afresh, which holds up ingest meanwhile');
  command(program, 'backup <file>', 'copy the database, also while serving', async () => (await load()).backup);
  command(program, 'restore <file>', "put a backup in the database's place", async () => (await load()).restore);
}
