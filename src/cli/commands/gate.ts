import { existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { judgeStanding } from '../../calibration/standing.ts';
import { IDLE_JUDGE, loadConfig } from '../../config/load.ts';
import type { Config } from '../../config/schema.ts';
import { messageOf, UsageError } from '../../domain/errors.ts';
import { formatNumber } from '../../domain/format.ts';
import { readApproved } from '../../gate/compare.ts';
import { runGate } from '../../gate/gate.ts';
import { type GateReport, type Tier, unfinishedReport } from '../../gate/report.ts';
import { selectCases } from '../../gate/select.ts';
import { caseToolkit } from '../../golden/grade-case.ts';
import type { Toolkit } from '../../monitor/toolkit.ts';
import { collect, command, wholeNumber } from '../arguments.ts';
import type { Options } from '../context.ts';
import { withProgress } from '../progress.ts';
import { untilSignalled } from '../signals.ts';
import { show } from '../terminal.ts';
import { gateMarkdown, gatePage } from '../views/gate.ts';
import { gateJunit } from '../views/gate-junit.ts';
import { type ReleaseOptions, releasesOf } from './gate-releases.ts';

interface GateCommandOptions extends Options, ReleaseOptions {
  tier: Tier;
  repeats: number;
  against?: string;
  report?: string;
}

const JSON_REPORT = 'report.json';
const UNUSED = { auth: null, http: null, kafka: null };

function configFor({ config: path, tier }: GateCommandOptions): Config {
  const config = loadConfig(path, process.env, { ...UNUSED, judge: IDLE_JUDGE });
  const callsJudge = tier === 'full' && Object.values(config.graders).some(({ type }) => type === 'judge');
  return callsJudge ? loadConfig(path, process.env, UNUSED) : config;
}

/** The worst standing among the judge's graders. Only a database that is already there can vouch for one. */
async function standingOf({ config, graders }: Toolkit, tier: Tier): Promise<string | null> {
  if (tier === 'pr' || graders.every(({ kind }) => kind === 'code')) return null;
  if (!existsSync(config.database) || statSync(config.database).size === 0) return 'uncalibrated';
  try {
    const monitor = (await import('../../monitor/open.ts')).openMonitor(config);
    const states = graders.map((grader) => judgeStanding(monitor, grader)?.state);
    monitor.store.close();
    return (['below_minimum', 'uncalibrated'] as const).find((state) => states.includes(state)) ?? 'calibrated';
  } catch (error) {
    console.error(`The judge's calibration could not be read: ${messageOf(error)}`);
    return 'uncalibrated';
  }
}

function writeReports(folder: string | undefined, report: GateReport): void {
  if (folder === undefined) return;
  const files = {
    [JSON_REPORT]: JSON.stringify(report, null, 2),
    'report.md': gateMarkdown(report),
    'junit.xml': gateJunit(report),
  };
  try {
    mkdirSync(folder, { recursive: true });
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), `${text}\n`);
  } catch (error) {
    throw new UsageError(`${folder}: cannot write the reports: ${messageOf(error)}. Give --report another folder.`);
  }
}

function approvedPath({ against, report }: GateCommandOptions): string | undefined {
  if (against === undefined) return undefined;
  const path = existsSync(against) && statSync(against).isDirectory() ? join(against, JSON_REPORT) : against;
  if (report === undefined || resolve(path) !== resolve(report, JSON_REPORT)) return path;
  throw new UsageError(`${path}: this run would overwrite the approved report. Give --report another folder.`);
}

async function decide(options: GateCommandOptions, against: string | undefined): Promise<GateReport> {
  const toolkit = caseToolkit(configFor(options), Date.now);
  const approved = against === undefined ? undefined : readApproved(against);
  const suite = selectCases(toolkit.config, options.tier);
  const releases = await releasesOf(options, toolkit, suite);
  const standing = await standingOf(toolkit, options.tier);
  const stop = new AbortController();
  void untilSignalled().then(() => stop.abort());
  let done = 0;
  const run = { ...options, suite, approved, judgeStanding: standing, signal: stop.signal, onCase: () => done++ };
  return withProgress(
    () => `Running cases: ${formatNumber(done)} of ${formatNumber(suite.cases.length * releases.length)}`,
    () => runGate(toolkit, releases, run),
  );
}

async function gate(options: GateCommandOptions): Promise<void> {
  const against = approvedPath(options);
  writeReports(options.report, unfinishedReport(options, 'The run did not finish.'));
  const report = await decide(options, against).catch((error: unknown) => {
    if (error instanceof UsageError) writeReports(options.report, unfinishedReport(options, error.message));
    throw error;
  });
  writeReports(options.report, report);
  show(options, report, gatePage);
  if (report.verdict !== 'passed') process.exitCode = 1;
}

const MOST = 1000;

function smallCount(text: string): number {
  const value = wholeNumber(text);
  if (value < 1 || value > MOST) throw new InvalidArgumentError(`Give a number from 1 to ${MOST}.`);
  return value;
}

export function define(program: Command): void {
  command(program, 'gate', 'run the golden cases against a candidate, and decide the release', gate)
    .option('--agent <[name=]url>', 'post each case to this agent; may be repeated', collect)
    .option(
      '--answers <[name=]file>',
      "read recorded answers, with the case's id as request_id; may be repeated",
      collect,
    )
    .addOption(
      new Option('--tier <tier>', 'pr runs only code checks, on critical cases')
        .choices(['pr', 'full'])
        .default('full'),
    )
    .option('--repeats <count>', 'answers to each case, all of which must pass', smallCount, 1)
    .option('--against <report>', "compare with an approved run's report.json, or its folder")
    .option('--report <folder>', 'write report.json, report.md and junit.xml here')
    .option('--header <name: value>', 'send this to every agent; may be repeated', collect)
    .option('--concurrency <count>', 'requests to an agent at a time', smallCount, 4)
    .option('--timeout <duration>', 'for one request to an agent', '60s');
}
