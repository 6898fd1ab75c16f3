import { gradedMetrics } from '../config/schema.ts';
import type { Delivery, Rejection } from '../domain/delivery.ts';
import type { Metrics } from '../domain/interaction.ts';
import { didYouMean } from '../domain/spelling.ts';
import { DAY, minuteOf } from '../domain/time.ts';
import type { Grader } from '../graders/grader.ts';
import { readFeedback } from '../record/feedback.ts';
import { positionOf } from '../sample/hash.ts';
import { graderRate, largestRate } from '../sample/rates.ts';
import type { Monitor } from './monitor.ts';

export interface FeedbackReceipt {
  /** It votes, or will once its record arrives. */
  stored: number;
  sampled_out: number;
  /** It came after the record's wait was over. */
  too_late: number;
  rejected: Rejection[];
}

type Fate = Exclude<keyof FeedbackReceipt, 'rejected'>;

const DEFAULT_WAIT = DAY;

/**
 * How long a grader's newest minutes are unfinished for want of feedback. Every record, in the baseline or live, is
 * given this same time to be corrected, and is not compared until it has had it.
 */
export function feedbackWait({ store }: Monitor, { settings }: Grader): number {
  if (settings.type !== 'metric') return 0;
  const comesLate = settings.silence !== undefined || store.ledger.total('feedback_by_metric', settings.metric) > 0;
  return settings.wait ?? (comesLate ? DEFAULT_WAIT : 0);
}

/** The first minute whose records may still get feedback. */
export function settledBefore(monitor: Monitor, grader: Grader): number {
  const wait = feedbackWait(monitor, grader);
  return wait > 0 ? minuteOf(monitor.clock() - wait) : Number.MAX_SAFE_INTEGER;
}

function file(monitor: Monitor, requestId: string, metrics: Metrics): Fate {
  const { store, config, graders, clock } = monitor;
  const position = positionOf(requestId);
  const entry = store.interactions.byRequestId(requestId);
  const rate = entry?.baseRate ?? largestRate(config.sample, []);
  if (store.erasure.isBuried({ requestId, conversationId: null, subjectHash: null }, 0)) return 'too_late';
  let fate: Fate = 'sampled_out';
  for (const [metric, value] of Object.entries(metrics)) {
    store.ledger.add('feedback_by_metric', 1, metric);
    const takers = graders.filter(
      ({ settings }) =>
        settings.type === 'metric' && settings.metric === metric && position < graderRate(rate, settings),
    );
    const waiting = takers.filter((grader) => !entry || clock() - entry.arrivedAt <= feedbackWait(monitor, grader));
    if (waiting.length === 0) {
      if (takers.length > 0 && fate !== 'stored') fate = 'too_late';
      continue;
    }
    fate = 'stored';
    store.feedback.merge(requestId, { [metric]: value }, clock());
    if (entry) for (const { name } of waiting) store.queue.add(name, entry.id, 'again', clock());
  }
  return fate;
}

/** Stores late metrics, and has their records graded again. The new verdict replaces the old one, and its vote. */
export function takeFeedback(monitor: Monitor, deliveries: readonly Delivery[]): FeedbackReceipt {
  const { store, config } = monitor;
  const known = gradedMetrics(config);
  const receipt: FeedbackReceipt = { stored: 0, sampled_out: 0, too_late: 0, rejected: [] };

  const items = deliveries.flatMap((delivery, index) => {
    const reject = (code: string, error: string): [] => {
      receipt.rejected.push({ index, place: delivery.place, code, error });
      return [];
    };
    const feedback = readFeedback(delivery);
    if ('invalid' in feedback) return reject(feedback.invalid, feedback.error);
    // Only names from the config are kept, so no text of the sender's reaches the disk.
    const metrics = Object.entries(feedback.metrics).filter(([name]) => known.includes(name));
    if (metrics.length > 0) return [{ ...feedback, metrics: Object.fromEntries(metrics) }];
    const remedy = didYouMean(Object.keys(feedback.metrics)[0] ?? '', known) ?? 'Add a grader of type metric for it.';
    return reject('bad_field', `no grader reads any of these metrics. ${remedy}`);
  });

  store.write(() => {
    for (const { requestId, metrics } of items) receipt[file(monitor, requestId, metrics)]++;
    for (const fate of ['stored', 'sampled_out', 'too_late'] as const)
      store.ledger.add('feedback', receipt[fate], fate);
    store.ledger.add('feedback', receipt.rejected.length, 'invalid');
  });
  return receipt;
}
