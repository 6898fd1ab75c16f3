import { existsSync } from 'node:fs';
import { loadConfig } from '../../config/load.ts';
import type { Config } from '../../config/schema.ts';
import { UsageError } from '../../domain/errors.ts';
import { createToolkit } from '../../pipeline/toolkit.ts';
import { Store } from '../../store/store.ts';
import { checkSuite } from '../../suite/check.ts';
import { exportFile, exportFolder, takenBack } from '../../suite/export.ts';
import { type Format, render } from '../../suite/formats.ts';
import { generateCases } from '../../suite/generate.ts';
import { leftOutOfPromptfoo } from '../../suite/promptfoo.ts';
import { wholeSuite } from '../../suite/whole.ts';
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
  const store = existsSync(config.database) ? new Store(config.database) : undefined;
  try {
    await work(config, store);
  } finally {
    store?.close();
  }
}

export function exportCases(path: string | undefined, options: ExportOptions): Promise<void> {
  const [out, another] = new Set([path, options.out, options.dir].filter(Boolean));
  if (another) throw new UsageError(`Both ${out} and ${another} are given as the place to write. Give one.`);
  const { format } = options;
  return withStoreIfAny(options, (config, store) => {
    if (format === 'yaml') {
      const cases = exportFolder(out ?? config.gate.cases, config, store);
      show(options, { cases, taken_back: takenBack(config, store) }, folderPage);
      if (cases.some(({ outcome }) => outcome === 'blocked' || outcome === 'outdated')) process.exitCode = 1;
      return;
    }
    const cases = wholeSuite(config, store);
    const file = out === undefined ? undefined : exportFile(out, format, cases, config, store);
    const left_out = format === 'promptfoo' ? leftOutOfPromptfoo(cases, config) : [];
    const notes = { left_out, taken_back: takenBack(config, store) };
    if (file) return show(options, { file, total: cases.length, ...notes }, filePage);
    process.stdout.write(render(format, cases, config));
    const aside = exportNotes(notes);
    if (aside) console.error(aside);
  });
}

export function check(options: Options): Promise<void> {
  return withStoreIfAny(options, (config, store) => {
    const report = checkSuite(config, store?.cells.values());
    show(options, report, checkPage);
    if (!report.ok) process.exitCode = 1;
  });
}

export function generate(risksFile: string, options: Options): Promise<void> {
  return withStoreIfAny(options, async (config, store) => {
    const report = await withProgress(
      () => 'Waiting for the model',
      () => generateCases(createToolkit(config, Date.now), risksFile, store?.goldenCases.all()),
    );
    show(options, report, generationPage);
    if (report.batches.some(({ error }) => error)) process.exitCode = 2;
  });
}
