import type { Interaction } from '../domain/interaction.ts';
import type { Labels } from '../domain/labels.ts';
import type { Masked } from '../domain/masked.ts';
import { MINUTES_PER_DAY } from '../domain/time.ts';
import type { Group } from './grouping.ts';
import { likeness, type Signature } from './likeness.ts';

export const CANDIDATE_STATES = ['open', 'accepted', 'rejected'] as const;
export const REJECTIONS = ['grader_wrong', 'duplicate', 'wont_fix'] as const;
export type Rejection = (typeof REJECTIONS)[number];

/** Stands where a grader's name would, for a failure that a person added. */
export const BY_HAND = '(added)';

export interface Candidate extends Group {
  id: string;
  risk: 'normal' | 'critical';
  state: (typeof CANDIDATE_STATES)[number];
  /** How often it has come back after being accepted. */
  reopened: number;
  count: number;
  firstMinute: number;
  lastMinute: number;
}

/** Where some text came from, so that erasure can find it. */
export interface Origin {
  requestId: string;
  conversationId: string | null;
  subjectHash: string | null;
}

export interface Example extends Origin {
  arrivedAt: number;
  minute: number;
  signature: Signature;
  reason: string;
  quote: string | null;
  interaction: Masked<Interaction>;
}

const MAX_EXAMPLES = 5;
const TOO_ALIKE = 0.85;
const STALE_MINUTES = 7 * MINUTES_PER_DAY;

/**
 * An accepted fault goes on until its fix ships, and that is no news. It has come back when it shows on a version
 * that it had not, or after a whole day without it.
 */
export function hasReturned(candidate: Candidate, minute: number, newVersions: Labels): boolean {
  if (candidate.state !== 'accepted' || minute <= candidate.lastMinute) return false;
  return Object.keys(newVersions).length > 0 || minute - candidate.lastMinute >= MINUTES_PER_DAY;
}

/** Whether a failure should join a candidate's examples, and in whose place. They stay few, unlike and recent. */
export function placeAmong<Kept extends Pick<Example, 'signature' | 'minute'>>(
  kept: Kept[],
  { signature, minute }: Pick<Example, 'signature' | 'minute'>,
  mustJoin: boolean,
): { replacing?: Kept } | undefined {
  const twin = kept.find((each) => likeness(each.signature, signature) >= TOO_ALIKE);
  if (!twin && kept.length < MAX_EXAMPLES) return {};
  const replacing = twin ?? kept.reduce((oldest, each) => (each.minute < oldest.minute ? each : oldest));
  return mustJoin || minute - replacing.minute >= STALE_MINUTES ? { replacing } : undefined;
}
