import { execFile } from 'node:child_process';
import { cpSync, existsSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { scratch, traffic, writeConfig } from '../support/monitor.ts';

const run = async (cwd, [program, ...args], env = process.env) =>
  (await promisify(execFile)(program, args, { cwd, env })).stdout;

async function expectInstalledReplay(source) {
  const folder = scratch();
  writeFileSync(join(folder, 'package.json'), '{ "private": true }');
  // In the environment, these also reach the install that npm runs inside a git clone.
  await run(folder, ['npm', 'install', source], {
    ...process.env,
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
  });

  writeConfig({}, folder);
  const lines = traffic(0, 1).map((record) => JSON.stringify(record));
  writeFileSync(join(folder, 'day.jsonl'), lines.join('\n'));
  const bin = join(folder, 'node_modules/.bin/shadoweval');
  expect(JSON.parse(await run(folder, [bin, 'replay', 'day.jsonl', '--json']))).toMatchObject({
    counts: { received: 200, graded: 200 },
    series: [{ grader: 'polite', verdicts: { pass: 190, fail: 10, error: 0 } }],
  });
  expect(existsSync(join(folder, 'node_modules/shadoweval/deploy/prometheus/rules.yml'))).toBe(true);
}

/** A copy, so that what is not yet committed is tested too, and so that its build disturbs no other test's. */
async function workingTree() {
  const copy = scratch();
  const files = await run('.', ['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const file of files.split('\0').filter(existsSync)) cpSync(file, join(copy, file));
  expect(existsSync(join(copy, 'dist'))).toBe(false);
  return copy;
}

test('the packed tarball, installed in another folder, runs replay', async () => {
  const folder = await workingTree();
  symlinkSync(resolve('node_modules'), join(folder, 'node_modules'));
  const packed = await run(folder, ['npm', 'pack', '--silent']);
  await expectInstalledReplay(join(folder, packed.trim().split('\n').at(-1)));
});

test('a git URL, installed in another folder, builds itself and runs replay', async () => {
  const repository = await workingTree();
  const git = ['git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  for (const command of ['init', 'add .', 'commit -m snapshot']) await run(repository, [...git, ...command.split(' ')]);
  await expectInstalledReplay(`git+${pathToFileURL(repository)}`);
});
