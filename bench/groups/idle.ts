import { setTimeout as sleep } from 'node:timers/promises';
import { cli } from '../../test/support/cli.ts';
import { type Group, median, type Row, repeated, scaled, seconds } from '../support/group.ts';
import { million } from '../support/million.ts';
import { cpuOf, memoryOf, withConfig, withServer, withStore } from '../support/product.ts';
import { figure, under } from '../support/target.ts';

// In milliseconds.
const SETTLING = 5000;
const QUIET_TIME = scaled(45_000);

function atRest(database: string, settings: object): Promise<Row[]> {
  return withServer(settings, async ({ pid }) => {
    await sleep(SETTLING);
    const used = cpuOf(pid);
    await sleep(QUIET_TIME);
    return [
      figure(`Idle memory, ${database}`, memoryOf(pid, 'VmRSS'), under(120, ' MB')),
      figure(`Idle share of a core, ${database}`, ((cpuOf(pid) - used) / QUIET_TIME) * 100, under(1, '%')),
    ];
  });
}

function status(database: string, settings: object): Promise<Row> {
  return withConfig(settings, async (config) => {
    await withStore(config, async () => {});
    const run = async (): Promise<void> => {
      const { stdout, stderr } = await cli(['status', '--config', config]);
      if (!stdout.includes('bench')) throw new Error(`status failed: ${stdout}${stderr}`);
    };
    return figure(`\`status\`, ${database}`, median(await repeated(5, () => seconds(run))) * 1000, under(300, ' ms'));
  });
}

export const idle: Group = {
  about: `\`serve\` with no traffic and no Kafka, over ${QUIET_TIME / 1000} s from ${SETTLING / 1000} s after its start. \`status\` is the whole
    command: the median of five runs. This group's time includes making the database of a million records.`,
  async run(report) {
    const databases = Object.entries({ 'empty database': {}, 'a million records': (await million()).settings });
    report(...(await Promise.all(databases.map((each) => atRest(...each)))).flat());
    for (const each of databases) report(await status(...each));
  },
};
