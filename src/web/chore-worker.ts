// Runs in a worker thread: does one chore on a connection of its own, and ends.

import { parentPort, workerData } from 'node:worker_threads';
import { activateBaseline, approveBaseline, type Proposal, regradeBaseline } from '../baseline/approve.ts';
import { previewBaseline } from '../baseline/describe.ts';
import type { Span } from '../baseline/freeze.ts';
import type { Config } from '../config/schema.ts';
import { type Signature, summaryOf } from '../domain/baseline.ts';
import { messageOf, type UserError } from '../domain/errors.ts';
import { gradersStamp } from '../pipeline/monitor.ts';
import { openMonitor } from '../pipeline/open.ts';
import { calibrateJudge } from '../review/calibration/calibrate.ts';
import { statusFor } from './status-code.ts';

export interface Order {
  config: Config;
  stamp: string;
  now: number;
  chore: keyof Chores;
  argument: never;
}

export type Outcome = { value: unknown } | { statusCode?: number; message: string; field?: string };
export type Chores = typeof CHORES;

const { config, stamp, now, chore, argument } = workerData as Order;
const offset = now - Date.now();
const monitor = openMonitor(config, { clock: () => Date.now() + offset });

const CHORES = {
  preview: (span: Span) => previewBaseline(monitor, span),
  approve: async (proposal: Proposal) => summaryOf(await approveBaseline(monitor, proposal)),
  regrade: async (signature: Signature) => summaryOf(await regradeBaseline(monitor, signature)),
  activate: async ({ id, ...signature }: Signature & { id: string }) =>
    summaryOf(await activateBaseline(monitor, id, signature)),
  calibrate: (request: { grader: string; by: string }) => calibrateJudge(monitor, { ...request, repeat: 0 }),
};

async function outcomeOf(): Promise<Outcome> {
  if (gradersStamp(monitor) !== stamp)
    return { statusCode: 409, message: "A grader's file has changed since `serve` started. Restart it." };
  try {
    return { value: await CHORES[chore](argument) };
  } catch (error) {
    return { statusCode: statusFor(error), message: messageOf(error), field: (error as UserError).field };
  }
}

const outcome = await outcomeOf();
monitor.store.close();
parentPort?.postMessage(outcome);
