import { existsSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { loadConfig } from '../../config/load.ts';
import type { Config } from '../../config/schema.ts';
import { UsageError } from '../../domain/errors.ts';
import { checkSuite } from '../../golden/check.ts';
import { exportFile, exportFolder, takenBack } from '../../golden/export.ts';
import { type Format, render } from '../../golden/formats.ts';
import { generateCases } from '../../golden/generate.ts';
import { mergedSuite } from '../../golden/merged-suite.ts';
import { leftOutOfPromptfoo } from '../../golden/promptfoo.ts';
import { createMasker } from '../../mask/masker.ts';
import { createToolkit } from '../../monitor/toolkit.ts';
import { Store } from '../../store/store.ts';
import { command } from '../arguments.ts';
import type { Options } from '../context.ts';
import { withProgress } from '../progress.ts';
import { show } from '../terminal.ts';
import { checkPage, exportNotes, filePage, folderPage, generationPage } from '../views/suite.ts';

interface ExportOptions extends Options {
  format: Format | 'yaml';
  out?: string;
  dir?: string;
}

/** These commands also run in a checkout that has no database, and must not leave one there. */
async function withStoreIfAny(options: Options, work: (config: Config, store?: Store) => unknown): Promise<void> {
  const config = loadConfig(options.config);
  const store = existsSync(config.database)
    ? new Store(config.database, { masker: createMasker(config.mask) })
    : undefined;
  try {
    await work(config, store);
  } finally {
    store?.close();
  }
}

function exportCases(path: string | undefined, options: ExportOptions): Promise<void> {
  const [out, another] = new Set([path, options.out, options.dir].filter(Boolean));
  if (another) throw new UsageError(`Both ${out} and ${another} are given as the place to write. Give one.`);
  const { format } = options;
  return withStoreIfAny(options, (config, store) => {
    if (!store && mergedSuite(config).length === 0) {
      throw new UsageError(
        `There is nothing to export: ${config.database} is not there, and ${config.gate.cases} holds no accepted case. Check both in the config.`,
      );
    }
    if (format === 'yaml') {
      const cases = exportFolder(out ?? config.gate.cases, config, store);
      show(options, { cases, taken_back: takenBack(config, store) }, folderPage);
      if (cases.some(({ outcome }) => outcome === 'blocked' || outcome === 'outdated')) process.exitCode = 1;
      return;
    }
    const cases = mergedSuite(config, store);
    const file = out === undefined ? undefined : exportFile(out, format, cases, config, store);
    const left_out = format === 'promptfoo' ? leftOutOfPromptfoo(cases, config) : [];
    const notes = { left_out, taken_back: takenBack(config, store) };
    if (file) return show(options, { file, total: cases.length, ...notes }, filePage);
    process.stdout.write(render(format, cases, config));
    const aside = exportNotes(notes);
    if (aside) console.error(aside);
  });
}

function check(options: Options): Promise<void> {
  return withStoreIfAny(options, (config, store) => {
    const report = checkSuite(config, store?.cells.values());
    show(options, report, checkPage);
    if (!report.ok) process.exitCode = 1;
  });
}

function generate(risksFile: string, options: Options): Promise<void> {
  return withStoreIfAny(options, async (config, store) => {
    const report = await withProgress(
      () => 'Waiting for the model',
      () => generateCases(createToolkit(config, Date.now), risksFile, store?.goldenCases.all()),
    );
    show(options, report, generationPage);
    if (report.batches.some(({ error }) => error)) process.exitCode = 2;
  });
}

export function addSuiteCommands(cases: Command): void {
  command(cases, 'export [path]', 'write the golden cases to files', exportCases)
    .addOption(
      new Option('--format <format>', 'yaml is one file a case; the others hold the whole suite')
        .choices(['yaml', 'jsonl', 'csv', 'promptfoo'])
        .default('yaml'),
    )
    .option('--out <path>', 'where to; by default gate.cases for yaml, and standard output for the others')
    .option('--dir <path>', 'the same as --out');
  command(cases, 'check', 'find faults and gaps in the golden cases', check);
  command(cases, 'generate <risks_file>', "have the judge's model draft cases from a map of risks", generate);
}
