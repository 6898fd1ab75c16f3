import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { carryOverBaseline } from '../../src/baseline/upgrade.ts';
import { explain } from '../../src/report/explain.ts';
import { MIGRATIONS } from '../../src/store/migrate.ts';
import { Store } from '../../src/store/store.ts';
import { scratch, testMonitor, traffic } from '../support/monitor.ts';

// Each is a `backup` by a release, of synthetic traffic: a good week, its baseline, a bad day and an accepted case.
// They stand for users' files, so they are never made again.
const FIXTURES = new URL('../fixtures/', import.meta.url);
const FOLDER = new URL('../../migrations/', import.meta.url);

test.each(['format-7.db.gz'])('%s opens whole, and its baseline goes on judging new traffic', async (file) => {
  const folder = scratch();
  writeFileSync(join(folder, 'shadoweval.db'), gunzipSync(readFileSync(new URL(file, FIXTURES))));
  const monitor = testMonitor({ slices: ['intent'] }, folder);
  await carryOverBaseline(monitor);
  expect(monitor.status()).toMatchObject({
    counts: { received: 1600, graded: 1600 },
    baseline: { id: '1', records: 1400, approved_by: 'tester' },
    alerts: [
      { slice: { intent: 'refund' }, state: 'open' },
      { fired_at: '2026-03-08T02:02:00Z', state: 'open' },
    ],
  });
  expect(explain(monitor, 'r-7-0')).toMatchObject({
    interaction: { input: 'Здравствуйте' },
    verdicts: [{ outcome: 'pass' }],
  });
  expect(monitor.store.goldenCases.all()).toMatchObject([{ id: 'polite_refund_1', forbidden: ['rude'] }]);

  const more = () => ({ slices: { intent: 'refund' } });
  expect(await monitor.send(traffic(7, 9, { rude: 0.5, more }))).toMatchObject({ duplicate: 200, stored: 200 });
  expect(monitor.series()).toMatchObject({
    state: 'drifting',
    verdicts: { pass: 1530, fail: 270 },
    baseline: { passes: 1330, votes: 1400 },
  });
});

test('a migration that fails undoes the ones before it', () => {
  const path = join(scratch(), 'shadoweval.db');
  new Store(path, { ifMissing: 'create' }).close();
  const database = new Sqlite(path);
  const tables = () => database.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").pluck().all();
  const last = readFileSync(new URL('007_erasure.sql', FOLDER), 'utf8');
  const [, obstacle] = last.match(/CREATE TABLE (\w+)/);
  database.pragma('foreign_keys = OFF');
  for (const table of tables().filter((name) => name !== obstacle && !name.startsWith('sqlite_'))) {
    database.exec(`DROP TABLE ${table}`);
  }
  database.pragma('user_version = 0');
  const before = tables();
  expect(() => new Store(path, { ifMissing: 'create' })).toThrow(`${obstacle} already exists`);
  expect([tables(), database.pragma('user_version', { simple: true })]).toEqual([before, 0]);
  database.close();
});

test('every migration in the folder is in the list that sets the format', () => {
  expect(readdirSync(FOLDER).filter((name) => /^\d{3}_\w+\.sql$/.test(name))).toEqual(MIGRATIONS);
});
