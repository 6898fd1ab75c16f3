import type { Command } from 'commander';
import { command, wholeNumber } from '../arguments.ts';

export function addForward(program: Command): void {
  command(
    program,
    'forward',
    'sample and mask records, and write them to the topic that the monitor reads',
    async () => (await import('../commands/forward.ts')).forward,
  ).option('--port <port>', 'listen here, not on http.port', wholeNumber);
}
