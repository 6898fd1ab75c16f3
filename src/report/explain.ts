import { positionOf } from '../domain/hash.ts';
import type { Interaction } from '../domain/interaction.ts';
import { largestRate } from '../domain/sample-rates.ts';
import { isoOf } from '../domain/time.ts';
import { isHashedId } from '../mask/ids.ts';
import type { Monitor } from '../monitor/monitor.ts';
import type { StoredRecord } from '../store/interactions.ts';
import type { StoredVerdict } from '../store/verdicts.ts';

export interface Explanation {
  request_id: string;
  /** Whether it is stored, or would be at the global rate or a grader's own. */
  sampled: boolean;
  /** Where its hash falls in [0, 1). It is sampled at every rate above this. */
  position: number;
  summary: string;
  arrived_at: string | null;
  interaction: Interaction | null;
  /** One for each grader that took it, under today's fingerprint if that has measured it. */
  verdicts: StoredVerdict[];
  /** Those given under other settings. */
  other_verdicts: StoredVerdict[];
  pending: string[];
  judge_request: string | null;
}

function fateOf(stored: StoredRecord): string {
  if (stored.unfinished > 0) return 'It is stored, and grading is not finished.';
  if (!stored.interaction) return 'It was graded. Its text has since expired (retention.text).';
  if (stored.stripped) return "It was graded only for a grader's own sample rate, and passed, so its text was dropped.";
  return 'It was sampled, masked, stored and graded.';
}

/** One verdict for each grader: under today's fingerprint if there is one, and else the latest. */
export function standingVerdicts(
  { store, graders }: Monitor,
  interactionId: number,
): Record<'standing' | 'others', StoredVerdict[]> {
  const all = store.verdicts.of(interactionId);
  const current = all.filter((verdict) =>
    graders.some(({ name, fingerprint }) => name === verdict.grader && fingerprint === verdict.fingerprint),
  );
  const standing = [...new Map([...all, ...current].map((verdict) => [verdict.grader, verdict])).values()];
  return { standing, others: all.filter((verdict) => !standing.includes(verdict)) };
}

/** What became of one request, and why. */
export function explain(monitor: Monitor, requestId: string): Explanation {
  const { store, config } = monitor;
  return store.read(() => {
    const stored = store.interactions.byRequestId(requestId);
    const position = stored?.position ?? positionOf(requestId);
    const shownId = stored?.requestId ?? store.rules.id(requestId);
    const settings = Object.values(config.graders);
    const isAlwaysSampled = position < largestRate({ ...config.sample, slices: {} }, settings);
    const absence = isHashedId(requestId)
      ? 'No record with that hash is stored: it has expired, was erased, or is in another database.'
      : isAlwaysSampled
        ? 'Its id is in the sample, but no valid record with that id is stored: it has not arrived, was invalid (see `status`), has expired or was erased.'
        : `Its id hashes to ${position.toFixed(4)}, which is not below the rate of ${config.sample.rate}, so it is not sampled` +
          (position < largestRate(config.sample, settings) ? ' unless it is in a slice with a higher rate.' : '.');

    const { standing, others } = standingVerdicts(monitor, stored?.id ?? 0);
    return {
      request_id: shownId,
      sampled: stored !== undefined || isAlwaysSampled,
      // The sampling hash has no key, so all its digits would give away an id that is a phone.
      position: isHashedId(shownId) ? Math.floor(position * 1000) / 1000 : position,
      summary: stored ? fateOf(stored) : absence,
      arrived_at: stored ? isoOf(stored.arrivedAt) : null,
      interaction: (!stored?.stripped && stored?.interaction) || null,
      verdicts: standing,
      other_verdicts: others,
      pending: stored ? store.queue.waitingOn(stored.id) : [],
      judge_request: (stored && store.verdicts.judgeRequest(stored.id)) ?? null,
    };
  });
}
