import type { Interaction, Unit } from '../domain/interaction.ts';
import type { JsonObject } from '../domain/json.ts';
import type { Masked } from '../domain/masked.ts';
import type { Clock } from '../domain/time.ts';
import type { Finding } from '../domain/verdict.ts';
import type { Question } from '../judge/judge.ts';
import type { GraderSettings } from './settings.ts';

/** What a grader's settings are read against. */
export interface GraderContext {
  unit: Unit;
  policy: JsonObject;
  clock: Clock;
}

export interface Check {
  /** A check that takes its time gives up on `stop`. */
  run(interaction: Masked<Interaction>, stop?: AbortSignal): Finding | Promise<Finding>;
  /** Does now what the first `run` would otherwise wait for. It never rejects: `run` reports what is wrong. */
  load?(stop: AbortSignal): Promise<void>;
  /** Records that `run` must fail, one for each rule that is switched on. Empty if none can be made up. */
  failingExamples(): JsonObject[];
  /** Laid over the settings in the fingerprint: what a file that they name holds, in place of its path. */
  meaning?: JsonObject;
}

export type Grader = {
  name: string;
  /** Changes whenever the meaning of a verdict does. A baseline is compared only under its own fingerprint. */
  fingerprint: string;
  /** What it was under the built-in rules of earlier releases, with these same settings. */
  formerFingerprints: string[];
  settings: GraderSettings;
} & ({ kind: 'code'; check: Check } | { kind: 'judge'; question: Question });
