import type { Interaction } from './interaction.ts';
import type { Labels } from './labels.ts';
import type { Masked } from './masked.ts';

/** The words of a text, hashed, so that it can be compared with others after the text itself is gone. */
export type WordHashes = number[];

/** What makes two confirmed failures the same piece of work. */
export interface Group {
  grader: string;
  fault: string;
  slice: Labels;
  /** Of a judge's quote and of its reason. Empty for a code grader, whose `fault` already tells kinds apart. */
  signature: WordHashes[];
}

export const CANDIDATE_STATES = ['open', 'accepted', 'rejected'] as const;
export const REJECT_REASONS = ['grader_wrong', 'duplicate', 'wont_fix'] as const;
export type RejectReason = (typeof REJECT_REASONS)[number];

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
  signature: WordHashes;
  reason: string;
  quote: string | null;
  interaction: Masked<Interaction>;
}
