import type { Signature } from '../domain/baseline.ts';
import type { Delivery } from '../domain/delivery.ts';
import { NotFound, Refusal, UsageError } from '../domain/errors.ts';
import { minuteOf } from '../domain/time.ts';
import type { Monitor } from '../pipeline/monitor.ts';
import { sign } from '../pipeline/sign.ts';
import { watchedLabels } from '../pipeline/store-screened.ts';
import { type Failed, fileUnder } from '../pipeline/triage.ts';
import { BY_HAND } from '../triage/candidate.ts';

export const MAX_COMPLAINTS = 1000;

/** A record that a person picked is no random sample, so it casts no vote and joins no count. */
function queue(monitor: Monitor, failed: Failed, signature: Signature): string {
  const { store, masker } = monitor;
  const known = store.candidates.withExample(BY_HAND, failed.requestId);
  if (known) return known;
  const candidate = store.candidates.create(
    { grader: BY_HAND, fault: 'added by a person', slice: {}, signature: [] },
    'normal',
    failed.minute,
  );
  fileUnder(monitor, candidate, failed, { reason: masker.text(signature.reason || `added by ${signature.by}`) });
  sign(monitor, 'cases add', `candidate ${candidate.id}`, signature);
  return candidate.id;
}

/** Returns the candidate's id. */
export function addRequest(monitor: Monitor, requestId: string, signature: Signature): string {
  return monitor.store.write(() => {
    const stored = monitor.store.interactions.byRequestId(requestId);
    const remedy = "Save the record from your agent's own log, and add it with `cases add --file`.";
    if (!stored) throw new NotFound(`No request ${requestId} is stored: it may not have been sampled. ${remedy}`);
    if (!stored.interaction || stored.stripped)
      throw new Refusal(`The text of ${requestId} is no longer kept. ${remedy}`);
    return queue(monitor, stored, signature);
  });
}

/** Queues each record, sampled or not. One that cannot be read is reported, and costs no other. */
export function addComplaints(
  monitor: Monitor,
  deliveries: Delivery[],
  signature: Signature,
): { ids: string[]; problems: string[] } {
  const { store, config, reader, clock } = monitor;
  if (deliveries.length > MAX_COMPLAINTS)
    throw new UsageError(
      `Each record becomes a candidate, so add at most ${MAX_COMPLAINTS} at a time. For traffic, use \`replay\`.`,
    );
  const added = { ids: [] as string[], problems: [] as string[] };
  for (const delivery of deliveries) {
    const opened = reader.read(delivery, clock());
    if ('invalid' in opened) {
      added.problems.push(`${delivery.place}: ${opened.error}`);
      continue;
    }
    const { masked: interaction } = opened.mask();
    const minute = minuteOf(opened.time);
    store.write(() => {
      const failed = {
        interaction,
        requestId: interaction.request_id,
        conversationId: interaction.conversation_id ?? null,
        subjectHash: opened.subjectId === undefined ? null : store.interactions.subjectHash(opened.subjectId),
        arrivedAt: clock(),
        minute,
        cellId: store.cells.filer(config.limits)(watchedLabels(interaction, config), Math.floor(minute / 60)),
        stripped: false,
      };
      added.ids.push(queue(monitor, failed, signature));
    });
  }
  return added;
}
