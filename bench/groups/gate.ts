import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { cli } from '../../test/support/cli.ts';
import { type Group, median, type Row, seconds } from '../support/group.ts';
import { inScratch, withConfig } from '../support/product.ts';

const RUNS = 3;

const goldenCase = (at: number): { id: string } & Record<string, unknown> => ({
  id: `case-${at}`,
  query: `Please refund the service fee charged on day ${(at % 28) + 1}`,
  slice: { intent: `intent-${at % 12}` },
  expect: { period: 'current', confidence: { at_least: 0.8 } },
  forbidden: ['past periods'],
  reference: 'The fee is refunded for the current billing period.',
});

/** One answer in a hundred is wrong. */
const answer = (at: number): string =>
  JSON.stringify({
    request_id: `case-${at}`,
    metrics: { confidence: 0.9, latency_ms: 800 },
    output: { period: at % 100 === 0 ? 'all' : 'current', confidence: 0.9, text: 'I have refunded the fee [kb-12].' },
  });

function measure(size: number, layout: 'a file a case' | 'one file'): Promise<Row> {
  return inScratch((folder) => {
    const [golden, answers] = [join(folder, 'golden'), join(folder, 'answers.jsonl')];
    const cases = Array.from({ length: size }, (_, at) => goldenCase(at));
    mkdirSync(golden);
    if (layout === 'one file') writeFileSync(join(golden, 'all.yaml'), stringify(cases));
    else for (const each of cases) writeFileSync(join(golden, `${each.id}.yaml`), stringify(each));
    writeFileSync(answers, cases.map((_, at) => answer(at)).join('\n'));
    return withConfig({ gate: { cases: golden, min_pass_rate: 0.98 } }, async (config) => {
      const run = async (): Promise<void> => {
        const options = ['--config', config, '--answers', answers, '--report', join(folder, 'report')];
        const { stdout, stderr } = await cli(['gate', ...options]);
        const expected = `Release passed: ${(size - Math.ceil(size / 100)).toLocaleString('en-US')} of`;
        if (!stdout.includes(expected)) throw new Error(`The gate did not say "${expected}": ${stdout}${stderr}`);
      };
      const times: number[] = [];
      while (times.length < RUNS) times.push(await seconds(run));
      return { cases: String(size), layout, seconds: median(times).toFixed(2) };
    });
  });
}

export const gate: Group = {
  about: `the whole command on synthetic recorded answers, with its three reports; the median of ${RUNS} runs`,
  async run() {
    const rows: Row[] = [];
    for (const size of [240, 10_000])
      for (const layout of ['a file a case', 'one file'] as const) rows.push(await measure(size, layout));
    return rows;
  },
};
