import { expect, test } from 'vitest';
import { allTurns } from '../../src/domain/interaction.ts';
import { readDeliveries } from '../../src/sources/files/read.ts';
import { open } from '../record/support.ts';
import { dataFile } from './support/index.ts';

async function decodeFile(name, settings = {}) {
  const interactions = [];
  for await (const batch of readDeliveries(dataFile(name), { maxBytes: 2 ** 20 })) {
    interactions.push(...batch.map((delivery) => open(delivery, settings)));
  }
  expect(interactions.filter((interaction) => interaction.invalid).slice(0, 3)).toEqual([]);
  return interactions;
}

test('the published CSV of primes is 4,000 distinct records, by configuration alone', async () => {
  const interactions = await decodeFile('primes/original.csv.gz', {
    fields: { request_id: '{model}:{dataset}:{id}', input: 'query', output: 'answer', 'metrics.latency': 'latency' },
    timestamp_format: 'MM/dd/yyyy, HH:mm:ss',
  });
  expect(interactions).toHaveLength(4000);
  expect(new Set(interactions.map((interaction) => interaction.request_id)).size).toBe(4000);
  expect(interactions[0]).toMatchObject({ timestamp: '2023-07-02T21:28:40Z', metrics: { latency: 4.291574717 } });
});

// The counts are those of the files' own messages with the role `tool`.
test.each([
  ['sonnet-4-5', 50, 371],
  ['qwen2.5-7b', 50, 344],
  ['gpt-4o-four-weeks', 200, 1164],
])('every airline conversation of %s decodes, each result with its call', async (name, conversations, results) => {
  const interactions = await decodeFile(`airline/${name}.jsonl.gz`, { unit: 'conversation' });
  const calls = interactions.flatMap(allTurns).flatMap((turn) => turn.tool_calls);
  expect(interactions).toHaveLength(conversations);
  expect(calls.filter((call) => 'result' in call && call.name !== 'unknown')).toHaveLength(results);
  for (const interaction of interactions) expect(open({ text: JSON.stringify(interaction) })).toEqual(interaction);
});
