import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ProcessLock } from '../../src/store/lock.ts';
import { Store } from '../../src/store/store.ts';
import { scratch } from '../support/monitor.ts';

const newPath = () => join(scratch(), 'data', 'shadoweval.db');

test('the database and its WAL are private to their owner', () => {
  const store = new Store(newPath(), { ifMissing: 'create' });
  expect(['', '-wal'].map((suffix) => statSync(store.path + suffix).mode & 0o777)).toEqual([0o600, 0o600]);
  store.close();
});

test("a newer format, and another program's database, are refused", () => {
  const path = newPath();
  new Store(path, { ifMissing: 'create' }).close();
  new Sqlite(path).exec('PRAGMA user_version = 999').close();
  expect(() => new Store(path)).toThrow(/a newer shadoweval wrote this database.*Upgrade/);
  new Sqlite(`${path}2`).exec('CREATE TABLE orders (id)').close();
  expect(() => new Store(`${path}2`)).toThrow(/another program's/);
  expect(new Sqlite(`${path}2`).pragma('journal_mode', { simple: true })).toBe('delete');
});

test('a failed transaction leaves no trace, in the file or in a cache', () => {
  const store = new Store(newPath(), { ifMissing: 'create' });
  const instrument = { name: 'a', fingerprint: 'f' };
  expect(() =>
    store.write(() => {
      store.ledger.add('received', 1);
      store.instruments.idOf(instrument);
      throw new Error('the disk is full');
    }),
  ).toThrow('full');
  expect(store.ledger.total('received')).toBe(0);
  expect(store.write(() => store.instruments.idOf(instrument))).toBe(store.instruments.find(instrument));
  store.close();
});

test('a lock has one holder, or many who share it', () => {
  const path = join(scratch(), 'x.db');
  const [a, b, c] = [1, 2, 3].map(() => new ProcessLock(path, 'replay'));
  expect([a.acquire(), b.acquire(), b.share(0)]).toEqual([true, false, false]);
  a.release();
  expect([a.share(0), b.share(0), c.isFree()]).toEqual([true, true, false]);
  a.release();
  b.release();
  expect(c.isFree()).toBe(true);
});

test('a second connection in one process leaves the first its lock on the file', () => {
  const store = new Store(newPath(), { ifMissing: 'create' });
  new Store(store.path).close();
  const takeOver = `new (require('better-sqlite3'))(process.argv[1], { timeout: 0 })
    .exec('PRAGMA locking_mode = EXCLUSIVE; SELECT 1 FROM sqlite_schema')`;
  expect(spawnSync(process.execPath, ['-e', takeOver, store.path]).stderr.toString()).toContain('SQLITE_BUSY');
  store.close();
});

// A release of SQLite may change a plan, and a scan here would hold up ingest at every step of the watch.
test('the deletions that run all the time take a batch, and read no whole table', () => {
  const store = new Store(newPath(), { ifMissing: 'create' });
  const other = new Sqlite(store.path);
  const upTo = (count) => `WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${count})`;
  other.exec(`${upTo(2500)} INSERT INTO buckets SELECT 7, 1, i, 1, 0, 1, 0 FROM n;
    ${upTo(9)} INSERT INTO voters SELECT i / 3, i, '{}' FROM n`);
  const prepare = vi.spyOn(Sqlite.prototype, 'prepare');
  onTestFinished(() => prepare.mockRestore());
  expect([1, 2, 3].map(() => store.buckets.sweep())).toEqual([true, true, false]);
  expect([1, 2, 3].map(() => store.expiry.dropVoters(2 * 1440, 4))).toEqual([4, 1, 0]);
  const deletions = prepare.mock.calls.map(([sql]) => sql).filter((sql) => sql.startsWith('DELETE'));
  const plans = deletions.map((sql) => JSON.stringify(other.prepare(`EXPLAIN QUERY PLAN ${sql}`).all(1, 1)));
  expect(plans.map((plan) => /SCAN (buckets|voters)/.test(plan))).toEqual([false, false]);
  other.close();
  store.close();
});
