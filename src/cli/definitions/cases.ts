import type { Command } from 'commander';
import { attributed, collect, command, wholeNumber } from '../arguments.ts';
import { addSuiteCommands } from './suite.ts';

function expecting(act: Command): Command {
  return attributed(act)
    .option('--id <id>', "the case's id, which is also its file's name")
    .option('--expect <path=value>', "a value that the agent's output must have; may be repeated", collect)
    .option('--forbid <phrase>', 'a phrase that the reply must not have; may be repeated', collect)
    .option('--reference <text>', 'a right answer, for the judge')
    .option('--risk <risk>', 'critical or normal');
}

export function addCases(program: Command): void {
  const group = program.command('cases').description('turn confirmed failures into golden cases');
  const load = () => import('../commands/cases.ts');
  command(
    group,
    'list',
    'list the failures that await a decision, grouped, critical ones first',
    async () => (await load()).list,
  ).option('--state <state>', 'open, accepted, rejected or all', 'open');
  command(
    group,
    'show <id>',
    'show a candidate, its examples, and the case that accepting would draft',
    async () => (await load()).display,
  ).option('--example <number>', 'which of its examples to show', wholeNumber);
  expecting(
    command(
      group,
      'accept <id>',
      'make a candidate a golden case, or let a generated draft into the gate',
      async () => (await load()).accept,
    ),
  ).option('--example <number>', 'which of its examples to use', wholeNumber);
  attributed(
    command(
      group,
      'reject <id>',
      'close a candidate; --reason is grader_wrong, duplicate or wont_fix',
      async () => (await load()).reject,
    ),
  ).option('--note <text>', 'more on why');
  attributed(command(group, 'undo <id>', "take back a candidate's last decision", async () => (await load()).undo));
  expecting(
    command(
      group,
      'add [request-id]',
      'queue a stored request, or the records of a file; with expectations, accept it too',
      async () => (await load()).add,
    ),
  ).option('--file <file>', 'a complaint that was not sampled, as a record');
  addSuiteCommands(group);
}
