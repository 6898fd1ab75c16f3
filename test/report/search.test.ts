import { expect, test } from 'vitest';
import { findInteractions } from '../../src/report/interactions.ts';
import { START, testMonitor } from '../support/monitor.ts';

test('a search with no time to spare hands back a place to go on from, and misses nothing', async () => {
  const monitor = testMonitor();
  // The last minute alone holds more records than one query looks through.
  const records = Array.from({ length: 11_000 }, (_none, at) => ({
    request_id: `r-${at}`,
    conversation_id: at % 4000 === 0 ? 'long' : `c-${at}`,
    timestamp: new Date(START + Math.min(at, 5700) * 1000).toISOString(),
    input: 'hello',
    output: at % 100 === 0 ? 'rude' : 'fine',
  }));
  await monitor.send(records);
  const pages = (filter) => {
    const found = [findInteractions(monitor, filter, 200, undefined, 0)];
    while (found.at(-1).next) found.push(findInteractions(monitor, filter, 200, found.at(-1).next, 0));
    return found.map(({ interactions }) => interactions.map(({ request_id }) => request_id));
  };
  const newestFirst = (wanted) => records.flatMap((record) => (wanted(record) ? record.request_id : [])).reverse();

  expect(pages({}).flat()).toEqual(newestFirst(() => true));
  expect(pages({ outcome: 'fail' }).flat()).toEqual(newestFirst(({ output }) => output === 'rude'));
  expect(pages({ outcome: 'skip' })).toEqual([[], [], []]);
  expect(pages({ conversationId: 'long', outcome: 'fail' })).toEqual([['r-8000', 'r-4000', 'r-0']]);
}, 60_000);
