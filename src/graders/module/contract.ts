import type { Interaction } from '../../domain/interaction.ts';
import type { JsonObject } from '../../domain/json.ts';

/** `true` passes and `false` fails. An object can also skip, and should say why it fails. */
export type ModuleVerdict =
  | boolean
  | {
      outcome: 'pass' | 'fail' | 'skip';
      /** For a failure, name the value at fault. */
      reason?: string;
      /** The words at fault, which the console highlights. */
      quote?: string;
      /** The kind of fault, the same for every repeat of it. Failures are grouped by this. */
      fault?: string;
    };

/**
 * The default export of a `module` grader's file. It gets the masked interaction, and the config's `policy`.
 * If it throws, runs past its deadline or returns anything else, the verdict is `error`.
 */
export type ModuleGrader = (
  interaction: Interaction,
  context: { policy: JsonObject },
) => ModuleVerdict | Promise<ModuleVerdict>;
