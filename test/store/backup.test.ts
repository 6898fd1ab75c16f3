import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { cli, serve } from '../support/cli.ts';
import { scratch, testMonitor, traffic, writeConfig } from '../support/monitor.ts';

test('a backup taken under load restores to a monitor that finishes its work and still pages', async () => {
  const { folder: cwd, send, approve } = testMonitor();
  await send(traffic(0, 7));
  await approve(0, 7);
  const sidecar = await serve(join(cwd, 'shadoweval.yaml'));
  onTestFinished(() => sidecar.stop('SIGKILL'));
  const bad = traffic(7, 20, { rude: 0.5 });
  await sidecar.post(bad.splice(0, 200));
  let copying = true;
  const backup = cli(['backup', 'backups/one.db', '--json'], { cwd }).finally(() => {
    copying = false;
  });
  while (copying && bad.length > 0) expect((await sidecar.post(bad.splice(0, 5))).status).toBe(200);
  const { counts } = (await backup).json();
  const file = join(cwd, 'backups', 'one.db');
  expect([counts.received >= 1600, statSync(file).mode & 0o777]).toEqual([true, 0o600]);
  expect((await cli(['backup', 'backups/one.db'], { cwd })).stderr).toContain('already exists');
  expect(await cli(['restore', file], { cwd })).toMatchObject({ code: 1, stderr: expect.stringContaining('in use') });

  const elsewhere = scratch();
  const config = writeConfig({}, elsewhere);
  await cli(['replay', '-'], { cwd: elsewhere, input: JSON.stringify(traffic(0, 1)[0]) });
  expect((await cli(['restore', file, '--json'], { cwd: elsewhere })).json()).toMatchObject({
    counts,
    kept: expect.stringContaining('before-'),
  });
  const restored = await serve(config);
  onTestFinished(() => restored.stop('SIGKILL'));
  await expect
    .poll(restored.status, { timeout: 20_000 })
    .toMatchObject({ counts: { graded: counts.received, pending: 0 }, alerts: [{ state: 'open' }] });
});

test.each([
  ['no database', () => 'Just some text, and enough of it to fill the header of a database file. '.repeat(9)],
  ['a cut one', (whole) => whole.subarray(0, whole.length / 2)],
])('restoring %s leaves the database alone', async (_name, spoil) => {
  const { folder: cwd, send, status } = testMonitor();
  await send(traffic(0, 7));
  await cli(['backup', 'good.db'], { cwd });
  writeFileSync(join(cwd, 'bad.db'), spoil(readFileSync(join(cwd, 'good.db'))));
  expect(await cli(['restore', 'bad.db'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('nothing was restored'),
  });
  expect((await cli(['status', '--json'], { cwd })).json().counts).toEqual(status().counts);
});
