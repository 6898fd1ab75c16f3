// `npm run bench:drift -- --help`. The figures depend on the seed alone, and docs/measurements.md explains them.
import { Command, InvalidArgumentError, Option } from 'commander';
import { table } from '../../dist/cli/terminal.js';
import { wilson } from '../../dist/stats/wilson.js';
import { LATCHES } from './latch.ts';
import { type Effort, quantile, Trials } from './measure.ts';
import { DROPS, LONG, MONTH_DAYS, PER_DAY, QUIET, SHORT } from './scenarios.ts';

function count(text: string): number {
  if (!/^[1-9]\d{0,5}$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1 to 999999.');
  return Number(text);
}

const names = [...QUIET, ...DROPS, ...LATCHES].map(({ name }) => name);
const options = new Command('npm run bench:drift --')
  .option('--months <n>', 'quiet months, for each scenario and for each tuning', count, 2000)
  .option('--runs <n>', 'runs of each scenario with a change', count, 500)
  .option('--seed <n>', 'picks the traffic', count, 1)
  .addOption(new Option('--scenario <name...>', 'run only these').choices(names))
  .parse()
  .opts<Effort & { scenario?: string[] }>();

const trials = new Trials(options);
const chosen = ({ name }: { name: string }): boolean => options.scenario?.includes(name) ?? true;
const percent = (share: number, digits = 0): string => `${(100 * share).toFixed(digits)}%`;
const median = (values: number[]): number => quantile(values, 0.5);
const caught = (delays: number[]): number => delays.filter(Number.isFinite).length / delays.length;
const METHODS = ['shadoweval', 'z, 24 h', 'z, 7 d', 'oracle'];

function verdict(target: string, isMet: boolean): string {
  if (!isMet) process.exitCode = 1;
  return `${target}: ${isMet ? 'met' : 'MISSED'}`;
}

function print(title: string, head: string[], rows: string[][]): void {
  if (rows.length > 0) console.log(`\n${title}\n${table(head, rows)}`);
}

function delayText(delays: number[]): string {
  const share = caught(delays);
  if (share < 0.5) return `${percent(share)} caught`;
  return share === 1 ? String(median(delays)) : `${median(delays)} (${percent(share, 1)})`;
}

for (const baseline of [SHORT, LONG]) {
  const results = DROPS.filter(chosen).map((drop) => ({ ...drop, delays: trials.delays(drop, baseline) }));
  if (results.length === 0) continue;
  const thresholds = trials.zTests(baseline).map(({ threshold }) => threshold.toFixed(2));
  print(
    `Median records to the page (share caught), baseline ${baseline}, ${options.runs} runs, z > ${thresholds.join(', ')}`,
    ['scenario', ...METHODS, 'target'],
    results.map(({ name, target, delays }) => {
      const [own = []] = delays;
      const goal = `≤ ${target.delay}${target.caught ? `, ${percent(target.caught)} caught` : ''}`;
      const isMet = median(own) <= target.delay && caught(own) >= (target.caught ?? 0);
      return [name, ...delays.map(delayText), target.baseline === baseline ? verdict(goal, isMet) : ''];
    }),
  );
  // A method that mostly misses is counted as if it had paged when the month ran out.
  const means = METHODS.map((_, method) => {
    const logs = results.map(({ delays }) => Math.log(Math.min(median(delays[method] ?? []), MONTH_DAYS * PER_DAY)));
    return Math.exp(logs.reduce((a, b) => a + b) / logs.length);
  });
  const parts = means.map((mean, at) => `${METHODS[at]} ${mean.toFixed(0)} (${(mean / (means[0] ?? 1)).toFixed(2)}×)`);
  console.log(`Geometric means: ${parts.join('; ')}`);
}

print(
  `After an alert, ${options.runs} runs`,
  ['scenario', 'alerted', 'paged twice', 'open at the end', 'median hours from fix to clear'],
  LATCHES.filter(chosen).map((scenario) => {
    const { alerted, twice, open, minutesToClear } = trials.latching(scenario);
    const hours = minutesToClear.length > 0 ? (median(minutesToClear) / 60).toFixed(0) : '';
    return [scenario.name, String(alerted), percent(twice / alerted, 1), percent(open / alerted, 1), hours];
  }),
);

print(
  `Months with a false page, of ${options.months}`,
  ['scenario', 'shadoweval', '95% interval', ...METHODS.slice(1, 3), 'target'],
  QUIET.filter(chosen).map((scenario) => {
    const [own = 0, ...rivals] = trials.falsePages(scenario);
    console.error(`${scenario.name}: ${[own, ...rivals].join(', ')} months paged`);
    const { low, high } = wilson(own, options.months);
    const share = (months: number): string => percent(months / options.months, 2);
    const met = verdict(`≤ ${percent(scenario.target)}`, own / options.months <= scenario.target);
    return [scenario.name, share(own), `${percent(low, 2)} to ${percent(high, 2)}`, ...rivals.map(share), met];
  }),
);
