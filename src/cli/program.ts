import { createRequire } from 'node:module';
import { parseArgs } from 'node:util';
import { Command } from 'commander';
import { DEFAULT_CONFIG } from './arguments.ts';

const { version } = createRequire(import.meta.url)('../../package.json') as { version: string };

/** The commands in the order of `--help`, and the file that defines them. Only the one that is run is loaded. */
const COMMANDS: [names: string[], load: () => Promise<{ define(program: Command): void }>][] = [
  [['demo'], () => import('./commands/demo.ts')],
  [['init'], () => import('./commands/init.ts')],
  [['check'], () => import('./commands/check.ts')],
  [['serve'], () => import('./commands/serve.ts')],
  [['replay'], () => import('./commands/replay.ts')],
  [['status'], () => import('./commands/status.ts')],
  [['explain'], () => import('./commands/explain.ts')],
  [['baseline'], () => import('./commands/baseline.ts')],
  [['alerts'], () => import('./commands/alerts.ts')],
  [['interactions'], () => import('./commands/interactions.ts')],
  [['cases'], () => import('./commands/cases.ts')],
  [['gate'], () => import('./commands/gate.ts')],
  [['judge'], () => import('./commands/judge.ts')],
  [['mask'], () => import('./commands/mask.ts')],
  [['audit'], () => import('./commands/audit.ts')],
  [['erase'], () => import('./commands/erase.ts')],
  [['backup', 'restore'], () => import('./commands/backup.ts')],
  [['forward'], () => import('./commands/forward.ts')],
];

function takeConfig(command: Command): void {
  command.option('--config <file>', `the config file (default: ${DEFAULT_CONFIG})`);
  command.commands.forEach(takeConfig);
}

export async function createProgram(args: string[]): Promise<Command> {
  const program = new Command('shadoweval')
    .description('Tells you when your LLM agent is worse than the release you approved.')
    .enablePositionalOptions()
    .exitOverride();
  const [name = ''] = parseArgs({ args, options: { config: { type: 'string' } }, strict: false }).positionals;
  const named = COMMANDS.filter(([names]) => names.includes(name));
  // Beside a command, --version would end it with success before it had done anything.
  if (named.length === 0) program.version(version);
  for (const [, load] of named.length > 0 ? named : COMMANDS) (await load()).define(program);
  takeConfig(program);
  return program;
}
