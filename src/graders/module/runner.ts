import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { Breaker } from '../../domain/breaker.ts';
import { messageOf } from '../../domain/errors.ts';
import type { Interaction } from '../../domain/interaction.ts';
import type { JsonObject } from '../../domain/json.ts';
import { type Clock, SECOND } from '../../domain/time.ts';
import { errored, type Finding } from '../../domain/verdict.ts';

export interface ModuleLimits {
  file: string;
  timeout: number;
  memory: number;
}

/** A thread runs only JavaScript, so this names the built file even when the source is what is running. */
const WORKER = new URL('../../../dist/graders/module/worker.js', import.meta.url);
const LOAD_TIME = 20 * SECOND;
const STRIKES = 5;

/** Runs a user's module in a thread of its own, one record at a time, and replaces the thread when it dies or hangs. */
export class ModuleRunner {
  private worker?: Worker;
  private readonly inTurn = pLimit(1);
  private readonly breaker: Breaker<Finding>;

  constructor(
    private readonly limits: ModuleLimits,
    private readonly policy: JsonObject,
    clock: Clock,
  ) {
    this.breaker = new Breaker(clock, STRIKES);
  }

  run(interaction: Interaction, stop?: AbortSignal): Promise<Finding> {
    return this.inTurn(async () => {
      if (this.breaker.problem) return this.breaker.problem;
      try {
        const worker = this.worker ?? (await this.start(stop));
        worker.postMessage(interaction);
        const finding = await this.answer(worker, this.limits.timeout, stop);
        this.breaker.answered();
        return finding;
      } catch (error) {
        this.discard();
        stop?.throwIfAborted();
        const finding = errored(`${this.limits.file}: ${messageOf(error)}`);
        // A module that hangs on everything would otherwise fill the queue, a deadline at a time.
        this.breaker.strike({
          ...finding,
          reason: `not run, as it failed ${STRIKES} times in a row. ${finding.reason}`,
          transient: true,
        });
        return finding;
      }
    });
  }

  load(stop: AbortSignal): Promise<void> {
    return this.inTurn(async () => {
      if (!this.worker) await this.start(stop).catch(() => this.discard());
    });
  }

  private discard(): void {
    void this.worker?.terminate();
    this.worker = undefined;
  }

  private async start(stop?: AbortSignal): Promise<Worker> {
    const { file, memory } = this.limits;
    const worker = new Worker(WORKER, {
      workerData: { file, policy: this.policy },
      resourceLimits: { maxOldGenerationSizeMb: memory / 2 ** 20 },
      execArgv: [],
    });
    this.worker = worker;
    // A timer that the module left behind may throw between two records.
    worker.on('error', () => {});
    worker.on('exit', () => {
      if (this.worker === worker) this.worker = undefined;
    });
    await this.answer(worker, LOAD_TIME, stop).catch((error) => {
      throw new Error(`cannot be loaded: ${messageOf(error)}`);
    });
    return worker;
  }

  private answer(worker: Worker, deadline: number, stop?: AbortSignal): Promise<Finding> {
    return new Promise((resolve, reject) => {
      const settle = (result: Finding | Error | number): void => {
        clearTimeout(timer);
        stop?.removeEventListener('abort', giveUp);
        worker.off('message', settle).off('error', settle).off('exit', settle).unref();
        if (typeof result === 'number') reject(new Error('the module ended its own thread. Remove the process.exit'));
        else if (!(result instanceof Error)) resolve(result);
        else
          reject(
            'code' in result && result.code === 'ERR_WORKER_OUT_OF_MEMORY'
              ? new Error("the module ran out of memory. Mend it, or raise the grader's memory")
              : result,
          );
      };
      const timer = setTimeout(
        () => settle(new Error(`no answer in ${deadline} ms. Mend it, or raise the grader's timeout`)),
        deadline,
      );
      const giveUp = (): void => settle(new Error('stopped'));
      worker.on('message', settle).on('error', settle).on('exit', settle);
      stop?.addEventListener('abort', giveUp);
      if (stop?.aborted) giveUp();
    });
  }
}
