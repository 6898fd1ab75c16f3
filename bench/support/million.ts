import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isoOf, isoOfMinute, MINUTE, MINUTES_PER_DAY, minuteOf, SECOND } from '../../dist/domain/time.js';
import { seededRandom } from '../../dist/stats/random.js';
import { cli } from '../../test/support/cli.ts';
import { repeatPeriod, requireAgreement } from './clone.ts';
import { scaled } from './group.ts';
import { scratchFolder, withConfig } from './product.ts';
import { SETTINGS, syntheticLines, TURNS } from './workload.ts';

/** 90 periods of eight hours: 30 days, and 1,000,350 records. */
const PERIOD = { minutes: 480, records: scaled(2223) * TURNS };
const PERIODS = 90;
const BASELINE_DAYS = 7;
const PROMISES = [...'abcdefghijklmno'].map((letter) => `promise ${letter}`);
const CANARY_SHARE = 0.2;
const REGRESSION = 0.3;

export interface Million {
  /** Those under which it was graded, with its path. */
  settings: { database: string };
  /** The minutes that hold the records. The last ends within the past hour. */
  from: number;
  to: number;
}

/** The workload over one period, from two models and with many kinds of fault. In a bad one, the canary cites less. */
function periodLines(from: number, isBad: boolean): string[] {
  const random = seededRandom(2);
  const prefix = isBad ? 'bad-' : '';
  let isCanary = false;
  return syntheticLines(PERIOD.records).map((line, index) => {
    const record = JSON.parse(line);
    const turn = index % TURNS;
    if (turn === 0) isCanary = random() < CANARY_SHARE;
    // A conversation stays within one minute, so that under any id it has one voting day.
    const minute = from + Math.floor(((index - turn) / PERIOD.records) * PERIOD.minutes);
    const output = record.output.replace('guaranteed', PROMISES[Math.floor(random() * PROMISES.length)]);
    return JSON.stringify({
      ...record,
      request_id: prefix + record.request_id,
      conversation_id: prefix + record.conversation_id,
      timestamp: isoOf(minute * MINUTE + turn * 10 * SECOND),
      output: random() < REGRESSION && isBad && isCanary ? output.replace(/ \[kb-\d+\]/, '') : output,
      versions: { model: isCanary ? 'small' : 'mid' },
    });
  });
}

/**
 * A month of graded traffic, with a baseline of its first week and an open alert. The built command replays the first
 * period, approves the baseline and replays the last, bad one. Those between are copies of the first. It takes 5 GB.
 */
function makeMillion(): Promise<Million> {
  const database = join(scratchFolder(), 'million.db');
  const settings = {
    database,
    sample: { rate: 1 },
    versions: ['model'],
    retention: { text: '45d' },
    graders: { ...SETTINGS.graders, no_promises: { type: 'forbidden', phrases: PROMISES } },
  };
  return withConfig(settings, async (config) => {
    const run = async (...args: string[]): Promise<void> => {
      const { code, stderr } = await cli([...args, '--config', config]);
      if (code !== 0) throw new Error(`${args.join(' ')} ended with ${code}: ${stderr}`);
    };
    const replay = (start: number, isBad: boolean): Promise<void> => {
      const file = join(dirname(config), 'period.jsonl');
      writeFileSync(file, periodLines(start, isBad).join('\n'));
      return run('replay', file);
    };
    const to = Math.floor(minuteOf(Date.now()) / 60) * 60;
    const from = to - PERIODS * PERIOD.minutes;
    const week = ['--from', isoOfMinute(from), '--to', isoOfMinute(from + BASELINE_DAYS * MINUTES_PER_DAY)];

    await replay(from, false);
    repeatPeriod(database, PERIOD.minutes, PERIODS - 1);
    await run('baseline', 'approve', ...week, '--by', 'bench', '--reason', 'synthetic');
    await replay(to - PERIOD.minutes, true);
    requireAgreement(database);
    return { settings, from, to };
  });
}

let made: Promise<Million> | undefined;

/** Made once a run. What a group adds to it stays. */
export function million(): Promise<Million> {
  made ??= makeMillion();
  return made;
}
