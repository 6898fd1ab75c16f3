import { execFileSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { cli, serve } from '../support/cli.ts';
import { traffic, writeConfig } from '../support/monitor.ts';

// A reader that finds no lock on the file takes itself for the last user, and deletes the WAL as it closes.
const READ = `
import sqlite3, sys
database = sqlite3.connect(sys.argv[1])
print(database.execute("SELECT count(*) FROM interactions").fetchone()[0])
database.close()`;

test("every acknowledged record survives a baseline preview, a read by Python's sqlite3 and kill -9", async () => {
  const config = writeConfig();
  const server = await serve(config);
  onTestFinished(() => server.stop('SIGKILL'));
  expect((await server.post(traffic(0, 1))).status).toBe(200);

  const preview = await fetch(`${server.url}/api/baselines/preview?from=2026-03-01&to=2026-03-02`);
  expect(await preview.json()).toMatchObject({ records: 200 });
  expect(execFileSync('python3', ['-c', READ, join(dirname(config), 'shadoweval.db')]).toString()).toBe('200\n');
  expect(await (await server.post(traffic(1, 1.5))).json()).toMatchObject({ stored: 100 });
  await server.stop('SIGKILL');

  expect((await cli(['status', '--json', '--config', config])).json().counts.received).toBe(300);
});
