import { send } from '../../api.ts';
import type { Done } from './use-queue.ts';

/** Each with its key and its words. */
export const REJECTIONS = [
  ['G', 'grader_wrong', 'Grader is wrong'],
  ['D', 'duplicate', 'Duplicate'],
  ['W', 'wont_fix', "Won't fix"],
] as const;

/** What the queue gives to the item under review. */
export interface Reviewing {
  /** While something is being saved, and for a person who may not decide. */
  isLocked: boolean;
  /** Why this item's last decision was refused. */
  refusal?: string;
  decide(save: () => Promise<Done>): void;
}

export async function reopen(id: string, by: string): Promise<string> {
  const { exported } = await send<{ exported: string[] }>(`candidates/${id}/undo`, { by });
  const files = exported.length > 0 ? ` Its case is still in ${exported.join(', ')}: remove it there.` : '';
  return `Candidate ${id} is open again.${files}`;
}
