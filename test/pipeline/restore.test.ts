import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli } from '../support/cli.ts';
import { START, scratch, writeConfig } from '../support/monitor.ts';

const record = (request_id, subject_id, more = {}) => ({
  request_id,
  subject_id,
  timestamp: START,
  output: `rude to ${subject_id}`,
  slices: { customer: subject_id },
  ...more,
});
const RECORDS = [record('sms-79161234567', 'zebrafish'), record('theirs', 'zebrafish'), record('other', 'marmot')];

/** A backup that has two people, of whom one has been erased since. */
async function erasedAfterBackup() {
  const cwd = scratch();
  writeConfig({ slices: ['customer'] }, cwd);
  const run = (words, records = []) =>
    cli(words.split(' '), { cwd, input: records.map((each) => JSON.stringify(each)).join('\n') });
  await run('replay -', RECORDS);
  await run('cases accept 1');
  await run('backup before.db');
  await run('erase --subject zebrafish --by clerk --reason zebrafish-asked');
  return { run, database: join(cwd, 'shadoweval.db') };
}

test.each([
  ['whole, with no list beside it', (database) => rmSync(`${database}-erasures`)],
  ['damaged', (database) => writeFileSync(database, 'no longer a database '.repeat(99))],
  ['gone', (database) => rmSync(database)],
])('an erased person stays erased after a restore, when the database is %s', async (_name, spoil) => {
  const { run, database } = await erasedAfterBackup();
  spoil(database);
  expect((await run('restore before.db')).stdout).toContain(
    'Applied 1 erasure made since the backup, which removed 2 records and 1 golden case again',
  );
  expect(readFileSync(database, 'latin1').match(/zebrafish|marmot/g)).toSatisfy(
    (names) => names.includes('marmot') && !names.includes('zebrafish'),
  );
  expect((await run('audit list --json')).json()).toMatchObject([
    { act: 'restore' },
    { act: 'erase', by: 'clerk' },
    { act: 'cases accept', subject: 'candidate 1' },
  ]);
  await run('replay -', [...RECORDS, record('another', 'zebrafish')]);
  expect((await run('interactions list --json')).json()).toMatchObject([{ request_id: 'other' }]);
});

test('a person who came back before the backup is not erased again', async () => {
  const { run } = await erasedAfterBackup();
  await run('replay -', [record('back', 'zebrafish', { timestamp: Date.now() + 1000 })]);
  await run('backup after.db');
  expect((await run('restore after.db --json')).json().erased_again).toMatchObject({ erasures: 0, records: 0 });
  expect((await run('interactions list --json')).json()).toHaveLength(2);
});

test('it says so when erasures cannot be known, or were made in another database', async () => {
  const { run, database } = await erasedAfterBackup();
  const lose = () => ['', '-erasures'].map((suffix) => rmSync(database + suffix, { force: true }));
  lose();
  expect((await run('restore before.db')).stdout).toContain('Run again any `erase` made since the backup');
  lose();
  await run('replay -', RECORDS);
  await run('erase --subject marmot');
  expect((await run('restore before.db')).stdout).toContain('NOT APPLIED: 1 erasure was');
});
