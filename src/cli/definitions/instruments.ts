import type { Command } from 'commander';
import { command, wholeNumber } from '../arguments.ts';

export function addInstruments(program: Command): void {
  const judge = program.command('judge').description('measure the judge');
  command(
    judge,
    'calibrate [file]',
    "compare the judge's verdicts with people's labels, from triage or from a file",
    async () => (await import('../commands/calibrate.ts')).calibrate,
  )
    .option('--labels <file>', 'the same as [file]')
    .option('--grader <name>', 'the judge grader that the labels are about')
    .option(
      '--repeat <count>',
      'judge at most so many records again, and as many without their reference',
      wholeNumber,
      20,
    )
    .option('--by <name>', 'who is doing this; by default, your account');

  const mask = program.command('mask').description('try the masker');
  command(
    mask,
    'preview <file>',
    'show what would be masked in each record; nothing is stored',
    async () => (await import('../commands/mask.ts')).preview,
  ).option('--limit <count>', 'show at most so many records; all are counted', wholeNumber, 20);
}
