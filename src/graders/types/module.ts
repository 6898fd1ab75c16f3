import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import { duration, size } from '../../domain/quantity.ts';
import { readText } from '../../domain/text.ts';
import { commonSettings } from '../common-settings.ts';
import type { Check, GraderContext } from '../grader.ts';
import { ModuleRunner } from '../module/runner.ts';

const RELATIVE_IMPORT = /(?:from|import|require)\s*\(?\s*['"](\.{1,2}\/[^'"]+)['"]/g;
const ENDINGS = ['', '.ts', '.js', '.json', '/index.ts', '/index.js'];

/** A module's text, and that of the files it imports by a relative path: a rule moved to one of those is still its rule. */
function sourcesOf(file: string): string[] {
  const paths = new Set([file]);
  const sources: string[] = [];
  for (const path of paths) {
    // A checkout on Windows must give the same fingerprint.
    const text = readText(path).replaceAll('\r\n', '\n');
    sources.push(text);
    for (const [, specifier = ''] of text.matchAll(RELATIVE_IMPORT)) {
      const base = resolve(dirname(path), specifier);
      const spellings = [...ENDINGS.map((ending) => base + ending), base.replace(/\.js$/, '.ts')];
      const found = spellings.find((each) => existsSync(each) && statSync(each).isFile());
      if (found) paths.add(found);
    }
  }
  return sources;
}

export const moduleSettings = z.strictObject({
  ...commonSettings,
  type: z.literal('module'),
  file: z.string().min(1),
  timeout: duration.prefault('2s'),
  memory: size.prefault('128MB'),
});

export function moduleCheck(settings: z.output<typeof moduleSettings>, { policy, clock }: GraderContext): Check {
  const sources = sourcesOf(settings.file);
  const runner = new ModuleRunner(settings, policy, clock);
  return {
    run: (interaction, stop) => runner.run(interaction, stop),
    load: (stop) => runner.load(stop),
    failingExamples: () => [],
    // Which values a module reads cannot be known, so one that mentions the policy depends on all of it.
    meaning: {
      sources,
      policy: sources.some((text) => text.includes('policy')) ? policy : null,
      file: null,
      timeout: null,
      memory: null,
    },
  };
}
