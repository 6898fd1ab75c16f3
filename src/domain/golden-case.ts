import type { Json, JsonObject } from './json.ts';

export interface GoldenCase {
  id: string;
  /** A draft is in the suite and out of the gate, until a person accepts its expectations. */
  status: 'accepted' | 'draft';
  query: string;
  /** Earlier messages, in any shape that a record's `messages` may have. */
  history: Json[];
  /** Recorded results for the agent's tools to hand back, so that a test run moves no money. */
  tool_results: Json[];
  risk: 'normal' | 'critical';
  slice: string | Record<string, string>;
  /** Cases that are variations of one scenario are not independent evidence. */
  scenario?: string;
  /** By path into the agent's output. */
  expect: JsonObject;
  forbidden: string[];
  /** For the judge. Written or approved by a person. */
  reference?: string;
  min_judge?: number;
  provenance?: string | JsonObject;
}

/** Words as they go into a case's id, and so into its file's name. */
export function caseIdOf(parts: string[]): string {
  return parts
    .join('_')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}-]+/gu, '_')
    .replace(/^_|_$/g, '');
}
