import { gradedMetrics } from '../../config/schema.ts';
import type { Delivery, Rejection } from '../../domain/delivery.ts';
import { positionOf } from '../../domain/hash.ts';
import type { Metrics } from '../../domain/interaction.ts';
import { isObject, parseIfJson } from '../../domain/json.ts';
import { graderRate, largestRate } from '../../domain/sample-rates.ts';
import { didYouMean } from '../../domain/spelling.ts';
import { utf8 } from '../../domain/text.ts';
import { feedbackWait } from '../../monitor/feedback-wait.ts';
import type { Monitor } from '../../monitor/monitor.ts';
import { type Invalid, orInvalid, refuse } from '../../record/invalid.ts';
import { readId, readMetrics } from '../../record/values.ts';

const SHAPE = 'send { "request_id": "…", "metrics": { "name": true } }';

/** Metrics for a request that was sent earlier. */
function readFeedback(delivery: Delivery): { requestId: string; metrics: Metrics } | Invalid {
  return orInvalid(() => {
    if ('problem' in delivery) refuse('unreadable', delivery.problem);
    const text = 'bytes' in delivery ? utf8(delivery.bytes) : 'text' in delivery && delivery.text;
    const item = 'value' in delivery ? delivery.value : parseIfJson(text);
    if (!isObject(item)) refuse('bad_json', `the feedback is not a JSON object; ${SHAPE}`);
    const requestId = readId(item.request_id, 'request_id') ?? refuse('bad_id', `the feedback has no id; ${SHAPE}`);
    const metrics = readMetrics(item.metrics, undefined);
    if (Object.keys(metrics).length === 0) refuse('bad_field', `the feedback has no number or boolean; ${SHAPE}`);
    return { requestId, metrics };
  });
}

export interface FeedbackReceipt {
  /** It votes, or will once its record arrives. */
  stored: number;
  sampled_out: number;
  /** It came after the record's wait was over. */
  too_late: number;
  rejected: Rejection[];
}

type Fate = Exclude<keyof FeedbackReceipt, 'rejected'>;

function file(monitor: Monitor, requestId: string, metrics: Metrics): Fate {
  const { store, config, graders, clock } = monitor;
  const record = store.interactions.byRequestId(requestId);
  const position = record?.position ?? positionOf(requestId);
  const rate = record?.baseRate ?? largestRate(config.sample, []);
  if (store.erasure.hasTombstone({ requestId, conversationId: null, subjectHash: null }, 0)) return 'too_late';
  let fate: Fate = 'sampled_out';
  for (const [metric, value] of Object.entries(metrics)) {
    store.ledger.add('feedback_by_metric', 1, metric);
    const takers = graders.filter(
      ({ settings }) =>
        settings.type === 'metric' && settings.metric === metric && position < graderRate(rate, settings),
    );
    const waiting = takers.filter((grader) => !record || clock() - record.arrivedAt <= feedbackWait(store, grader));
    if (waiting.length === 0) {
      if (takers.length > 0 && fate !== 'stored') fate = 'too_late';
      continue;
    }
    fate = 'stored';
    store.feedback.merge(requestId, { [metric]: value }, clock());
    if (record) for (const { name } of waiting) store.queue.add(name, record.id, 'again', clock());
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
    const measures = monitor.masker.metrics(Object.fromEntries(metrics));
    if (Object.keys(measures).length > 0) return [{ ...feedback, metrics: measures }];
    if (metrics.length > 0) return reject('bad_field', 'the value looks like a card or a phone number; send a measure');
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
