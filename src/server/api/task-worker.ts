// Runs in a worker thread: does one task on a connection of its own, and ends.

import { parentPort, workerData } from 'node:worker_threads';
import { activateBaseline, approveBaseline, type Proposal, regradeBaseline } from '../../baseline/approve.ts';
import { previewBaseline } from '../../baseline/describe.ts';
import type { BaselineRange } from '../../baseline/freeze.ts';
import { calibrateJudge } from '../../calibration/calibrate.ts';
import type { Config } from '../../config/schema.ts';
import { type Attribution, summaryOf } from '../../domain/baseline.ts';
import { messageOf, type UserError } from '../../domain/errors.ts';
import { gradersStamp } from '../../monitor/monitor.ts';
import { openMonitor } from '../../monitor/open.ts';
import { statusFor } from '../../sources/http/request.ts';

export interface TaskRequest {
  config: Config;
  stamp: string;
  now: number;
  task: keyof Tasks;
  argument: never;
}

export type TaskResult = { value: unknown } | { statusCode?: number; message: string; field?: string };
export type Tasks = typeof TASKS;

const { config, stamp, now, task, argument } = workerData as TaskRequest;
const offset = now - Date.now();
const monitor = openMonitor(config, { clock: () => Date.now() + offset });

const TASKS = {
  preview: (period: BaselineRange) => previewBaseline(monitor, period),
  approve: async (proposal: Proposal) => summaryOf(await approveBaseline(monitor, proposal)),
  regrade: async (attribution: Attribution) => summaryOf(await regradeBaseline(monitor, attribution)),
  activate: async ({ id, ...attribution }: Attribution & { id: string }) =>
    summaryOf(await activateBaseline(monitor, id, attribution)),
  calibrate: (request: { grader: string; by: string }) => calibrateJudge(monitor, { ...request, repeat: 0 }),
};

async function outcomeOf(): Promise<TaskResult> {
  if (gradersStamp(monitor) !== stamp)
    return { statusCode: 409, message: "A grader's file has changed since `serve` started. Restart it." };
  try {
    return { value: await TASKS[task](argument) };
  } catch (error) {
    return { statusCode: statusFor(error), message: messageOf(error), field: (error as UserError).field };
  }
}

const outcome = await outcomeOf();
monitor.store.close();
parentPort?.postMessage(outcome);
