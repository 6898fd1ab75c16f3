import { linkSync, lstatSync, mkdirSync, renameSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { cli, serve } from '../support/cli.ts';
import { scratch, traffic, writeConfig } from '../support/monitor.ts';

async function serving() {
  const config = writeConfig();
  const server = await serve(config);
  onTestFinished(() => server.stop('SIGKILL'));
  await server.post(traffic(0, 1));
  return { config, server, file: join(dirname(config), 'shadoweval.db') };
}

const received = async (config) => (await cli(['status', '--json', '--config', config])).json().counts.received;
const secondServe = (database) => cli(['serve', '--config', writeConfig({ database })], { timeout: 20_000 });

const OTHER_NAMES = {
  'a symbolic link': (file, other) => symlinkSync(file, other),
  'a chain of relative links': (file, other) => {
    symlinkSync(file, `${other}.1`);
    symlinkSync('./other.db.1', other);
  },
  'a hard link': linkSync,
  'a rename': renameSync,
};

test.each(Object.keys(OTHER_NAMES))('a second `serve` is refused through %s', async (way) => {
  const { file, server } = await serving();
  const other = join(scratch(), 'other.db');
  OTHER_NAMES[way](file, other);
  expect(await secondServe(other)).toMatchObject({ code: 2, stderr: expect.stringMatching(/using this|hard link/) });
  expect((await server.status()).counts.received).toBe(200);
});

test('a second `serve` is refused through a linked folder', async () => {
  const { file } = await serving();
  const folder = join(scratch(), 'linked');
  symlinkSync(dirname(file), folder);
  expect((await secondServe(join(folder, 'shadoweval.db'))).stderr).toContain('another `serve` is using');
});

test('after a kill, a hard link does not open the file without its WAL, and the first name still does', async () => {
  const { config, file, server } = await serving();
  await server.stop('SIGKILL');
  const database = join(scratch(), 'other.db');
  linkSync(file, database);
  expect((await cli(['status', '--config', writeConfig({ database })])).stderr).toContain('hard link');
  expect(await received(config)).toBe(200);
});

test('a link to a file yet to be made gives a private file, which `restore` guards and replaces', async () => {
  const folder = scratch();
  const [link, file] = [join(folder, 'shadoweval.db'), join(folder, 'disk', 'real.db')];
  mkdirSync(dirname(file));
  symlinkSync('disk/real.db', link);
  const config = writeConfig({}, folder);
  const run = (...args) => cli([...args, '--config', config]);
  const server = await serve(config);
  onTestFinished(() => server.stop('SIGKILL'));
  expect(statSync(file).mode & 0o777).toBe(0o600);

  await run('backup', join(folder, 'empty.db'));
  await server.post(traffic(0, 1));
  expect((await run('restore', join(folder, 'empty.db'))).stderr).toContain('is in use');
  await server.stop();
  expect((await run('restore', join(folder, 'empty.db'))).code).toBe(0);
  expect([lstatSync(link).isSymbolicLink(), await received(config)]).toEqual([true, 0]);
});

test('while the file is moved away nothing is acknowledged or made in its place, and put back it is whole', async () => {
  const { config, file, server } = await serving();
  renameSync(file, `${file}.moved`);
  expect((await server.post(traffic(1, 2))).status).toBe(503);
  expect((await secondServe(file)).stderr).toContain('the database is gone');
  renameSync(`${file}.moved`, file);
  expect((await server.post(traffic(1, 2))).status).toBe(200);
  await server.stop('SIGKILL');
  expect(await received(config)).toBe(400);
});
