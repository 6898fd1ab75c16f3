import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import type { Command } from 'commander';
import { UsageError } from '../../domain/errors.ts';
import { formatNumber, plural } from '../../domain/format.ts';
import type { Interaction } from '../../domain/interaction.ts';
import { textOf } from '../../domain/json.ts';
import { command } from '../arguments.ts';
import type { Options } from '../context.ts';
import { type ConfigProposal, settingsOf } from '../init/proposal.ts';
import { propose, starter } from '../init/propose.ts';
import { render } from '../init/render.ts';
import { readSample } from '../init/sample.ts';
import { withProgress } from '../progress.ts';
import { bullets, heading, page, printable, section, show } from '../terminal.ts';
import { transcript } from '../views/interaction.ts';

const SHOWN_CHARACTERS = 400;
const SHOWN_CALLS = 5;

/** The graded turn, short enough to take in at a glance. */
function preview(example: Interaction): string {
  const cut = (text: string): string =>
    text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS).toWellFormed()}…` : text;
  const turn = {
    input: cut(example.input),
    tool_calls: example.tool_calls.slice(-SHOWN_CALLS),
    output: cut(textOf(example.output)),
  };
  const title = heading(printable(`Record ${example.request_id}, as it was read and masked`));
  return `${title}\n${transcript({ ...example, ...turn, earlier_turns: [], context: example.context.slice(0, 1) })}`;
}

function summary(
  { sample, example, graders, warnings }: ConfigProposal,
  file: string | undefined,
  config: string,
): string {
  const origin = sample?.export_of ? ` of ${sample.export_of}` : '';
  const source = sample
    ? `, from ${plural(sample.records, 'record')}${origin} (${formatNumber(sample.valid)} valid)`
    : '';
  const option = config === 'shadoweval.yaml' ? '' : ` --config ${config}`;
  const chosen = graders.filter(({ doubtful }) => !doubtful).map(({ key, why }) => `${key}: ${why}`);
  return page(
    printable(`Wrote ${config}${source}.`),
    example && preview(example),
    section('Graders', chosen, bullets),
    section('Check these', warnings, bullets),
    printable(`Read it, then run: shadoweval ${file ? `replay ${file}` : 'check'}${option}`),
  );
}

async function init(file: string | undefined, options: Options & { force?: boolean }): Promise<void> {
  const { config, force } = options;
  if (existsSync(config)) {
    if (!force)
      throw new UsageError(`${config}: this file exists. Replace it with --force, or name another with --config.`);
    if (file && existsSync(file) && realpathSync(file) === realpathSync(config))
      throw new UsageError(`${config}: this is the sample itself. Name another file with --config.`);
  }
  const folder = dirname(resolve(config));
  const service = basename(folder).replace(/[^\p{L}\p{N}_-]+/gu, '-') || 'agent';
  const proposal = file
    ? await withProgress(
        () => 'Reading the sample and trying graders on it',
        async () => propose(await readSample(file), service),
      )
    : starter(service);
  mkdirSync(folder, { recursive: true });
  writeFileSync(config, render(proposal, realpathSync(folder)), { flag: force ? 'w' : 'wx' });
  const { sample = null, example = null, warnings } = proposal;
  show(options, { file: config, sample, example, config: settingsOf(proposal), warnings }, () =>
    summary(proposal, file, config),
  );
}

export function define(program: Command): void {
  command(
    program,
    'init [sample_file]',
    'write a config; from a sample of your records, with fields, slices and graders to suit them',
    init,
  ).option('--force', 'replace the config if there is one');
}
