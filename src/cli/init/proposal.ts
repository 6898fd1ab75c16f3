import type { Interaction } from '../../domain/interaction.ts';
import type { Json, JsonObject } from '../../domain/json.ts';
import type { Masked } from '../../domain/masked.ts';

/** One line of the config. */
export interface Setting<T extends Json = Json> {
  key: string;
  value: T;
  why?: string;
  /** It is written as a comment, for a person to switch on. */
  doubtful?: boolean;
}

export interface ConfigProposal {
  service: string;
  fields: Setting<string>[];
  settings: Setting[];
  graders: Setting<JsonObject>[];
  /** What a person must look at. */
  warnings: string[];
  sample?: { records: number; valid: number; whole_file: boolean; export_of?: string };
  /** One record as it was read, so that a wrong guess is seen at once. */
  example?: Masked<Interaction>;
}

export function inForce(entries: Setting[]): JsonObject {
  return Object.fromEntries(entries.filter(({ doubtful }) => !doubtful).map(({ key, value }) => [key, value]));
}

export function settingsOf({ service, fields, settings, graders }: Omit<ConfigProposal, 'warnings'>): JsonObject {
  return { service, fields: inForce(fields), ...inForce(settings), graders: inForce(graders) };
}
