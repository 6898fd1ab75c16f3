import { type Command, Option } from 'commander';
import { command } from '../arguments.ts';

export function addSuiteCommands(cases: Command): void {
  const load = () => import('../commands/suite.ts');
  command(cases, 'export [path]', 'write the golden cases to files', async () => (await load()).exportCases)
    .addOption(
      new Option('--format <format>', 'yaml is one file a case; the others hold the whole suite')
        .choices(['yaml', 'jsonl', 'csv', 'promptfoo'])
        .default('yaml'),
    )
    .option('--out <path>', 'where to; by default gate.cases for yaml, and standard output for the others')
    .option('--dir <path>', 'the same as --out');
  command(cases, 'check', 'find faults and gaps in the golden cases', async () => (await load()).check);
  command(
    cases,
    'generate <risks_file>',
    "have the judge's model draft cases from a map of risks",
    async () => (await load()).generate,
  );
}
