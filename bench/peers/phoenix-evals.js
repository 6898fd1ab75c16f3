// The code evaluators of @arizeai/phoenix-evals, with their tracing off.
import { CHECKS, inTurn, load, measure, partsOf } from './harness.js';

const { createEvaluator } = load('@arizeai/phoenix-evals');
const evaluators = CHECKS.map((check, at) =>
  createEvaluator((record) => Number(check(record)), {
    name: `check-${at}`,
    kind: 'CODE',
    telemetry: { isEnabled: false },
  }),
);

await measure(
  partsOf,
  inTurn((record) => Promise.all(evaluators.map(async (evaluator) => (await evaluator.evaluate(record)).score === 1))),
);
