import { type Command, InvalidArgumentError } from 'commander';

type Action = (...parameters: never[]) => unknown;

export function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** Adds a command that reports, and that loads its code only when it is run, so that each one starts quickly. */
export function command(parent: Command, usage: string, description: string, load: () => Promise<Action>): Command {
  return parent
    .command(usage)
    .description(description)
    .option('--json', 'print JSON')
    .action(async (...parameters: unknown[]) => {
      const self = parameters.at(-1) as Command;
      await (await load())(...([...self.processedArgs, self.optsWithGlobals()] as never[]));
    });
}

export function signed(act: Command): Command {
  return act.requiredOption('--by <name>', 'who is doing this').requiredOption('--reason <text>', 'why');
}

export function attributed(act: Command): Command {
  return act.option('--by <name>', 'who is doing this; by default, your account').option('--reason <text>', 'why');
}
