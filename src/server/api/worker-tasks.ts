import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { Overloaded } from '../../domain/errors.ts';
import { gradersStamp, type Monitor } from '../../monitor/monitor.ts';
import { HttpError } from '../../sources/http/request.ts';
import type { TaskRequest, TaskResult, Tasks } from './task-worker.ts';

/** A thread runs only JavaScript, so this names the built file even when the source is what is running. */
const WORKER = new URL('../../../dist/server/api/task-worker.js', import.meta.url);
const AT_ONCE = 2;
const MOST_WAITING = 10;

export interface TaskRunner {
  run<Name extends keyof Tasks>(task: Name, argument: Parameters<Tasks[Name]>[0]): Promise<unknown>;
  stop(): Promise<void>;
}

/** Measuring a baseline reads all of its records, for seconds on end. In a thread of its own that stalls no ingest. */
export function workerTasks(monitor: Monitor): TaskRunner {
  const limit = pLimit(AT_ONCE);
  const workers = new Set<Worker>();

  const perform = async (task: keyof Tasks, argument: never): Promise<unknown> => {
    const workerData: TaskRequest = {
      config: monitor.config,
      stamp: gradersStamp(monitor),
      now: monitor.clock(),
      task,
      argument,
    };
    const worker = new Worker(WORKER, { workerData, execArgv: [] });
    workers.add(worker);
    const ended = once(worker, 'exit').then((): TaskResult[] => [
      { message: 'the monitor stopped before this was done' },
    ]);
    try {
      const [outcome] = (await Promise.race([once(worker, 'message'), ended])) as [TaskResult];
      if ('value' in outcome) return outcome.value;
      throw outcome.statusCode
        ? new HttpError(outcome.statusCode, outcome.message, outcome.field)
        : new Error(outcome.message);
    } finally {
      workers.delete(worker);
      void worker.terminate();
    }
  };

  return {
    run(task, argument) {
      if (limit.pendingCount >= MOST_WAITING)
        throw new Overloaded('Too many previews are under way. Try again in a moment.');
      return limit(perform, task, argument as never);
    },
    async stop() {
      limit.clearQueue();
      await Promise.all([...workers].map((worker) => worker.terminate()));
    },
  };
}
