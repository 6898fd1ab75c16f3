import { type Command, InvalidArgumentError } from 'commander';

type Action = (...parameters: never[]) => unknown;

export const DEFAULT_CONFIG = 'shadoweval.yaml';

export function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** An empty shell variable turns `--reason $WHY --dry-run` into a reason, and the dry run into an approval. */
function refuseOptionsAsValues(self: Command): void {
  const flags = ['--help', ...self.options.map(({ long }) => long)];
  for (const option of self.options) {
    const taken = [self.getOptionValue(option.attributeName())].flat().find((value) => value && flags.includes(value));
    if (taken) self.error(`error: ${option.long} has no value, and would take ${taken} for one. Give it a value.`);
  }
}

/** Adds a command whose action gets its arguments, and then its options. */
export function command(parent: Command, usage: string, description: string, action: Action): Command {
  return parent
    .command(usage)
    .description(description)
    .option('--json', 'print JSON')
    .action(async (...parameters: unknown[]) => {
      const self = parameters.at(-1) as Command;
      refuseOptionsAsValues(self);
      const options = { config: DEFAULT_CONFIG, ...self.optsWithGlobals(), ...self.opts() };
      await action(...([...self.processedArgs, options] as never[]));
    });
}

export function requireAttributionOptions(act: Command): Command {
  return act.requiredOption('--by <name>', 'who is doing this').requiredOption('--reason <text>', 'why');
}

export function offerAttributionOptions(act: Command): Command {
  return act.option('--by <name>', 'who is doing this; by default, your account').option('--reason <text>', 'why');
}
