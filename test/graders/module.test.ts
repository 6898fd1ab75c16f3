import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli } from '../support/cli.ts';
import { graderOf } from '../support/grade.ts';
import { scratch, testMonitor, traffic, writeConfig } from '../support/monitor.ts';

function moduleFile(source, name = 'rule.ts', folder = scratch()) {
  writeFileSync(join(folder, name), source);
  return { type: 'module', file: join(folder, name), fails_on: [{ output: 'bad' }] };
}

const MOODY = `
export default async ({ output }: { output: unknown }, { policy }: any) => {
  console.log(output);
  if (output === 'spin') for (;;);
  if (output === 'wait') await new Promise(() => setInterval(() => {}, 1000));
  if (output === 'throw') throw new Error('ask anna@example.com');
  if (output === 'exit') process.exit(0);
  if (output === 'grow') for (const all = []; ; ) all.push(new Array(1e5).fill(1));
  if (output === 'forget') return;
  return output === 'bad' ? { outcome: 'fail', reason: 'breaks ' + policy.rule } : true;
};`;

test('a TypeScript module passes and fails, with the policy in hand', async () => {
  const { grade, selfTest } = graderOf(moduleFile(MOODY), { policy: { rule: 'rule 7' } });
  expect(await grade({ output: 'bad' })).toMatchObject({ outcome: 'fail', reason: 'breaks rule 7' });
  expect((await grade({ output: 'fine' })).outcome).toBe('pass');
  expect((await selfTest()).problems).toEqual([]);
});

test.each([
  ['spin', '300ms', /no answer in 300 ms/],
  ['wait', '300ms', /no answer in 300 ms/],
  ['throw', '30s', /the module threw: ask \[EMAIL_1\]/],
  ['exit', '30s', /ended its own thread/],
  ['grow', '30s', /ran out of memory/],
  ['forget', '30s', /returned undefined/],
])('%s is an error, and the next record is graded', async (output, timeout, reason) => {
  const { grade } = graderOf({ ...moduleFile(MOODY), timeout });
  expect(await grade({ output })).toMatchObject({ outcome: 'error', reason: expect.stringMatching(reason) });
  expect((await grade({ output: 'bad' })).outcome).toBe('fail');
});

test.each(['export default {', 'export const grade = () => true;', 'throw 7;'])(
  '%j cannot be loaded, and says so',
  async (source) => {
    expect((await graderOf(moduleFile(source)).selfTest()).problems.join()).toMatch(/cannot be loaded/);
  },
);

test("the fingerprint follows the source and its imports, and not the file's place", () => {
  const fingerprint = (limit) => {
    const folder = scratch();
    moduleFile(`export const limit = ${limit};`, 'limits.ts', folder);
    return graderOf(
      moduleFile("import { limit } from './limits.js';\nexport default () => limit > 1;", 'rule.ts', folder),
    ).fingerprint;
  };
  expect(fingerprint(1)).toBe(fingerprint(1));
  expect(fingerprint(2)).not.toBe(fingerprint(1));
});

test('a module that hangs on everything stops nothing, and is not waited for record by record', async () => {
  const stuck = { ...moduleFile('module.exports = () => { for (;;); };', 'rule.js'), timeout: '50ms' };
  const monitor = testMonitor({ graders: { stuck, polite: { type: 'forbidden', phrases: ['rude'] } } });
  await monitor.send(traffic(0, 10));
  expect(monitor.series('stuck')).toMatchObject({ state: 'erroring', verdicts: { error: 2000 } });
  expect(monitor.series('polite').verdicts).toMatchObject({ pass: 1900, fail: 100 });
});

test('a command with a module ends by itself, and prints nothing of the module', async () => {
  const cwd = scratch();
  writeConfig({ graders: { own: { ...moduleFile(MOODY, 'rule.ts', cwd), file: 'rule.ts' } } }, cwd);
  const { code, json } = await cli(['check', '--json'], { cwd });
  expect([code, json().ok]).toEqual([0, true]);
});
