// Mastra's scorers, each of one step, called directly: no agent, storage or tracing.
import { CHECKS, inTurn, load, measure, partsOf } from './harness.js';

const { createScorer } = load('@mastra/core/evals');
const scorers = CHECKS.map((check, at) =>
  createScorer({ id: `check-${at}`, description: 'A code check' }).generateScore(({ run }) =>
    Number(check(run.output)),
  ),
);

await measure(
  partsOf,
  inTurn((output) => Promise.all(scorers.map(async (scorer) => (await scorer.run({ output })).score === 1))),
);
