import { watchedLabels } from '../config/schema.ts';
import type { Attribution } from '../domain/baseline.ts';
import { BY_HAND } from '../domain/candidate.ts';
import type { Delivery } from '../domain/delivery.ts';
import { NotFound, Refusal, UsageError } from '../domain/errors.ts';
import { minuteOf } from '../domain/time.ts';
import { audit } from '../monitor/audit.ts';
import type { Monitor } from '../monitor/monitor.ts';
import { type Failed, fileUnder } from './queue.ts';

export const MAX_COMPLAINTS = 1000;

/** A record that a person picked is no random sample, so it casts no vote and joins no count. */
function queue(monitor: Monitor, failed: Failed, attribution: Attribution): string {
  const { store, masker } = monitor;
  const known = store.candidates.withExample(BY_HAND, failed.requestId);
  if (known) return known;
  const candidate = store.candidates.create(
    { grader: BY_HAND, fault: 'added by a person', slice: {}, signature: [] },
    'normal',
    failed.minute,
  );
  fileUnder(store, candidate, failed, { reason: masker.text(attribution.reason || `added by ${attribution.by}`) });
  audit(monitor, 'cases add', `candidate ${candidate.id}`, attribution);
  return candidate.id;
}

/** Returns the candidate's id. */
export function addRequest(monitor: Monitor, requestId: string, attribution: Attribution): string {
  return monitor.store.write(() => {
    const stored = monitor.store.interactions.byRequestId(requestId);
    const remedy = "Save the record from your agent's own log, and add it with `cases add --file`.";
    if (!stored)
      throw new NotFound(
        `No request ${monitor.store.rules.id(requestId)} is stored: it may not have been sampled. ${remedy}`,
      );
    if (!stored.interaction || stored.stripped)
      throw new Refusal(`The text of ${stored.requestId} is no longer kept. ${remedy}`);
    return queue(monitor, stored, attribution);
  });
}

/** Queues each record, sampled or not. One that cannot be read is reported, and costs no other. */
export function addComplaints(
  monitor: Monitor,
  deliveries: Delivery[],
  attribution: Attribution,
): { ids: string[]; problems: string[] } {
  const { store, config, reader, clock } = monitor;
  if (deliveries.length > MAX_COMPLAINTS)
    throw new UsageError(
      `Each record becomes a candidate, so add at most ${MAX_COMPLAINTS} at a time. For traffic, use \`replay\`.`,
    );
  const added = { ids: [] as string[], problems: [] as string[] };
  for (const delivery of deliveries) {
    const parsed = reader.read(delivery, clock());
    if ('invalid' in parsed) {
      added.problems.push(`${delivery.place}: ${parsed.error}`);
      continue;
    }
    const { masked, personalIds } = parsed.mask();
    const minute = minuteOf(parsed.time);
    store.write(() => {
      const { interaction } = store.ids.hide(masked, personalIds);
      const failed = {
        interaction,
        requestId: interaction.request_id,
        conversationId: interaction.conversation_id ?? null,
        subjectHash: parsed.subjectId === undefined ? null : store.interactions.subjectHash(parsed.subjectId),
        arrivedAt: clock(),
        minute,
        cellId: store.cells.cellResolver(config.limits)(watchedLabels(interaction, config), Math.floor(minute / 60)),
        stripped: false,
      };
      added.ids.push(queue(monitor, failed, attribution));
    });
  }
  return added;
}
