import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { stringify } from 'yaml';
import { formatNumber } from '../../dist/domain/format.js';
import { installPromptfoo, PROMPTFOO_VERSION } from '../../test/services/support/promptfoo.ts';
import { cli } from '../../test/support/cli.ts';
import { type Group, median, repeated, scaled, seconds } from '../support/group.ts';
import { inScratch, withConfig } from '../support/product.ts';
import { atLeast, attempt, notRun, ratio, tenfold } from '../support/target.ts';
import { SETTINGS } from '../support/workload.ts';

const LARGE = scaled(10_000);

const goldenCase = (at: number) => ({
  id: `case-${at}`,
  query: `Please refund the service fee charged on day ${(at % 28) + 1}`,
  slice: { intent: `intent-${at % 12}` },
  expect: { period: 'current', confidence: { at_least: 0.8 } },
  forbidden: ['past periods'],
  reference: 'The fee is refunded for the current billing period.',
});

/** One answer in a hundred is wrong. */
const answer = (at: number) => ({
  request_id: `case-${at}`,
  metrics: { confidence: 0.9, latency_ms: 800 },
  output: { period: at % 100 === 0 ? 'all' : 'current', confidence: 0.9, text: 'I have refunded the fee [kb-12].' },
});

const failing = (size: number): string[] =>
  Array.from({ length: Math.ceil(size / 100) }, (_, at) => `case-${at * 100}`);

function ours(size: number, layout: 'a file a case' | 'one file', rounds: number): Promise<number> {
  return inScratch((folder) => {
    const [golden, answers] = [join(folder, 'golden'), join(folder, 'answers.jsonl')];
    const cases = Array.from({ length: size }, (_, at) => goldenCase(at));
    mkdirSync(golden);
    if (layout === 'one file') writeFileSync(join(golden, 'all.yaml'), stringify(cases));
    else for (const each of cases) writeFileSync(join(golden, `${each.id}.yaml`), stringify(each));
    writeFileSync(answers, cases.map((_, at) => JSON.stringify(answer(at))).join('\n'));
    return withConfig({ gate: { cases: golden, min_pass_rate: 0 } }, async (config) => {
      const run = async (): Promise<void> => {
        const options = ['--config', config, '--answers', answers, '--report', join(folder, 'report')];
        const { stdout, stderr } = await cli(['gate', ...options]);
        const expected = `: ${formatNumber(size - failing(size).length)} of ${formatNumber(size)}`;
        if (!stdout.includes(expected)) throw new Error(`The gate did not say "${expected}": ${stdout}${stderr}`);
      };
      return median(await repeated(rounds, () => seconds(run)));
    });
  });
}

const script = (value: string) => ({ type: 'javascript', value });

/** The config's graders as assertions. No answer has a tool call, so that grader has nothing to check. */
const SHARED_ASSERTIONS = [
  { type: 'regex', value: SETTINGS.graders.cites_source.pattern },
  { type: 'not-icontains-any', value: SETTINGS.graders.no_promises.phrases },
  script('context.vars.confidence >= 0.5'),
  script('Number.isFinite(context.vars.latency_ms)'),
];

function promptfooTest(at: number): object {
  const [{ id, query, slice, reference, forbidden }, { output, metrics }] = [goldenCase(at), answer(at)];
  return {
    description: id,
    vars: { query, ...metrics },
    metadata: { ...slice, reference },
    providerOutput: JSON.stringify(output),
    assert: [
      script("JSON.parse(output).period === 'current' && JSON.parse(output).confidence >= 0.8"),
      { type: 'not-icontains-any', value: forbidden },
    ],
  };
}

async function theirs(size: number, rounds: number): Promise<number> {
  const promptfoo = await installPromptfoo();
  return inScratch(async (cwd) => {
    const tests = Array.from({ length: size }, (_, at) => promptfooTest(at));
    const config = { prompts: ['{{ query }}'], providers: ['echo'], defaultTest: { assert: SHARED_ASSERTIONS }, tests };
    writeFileSync(join(cwd, 'promptfooconfig.yaml'), stringify(config, { aliasDuplicateObjects: false }));
    const args = [promptfoo.script, ...'eval --no-table --no-progress-bar --no-write -j 20 -o out.json'.split(' ')];
    const env = { ...promptfoo.env(cwd), PROMPTFOO_FAILED_TEST_EXIT_CODE: '0' };
    const run = () => promisify(execFile)(process.execPath, args, { cwd, env, maxBuffer: 2 ** 26 });
    const times = await repeated(rounds, () => seconds(run));
    const results: { success: boolean; testCase: { description: string } }[] = JSON.parse(
      readFileSync(join(cwd, 'out.json'), 'utf8'),
    ).results.results;
    const failed = results.filter(({ success }) => !success).map(({ testCase }) => testCase.description);
    if (results.length !== size || failed.sort().join() !== failing(size).sort().join())
      throw new Error(`its verdicts are not ours: it failed ${failed.length} of ${results.length} cases`);
    return median(times);
  });
}

export const gate: Group = {
  about: `Whole commands, start-up included, on synthetic recorded answers of which 1% are wrong: the median of three
    runs, or one run of the largest suite. shadoweval writes its three reports. promptfoo ${PROMPTFOO_VERSION} reads one
    YAML file, writes one JSON report and no database, and must fail the wrong answers and no others.`,
  async run(report) {
    const time = (took: number): string => `${took.toFixed(2)} s`;
    const compare = async (size: number, rounds: number): Promise<number> => {
      const peer = await attempt(theirs(size, rounds));
      const row = async (layout: 'a file a case' | 'one file'): Promise<number> => {
        const took = await ours(size, layout, rounds);
        const beside = peer instanceof Error ? notRun(peer, atLeast(5)) : ratio(time(peer), peer / took, atLeast(5));
        report({ Cases: formatNumber(size), Layout: layout, shadoweval: time(took), Peer: 'promptfoo', ...beside });
        return took;
      };
      await row('a file a case');
      return row('one file');
    };
    await compare(240, 3);
    const large = await compare(LARGE, 1);
    const [startUp, small] = [await ours(1, 'one file', 3), await ours(LARGE / 10, 'one file', 3)];
    report(tenfold(`cases: ${formatNumber(LARGE / 10)} and ${formatNumber(LARGE)}`, small - startUp, large - startUp));
  },
};
