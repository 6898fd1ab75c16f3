// Our own graders, on records that are already decoded and masked.
import { loadConfig } from '../../dist/config/load.js';
import { createToolkit } from '../../dist/monitor/toolkit.js';
import { exampleInteraction } from '../../dist/record/decode.js';
import { inTurn, job, measure } from './harness.js';

const { masker, graders, runner } = createToolkit(loadConfig(job.config), Date.now);

await measure(
  (record) => masker.interaction(exampleInteraction(record)).masked,
  inTurn(async (interaction) => {
    const { verdicts } = await runner.grade(interaction, graders);
    return verdicts.map(({ outcome }) => outcome === 'pass' || outcome === 'skip');
  }),
);
