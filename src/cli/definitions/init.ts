import type { Command } from 'commander';
import { command } from '../arguments.ts';

export function addInit(program: Command): void {
  command(
    program,
    'init [sample_file]',
    'write a config; from a sample of your records, with fields, slices and graders to suit them',
    async () => (await import('../commands/init.ts')).init,
  ).option('--force', 'replace the config if there is one');
}
