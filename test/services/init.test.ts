import { expect, test } from 'vitest';
import { cli } from '../support/cli.ts';
import { scratch } from '../support/monitor.ts';
import { dataFile } from './support/data.ts';

test.each([
  [
    'primes/original.csv.gz',
    4000,
    { fields: { request_id: '{model}:{id}' }, timestamp_format: 'MM/dd/yyyy, HH:mm:ss' },
  ],
  ['primes/march.jsonl', 1000, { independent: true, slices: ['kind'], graders: { wrong: { worse: 'higher' } } }],
  ['airline/sonnet-4-5.jsonl.gz', 50, { unit: 'conversation', graders: { tools_work: {}, task_failed: {} } }],
])('%s is graded after init and replay, with no edit', async (name, graded, config) => {
  const cwd = scratch();
  expect((await cli(['init', dataFile(name), '--json'], { cwd })).json().config).toMatchObject(config);
  expect((await cli(['check'], { cwd })).code).toBe(0);
  const { counts } = (await cli(['replay', dataFile(name), '--json'], { cwd })).json();
  expect(counts).toMatchObject({ received: graded, graded });
});
