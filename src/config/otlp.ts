import { z } from 'zod';
import { duration, size } from '../domain/quantity.ts';
import { groupMember } from '../record/settings.ts';

const attributes = z.record(z.string(), z.string().min(1)).superRefine((mapping, context) => {
  for (const name of Object.keys(mapping)) {
    if (name === 'conversation_id' || name === 'subject_id' || groupMember(name)) continue;
    const message =
      'our name goes on the left and your attribute on the right. Ours are conversation_id, subject_id, slices.KEY, versions.KEY and metrics.KEY';
    context.addIssue({ code: 'custom', path: [name], message });
  }
});

export const otlpSettings = z.strictObject({
  attributes: attributes.default({}).describe('Which span or resource attribute holds each field'),
  /** Twice the five seconds for which the SDKs hold a batch. */
  quiet: duration.prefault('10s').describe('How long a trace that has its root must be silent before it is assembled'),
  timeout: duration.prefault('5m').describe('How long after its first span a trace waits for its root'),
  max_spans: z.int().positive().default(2000).describe('Spans and message events in one trace'),
  max_trace_size: size.prefault('32MB').describe('What is kept of one trace'),
  max_waiting: z.int().positive().default(100_000).describe('Traces that await assembly'),
  max_waiting_size: size.prefault('1GB').describe('What is kept of all the traces that await assembly'),
});
