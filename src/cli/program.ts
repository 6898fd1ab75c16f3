import { createRequire } from 'node:module';
import { Command } from 'commander';
import { command, DEFAULT_CONFIG, wholeNumber } from './arguments.ts';
import { addBaseline } from './definitions/baseline.ts';
import { addCases } from './definitions/cases.ts';
import { addForward } from './definitions/forward.ts';
import { addGate } from './definitions/gate.ts';
import { addInit } from './definitions/init.ts';
import { addInstruments } from './definitions/instruments.ts';
import { addInvestigation } from './definitions/investigation.ts';
import { addUpkeep } from './definitions/upkeep.ts';

const { version } = createRequire(import.meta.url)('../../package.json') as { version: string };

function takeConfig(command: Command): void {
  command.option('--config <file>', `the config file (default: ${DEFAULT_CONFIG})`);
  command.commands.forEach(takeConfig);
}

export function createProgram(): Command {
  const program = new Command('shadoweval')
    .description('Tells you when your LLM agent is worse than the release you approved.')
    .version(version)
    // Otherwise --version, wherever it stood, would end any command with success before it had done anything.
    .enablePositionalOptions()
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
  takeConfig(program);
  return program;
}
