import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { cli } from '../support/cli.ts';
import { scratch, testMonitor, traffic, writeConfig } from '../support/monitor.ts';

const APPROVE = ['baseline', 'approve', '--from', '2026-03-01', '--to', '2026-03-02', '--by', 'tester'];

test.each([
  [[...APPROVE, '--reason', 'good', '--version', 'x'], "unknown option '--version'"],
  [['gate', '-V'], "unknown option '-V'"],
  [['-V', 'gate'], "unknown option '-V'"],
  [[...APPROVE, '--reason', '--dry-run'], '--reason has no value'],
])('%j is refused, and approves nothing', async (args, message) => {
  const monitor = testMonitor();
  await monitor.send(traffic(0, 1));
  expect(await cli(args, { cwd: monitor.folder })).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(monitor.status().baseline).toBeNull();
});

test('a refused approval gives the options that would get it through', async () => {
  const monitor = testMonitor();
  await monitor.send(traffic(0, 7));
  await monitor.approve(0, 7);
  await monitor.send(traffic(7, 8, { rude: 0.5 }));
  const approve = (...more) =>
    cli([...APPROVE.with(5, '2026-03-09'), '--reason', 'good', ...more], { cwd: monitor.folder });
  const { code, stderr } = await approve();
  expect([code, stderr]).toEqual([1, expect.stringContaining('add --force')]);
  expect((await approve(...stderr.match(/--exclude \S+/)[0].split(' '))).code).toBe(0);
});

test('--config is taken before, within and after a command, and --version before one', async () => {
  const config = ['--config', join(testMonitor().folder, 'shadoweval.yaml')];
  for (const at of [0, 1, 2]) expect((await cli(['alerts', 'list'].toSpliced(at, 0, ...config))).code).toBe(0);
  expect((await cli(['--version'])).stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
});

test.each([
  ['explain r1', 'there is no database here'],
  ['alerts list', 'there is no database here'],
  ['cases accept 1', 'there is no database here'],
  ['erase --subject s1', 'there is no database here'],
  ['backup copy.db', 'there is no database here'],
  ['cases export --format csv --out cases.csv', 'nothing to export'],
  ['replay missing.jsonl', 'no such file'],
  ['cases add --file missing.jsonl', 'no such file'],
])('`%s` under a wrong path says so, and makes no database', async (command, message) => {
  const folder = scratch();
  writeConfig({ database: 'dta/shadoweval.db' }, folder);
  const result = await cli(command.split(' '), { cwd: folder });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(readdirSync(folder)).toEqual(['shadoweval.yaml']);
});

test('`status --check` exits 0 for ok, and 1 for anything else', async () => {
  const monitor = testMonitor();
  monitor.time.now = Date.now();
  const check = async () => {
    const { code, json } = await cli(['status', '--check', '--json'], { cwd: monitor.folder });
    return [json().verdict, code];
  };
  await monitor.send(traffic(0, 8));
  expect(await check()).toEqual(['cannot_tell', 1]);
  await monitor.approve(0, 7);
  expect(await check()).toEqual(['ok', 0]);
  await monitor.send(traffic(8, 9, { rude: 0.5 }));
  expect(await check()).toEqual(['worse', 1]);
});

test('`status` before any traffic names the database that it lacks, and makes none', async () => {
  const folder = scratch();
  writeConfig({}, folder);
  const { stderr, json } = await cli(['status', '--json'], { cwd: folder });
  expect([stderr, json().counts.received]).toEqual([expect.stringContaining('there is no database here'), 0]);
  expect(readdirSync(folder)).toEqual(['shadoweval.yaml']);
});

test('`restore` refuses a SQLite file that holds nothing', async () => {
  const folder = scratch();
  writeConfig({}, folder);
  new Sqlite(join(folder, 'blank.db')).exec('CREATE TABLE a (b); DROP TABLE a').close();
  expect((await cli(['restore', 'blank.db'], { cwd: folder })).stderr).toContain('nothing was restored');
});

test('a stray file among the migrations changes no format', () => {
  const { folder } = testMonitor();
  const copy = join(folder, 'package');
  mkdirSync(copy);
  for (const part of ['dist', 'migrations', 'package.json']) cpSync(part, join(copy, part), { recursive: true });
  symlinkSync(resolve('node_modules'), join(copy, 'node_modules'));
  for (const stray of ['.DS_Store', '007_erasure 2.sql']) writeFileSync(join(copy, 'migrations', stray), '');
  expect(spawnSync(process.execPath, [join(copy, 'dist/cli/main.js'), 'status'], { cwd: folder }).status).toBe(0);
  const format = (file) => new Sqlite(file, { readonly: true }).pragma('user_version', { simple: true });
  expect(format(join(folder, 'shadoweval.db'))).toBe(format(testMonitor().store.path));
});
