import { HOUR, MINUTE } from '../../domain/time.ts';
import type { Verdict } from '../../domain/verdict.ts';
import type { JudgeResult } from '../../judge/judge.ts';
import { noteJudgeCalls } from '../../monitor/judge-usage.ts';
import type { Monitor } from '../../monitor/monitor.ts';
import { instrumentOf } from '../../store/instruments.ts';
import { isKept, type StoredRecord } from '../../store/interactions.ts';
import type { Job } from '../../store/queue.ts';
import { queueForTriage } from '../../triage/queue.ts';
import { VerdictWriter } from './verdict-writer.ts';

/** The jobs of one record at one stage, and what came of them. */
export interface Result {
  /** Absent if the record was erased. */
  record?: StoredRecord;
  jobs: Job[];
  /** In the order of the jobs. For a confirmation, the second opinion. */
  verdicts: Verdict[];
  judgeResult?: JudgeResult;
  /** For the judge's graders: whether the daily budget let the record through. */
  budget?: 'admitted' | 'thinned';
  /** Not even a transient error is tried again. */
  isFinal?: boolean;
}

/** With the delay capped at an hour, a judge is given about a week to come back. */
const MAX_TRIES = 170;

function retryLater({ store, clock }: Monitor, job: Job): void {
  if (job.tries >= MAX_TRIES) return;
  const dueAt = clock() + Math.min(HOUR, MINUTE * 2 ** job.tries);
  store.queue.add(job.grader, job.interactionId, job.stage === 'confirm' ? 'confirm' : 'again', dueAt, job.tries + 1);
}

function noteFailure(monitor: Monitor, record: StoredRecord, failure: Verdict): void {
  const settings = monitor.config.graders[failure.grader];
  if (settings?.risk === 'critical') monitor.store.ledger.add('critical_failures', 1, failure.grader);
  if (settings?.type === 'judge' || settings?.second_opinion)
    monitor.store.queue.add(failure.grader, record.id, 'confirm');
  else queueForTriage(monitor, record, failure);
}

/** Confirmation decides only what is queued. The first verdict, and its vote, stand either way. */
function noteSecondOpinion(monitor: Monitor, record: StoredRecord, opinion: Verdict): void {
  const { verdicts, instruments } = monitor.store;
  const failure = verdicts
    .of(record.id)
    .findLast(({ grader, outcome }) => grader === opinion.grader && outcome === 'fail');
  if (!failure || failure.confirmed !== undefined || opinion.transient) return;
  // A failure that nobody could gainsay must not vanish: a person is then the second opinion.
  if (opinion.outcome === 'fail' || opinion.outcome === 'error') queueForTriage(monitor, record, failure);
  else verdicts.setConfirmed(record.id, instruments.idOf(instrumentOf(failure)), false);
}

/** Returns true if the record got the last verdict that it was waiting for. */
function commitResult(
  monitor: Monitor,
  writer: VerdictWriter,
  { record, jobs, verdicts, judgeResult, budget, isFinal }: Result,
): boolean {
  const { store } = monitor;
  noteJudgeCalls(monitor, judgeResult?.calls, jobs[0]?.stage === 'confirm' ? undefined : record?.minute);
  if (budget === 'admitted') store.judgeLog.use(monitor.clock(), { admitted: 1 });
  store.ledger.add('judge_thinned', Number(budget === 'thinned'));
  const isFirst = jobs[0]?.stage === 'first';
  const isFinished = record && store.interactions.finish(record.id, isFirst ? jobs.length : 0);
  if (!record || isFinished === undefined) return false;
  for (const [at, job] of jobs.entries()) {
    const verdict = verdicts[at];
    if (!verdict) continue;
    if (verdict.outcome === 'error') monitor.log.warn({ grader: job.grader }, 'a grader erred; `status` has the cause');
    if (verdict.transient && !isFinal) retryLater(monitor, job);
    if (job.stage === 'confirm') {
      noteSecondOpinion(monitor, record, verdict);
    } else {
      if (judgeResult?.sent) store.verdicts.noteJudgeRequest(record.id, judgeResult.sent);
      if (writer.write(record, verdict, isFirst ? 'first' : 'again') && verdict.outcome === 'fail')
        noteFailure(monitor, record, verdict);
    }
  }
  if (isFinished && !isKept(record)) store.interactions.stripIfPassed(record.id);
  return isFinished && isFirst;
}

/** A verdict commits with its vote, its counts, its candidate and the end of its job: all of them, or none. */
export function commitVerdicts(monitor: Monitor, results: readonly Result[]): void {
  const { store } = monitor;
  store.writeUnsynced(() => {
    store.queue.remove(results.flatMap(({ jobs }) => jobs));
    const writer = new VerdictWriter(monitor);
    const graded = results.filter((result) => commitResult(monitor, writer, result)).length;
    writer.close();
    store.ledger.add('pending', -graded);
    store.ledger.add('graded', graded);
  });
}
