// `npm run bench:verdict -- --help`. The figures depend on the seeds alone, and docs/measurements.md explains them.
import { Command, InvalidArgumentError, Option } from 'commander';
import { describeShape, goodWorld, quietMonth, randomShape, trials } from '../../test/verdict/world.ts';

function count(text: string): number {
  if (!/^[1-9]\d{0,5}$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1 to 999999.');
  return Number(text);
}

const { seed, runs, only } = new Command('npm run bench:verdict --')
  .option('--seed <n>', 'the seed of the first world; the others follow it', count, 1)
  .option('--runs <n>', 'worlds, each with a cliff for every kind of fault and a quiet month', count, 10)
  .addOption(new Option('--only <part>', 'run only this').choices(['cliffs', 'quiet']))
  .parse()
  .opts<{ seed: number; runs: number; only?: string }>();

const seeds = Array.from({ length: runs }, (_, at) => seed + at);

function tally(names: string[]): string[] {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([name, times]) => `${times} ${name}`);
}

function conclude(figures: string, target: string, isMet: boolean): void {
  if (!isMet) process.exitCode = 1;
  console.log(`${figures}\n${target}: ${isMet ? 'met' : 'MISSED'}\n`);
}

if (only !== 'quiet') {
  const verdicts: string[] = [];
  let unearned = 0;
  for (const each of seeds) {
    const good = await goodWorld(randomShape(each), each);
    console.log(`Seed ${each}: ${describeShape(good.shape)}`);
    for (const { plan, before, after, seen } of await trials(good, each).finally(() => good.close())) {
      if (before === 'ok') verdicts.push(after);
      else unearned++;
      if (after === 'ok') console.log(`  hidden: ${plan}. It read ${seen}`);
    }
  }
  conclude(
    `${verdicts.length} cliffs, a day later: ${tally(verdicts).join(', ')}. ${unearned} more were not ok before the cliff.`,
    'Never ok',
    !verdicts.includes('ok'),
  );
}

if (only !== 'cliffs') {
  const causes: string[] = [];
  let asked = 0;
  for (const each of seeds) {
    const shape = randomShape(each);
    const { hours, lapses, wasForced } = await quietMonth(shape, each);
    const own = lapses.map(
      ({ verdict, reason }) => `${verdict}: ${reason.split('. ')[0]?.replaceAll(/\d[\d.,]*/g, 'N')}`,
    );
    console.log(`Seed ${each}: ${describeShape(shape)}${wasForced ? ' (the approval had to be forced)' : ''}`);
    for (const line of tally(own)) console.log(`  ${line}`);
    asked += hours;
    causes.push(...own);
  }
  const share = 1 - causes.length / asked;
  conclude(
    `${runs} quiet months: ok in ${asked - causes.length} of ${asked} hours, ${(100 * share).toFixed(2)}%.`,
    'At least 99%',
    share >= 0.99,
  );
}
