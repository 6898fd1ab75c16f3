import type { Delivery } from '../domain/delivery.ts';
import type { Metrics } from '../domain/interaction.ts';
import { isObject, structureOf } from '../domain/json.ts';
import { utf8 } from '../files/text.ts';
import { type Invalid, orInvalid, refuse } from './invalid.ts';
import { readId, readMetrics } from './values.ts';

const SHAPE = 'send { "request_id": "…", "metrics": { "name": true } }';

/** Metrics for a request that was sent earlier. */
export function readFeedback(delivery: Delivery): { requestId: string; metrics: Metrics } | Invalid {
  return orInvalid(() => {
    if ('problem' in delivery) refuse('unreadable', delivery.problem);
    const text = 'bytes' in delivery ? utf8(delivery.bytes) : 'text' in delivery && delivery.text;
    const item = 'value' in delivery ? delivery.value : structureOf(text);
    if (!isObject(item)) refuse('bad_json', `the feedback is not a JSON object; ${SHAPE}`);
    const requestId = readId(item.request_id, 'request_id') ?? refuse('bad_id', `the feedback has no id; ${SHAPE}`);
    const metrics = readMetrics(item.metrics, undefined);
    if (Object.keys(metrics).length === 0) refuse('bad_field', `the feedback has no number or boolean; ${SHAPE}`);
    return { requestId, metrics };
  });
}
