// promptfoo's evaluate() or runAssertions. The checks are functions and the only variable is an index, so it renders
// and compiles as little as it can.
import { CHECKS, job, load, measure, partsOf } from './harness.js';

const promptfoo = load('promptfoo');
const assertionsOn = (records) =>
  CHECKS.map((check, at) => ({
    type: 'javascript',
    metric: `${at}`,
    value: (_output, { vars }) => check(records[vars.at]),
  }));
const passesOf = ({ namedScores }) => CHECKS.map((_check, at) => namedScores[at] === 1);
const answerOf = ({ replies }) => ({ output: replies.at(-1) ?? '' });

async function evaluate(records) {
  const suite = {
    prompts: ['{{ at }}'],
    providers: [async (at) => answerOf(records[at])],
    defaultTest: { assert: assertionsOn(records) },
    tests: records.map((_record, at) => ({ vars: { at } })),
    writeLatestResults: false,
  };
  const { results } = await promptfoo.evaluate(suite, { cache: false, maxConcurrency: 20, showProgressBar: false });
  return results.toSorted((a, b) => a.testIdx - b.testIdx).map(passesOf);
}

async function runAssertions(records) {
  const [assert, passes] = [assertionsOn(records), []];
  for (const [at, record] of records.entries()) {
    const test = { vars: { at }, assert };
    passes.push(passesOf(await promptfoo.assertions.runAssertions({ providerResponse: answerOf(record), test })));
  }
  return passes;
}

await measure(partsOf, job.mode === 'file' ? evaluate : runAssertions);
