import { hashOf } from '../domain/hash.ts';
import { MINUTES_PER_DAY } from '../domain/time.ts';

/** More turns than this under one key suggest a placeholder id, which would silence all but one vote a day. */
export const CROWDED_TURNS = 1000;

/**
 * A conversation votes once per day of its own. Each id's day starts at another minute, so that long
 * conversations do not all vote afresh at midnight.
 */
export function votingDay(conversationId: string, minute: number, offset = dayOffsetOf(conversationId)): number {
  return Math.floor((minute + offset) / MINUTES_PER_DAY);
}

export function dayOffsetOf(conversationId: string): number {
  return Number(hashOf(conversationId) % BigInt(MINUTES_PER_DAY));
}

/** A turn of an unknown conversation may have sampled siblings that fail with it. This allows for 30 other turns. */
export function unlinkedWeight(rate: number): number {
  return 1 / (1 + 30 * rate);
}

/** The turn with the lowest hash votes for its conversation, so the order of arrival does not matter. */
export function takesVote(turn: { position: number }, voter: { position: number } | undefined): boolean {
  return !voter || turn.position <= voter.position;
}
