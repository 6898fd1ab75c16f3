import { expect, test } from 'vitest';
import { cli } from '../support/cli.ts';
import { writeConfig } from '../support/monitor.ts';
import { dataFile } from './support/data.ts';

test.each([
  ['gpt-4', 0.6565, 0.828, 'calibrated'],
  ['chatgpt', -0.1837, 0.406, 'below_minimum'],
])("LLMBar's verdicts of %s give the known kappa", async (judge, kappa, agreement, state) => {
  const file = dataFile(`judge-agreement/${judge}.csv`);
  const run = await cli(['judge', 'calibrate', file, '--json', '--config', writeConfig()]);
  expect([run.code, ...run.json().calibrations]).toMatchObject([
    0,
    {
      items: 419,
      state,
      kappa: { value: expect.closeTo(kappa, 4) },
      agreement: { value: expect.closeTo(agreement, 3) },
    },
  ]);
});
