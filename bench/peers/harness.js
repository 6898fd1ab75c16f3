// What the programs of this folder share: their job, the five checks as plain functions, and the clock.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

export const job = JSON.parse(process.argv[2]);

export const load = (name) => createRequire(join(job.packages, 'package.json'))(name);

const [{ pattern }, { phrases }, _tools, { at_least }] = Object.values(job.graders);
const [wanted, forbidden] = [new RegExp(pattern), new RegExp(phrases.join('|'), 'i')];

/** Each is the cheapest code that gives our verdicts on these records, so that a peer's time is its own. */
export const CHECKS = [
  ({ replies }) => replies.every((text) => wanted.test(text)),
  ({ said }) => !said.some((text) => forbidden.test(text)),
  ({ results }) => !results.some((result) => typeof result === 'string' && /^\s*error/i.test(result)),
  ({ metrics }) => metrics.confidence >= at_least,
  ({ metrics }) => Number.isFinite(metrics.latency_ms),
];

/** The parts of a record that the checks read. */
export function partsOf({ messages, output, tool_calls, metrics }) {
  if (!messages) return { replies: [output], said: [output], results: tool_calls.map(({ result }) => result), metrics };
  const contents = (keep) => messages.filter(keep).map(({ content }) => content ?? '');
  return {
    replies: contents(({ role, tool_calls }) => role === 'assistant' && !tool_calls?.length),
    said: contents(({ role }) => role === 'assistant'),
    results: contents(({ role }) => role === 'tool'),
    metrics,
  };
}

/** Grades one record after another. There is no waiting to overlap, so twenty at once gain Mastra only a few percent. */
export const inTurn = (gradeOne) => async (records) => {
  const passes = [];
  for (const record of records) passes.push(await gradeOne(record));
  return passes;
};

/** `gradeAll` resolves to whether each record passed each check. Loading and a warm-up come before the clock starts. */
export async function measure(prepare, gradeAll) {
  const read = () =>
    readFileSync(job.file, 'utf8')
      .split('\n')
      .map((line) => prepare(JSON.parse(line)));
  const records = read();
  await gradeAll(records.slice(0, 100));
  const began = performance.now();
  const passes = await gradeAll(job.mode === 'file' ? read() : records);
  let rounds = 1;
  for (; job.mode === 'alone' && performance.now() - began < job.time; rounds++) await gradeAll(records);
  const rate = (rounds * records.length * 1000) / (performance.now() - began);
  const verdicts = passes.map((checks) => checks.map((passed) => (passed ? '.' : 'F')).join(''));
  process.send({ records: rounds * records.length, rate, verdicts });
}
