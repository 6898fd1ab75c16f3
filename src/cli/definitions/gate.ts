import { type Command, InvalidArgumentError, Option } from 'commander';
import { collect, command, wholeNumber } from '../arguments.ts';

const MOST = 1000;

function smallCount(text: string): number {
  const value = wholeNumber(text);
  if (value < 1 || value > MOST) throw new InvalidArgumentError(`Give a number from 1 to ${MOST}.`);
  return value;
}

export function addGate(program: Command): void {
  command(
    program,
    'gate',
    'run the golden cases against a candidate, and decide the release',
    async () => (await import('../commands/gate.ts')).gate,
  )
    .option('--agent <[name=]url>', 'post each case to this agent; may be repeated', collect)
    .option(
      '--answers <[name=]file>',
      "read recorded answers, with the case's id as request_id; may be repeated",
      collect,
    )
    .addOption(
      new Option('--tier <tier>', 'pr runs only code checks, on critical cases')
        .choices(['pr', 'full'])
        .default('full'),
    )
    .option('--repeats <count>', 'answers to each case, all of which must pass', smallCount, 1)
    .option('--against <report>', "compare with an approved run's report.json, or its folder")
    .option('--report <folder>', 'write report.json, report.md and junit.xml here')
    .option('--header <name: value>', 'send this to every agent; may be repeated', collect)
    .option('--concurrency <count>', 'requests to an agent at a time', smallCount, 4)
    .option('--timeout <duration>', 'for one request to an agent', '60s');
}
