import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { installPromptfoo } from '../../test/services/support/promptfoo.ts';
import { withChild } from './child.ts';
import { scaled } from './group.ts';
import { installPackage, VERSIONS } from './install.ts';
import { withConfig } from './product.ts';
import { SETTINGS, type Workload } from './workload.ts';

/** `file` is one pass from the file to the last verdict. `alone` repeats the grading of records that are ready. */
type Mode = 'file' | 'alone';

export interface Graded {
  records: number;
  rate: number;
  /** For each record, a letter for each check: F if it failed, and a dot if not. */
  verdicts: string[];
}

const PACKAGES = {
  // Its script is node_modules/.bin/promptfoo.
  promptfoo: async () => join((await installPromptfoo()).script, '../../..'),
  mastra: () => installPackage('@mastra/core', VERSIONS.mastra),
  'phoenix-evals': () => installPackage('@arizeai/phoenix-evals', VERSIONS.phoenixEvals),
};
export type Peer = keyof typeof PACKAGES;

/** Runs one of bench/peers. */
export function grade(who: Peer | 'shadoweval', mode: Mode, workload: Workload, lines: string[]): Promise<Graded> {
  return withConfig(workload.settings, async (config) => {
    const [home, file] = [dirname(config), join(dirname(config), 'records.jsonl')];
    writeFileSync(file, lines.join('\n'));
    const job = { mode, file, config, graders: { ...SETTINGS, ...workload.settings }.graders, time: scaled(1500) };
    const run = (more: object, options = {}) =>
      withChild(`peers/${who}`, [JSON.stringify({ ...job, ...more })], (next) => next() as Promise<Graded>, options);
    if (who === 'shadoweval') return run({});
    const { env } = await installPromptfoo();
    const options = { cwd: home, env: { ...env(home), MASTRA_TELEMETRY_DISABLED: '1' } };
    return run({ packages: await PACKAGES[who]() }, options);
  });
}

/** A peer's pace counts only if it gives each record the verdicts that we give. */
export function agreeing(ours: Graded, theirs: Graded): Graded {
  if (!ours.verdicts.join().includes('F')) throw new Error('no check failed, so agreement would prove nothing');
  const differing = ours.verdicts.filter((verdicts, at) => verdicts !== theirs.verdicts[at]).length;
  if (differing > 0) throw new Error(`its verdicts are not ours on ${differing} of ${ours.verdicts.length} records`);
  return theirs;
}
