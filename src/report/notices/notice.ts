import type { Labels } from '../../domain/labels.ts';

/** Something to look at in working hours. A notice pages no one. */
export interface Notice {
  kind:
    | 'warning'
    | 'mix_shift'
    | 'uncovered'
    | 'stale_baseline'
    | 'unapproved_setting'
    | 'erroring'
    | 'skipping'
    | 'never_applies'
    | 'always_failing'
    | 'unlinked_records'
    | 'judge_moved'
    | 'judge_unproven'
    | 'budget_spent'
    | 'restart_needed'
    | 'forwarder_rate'
    | 'lag'
    | 'critical_failures'
    | 'invalid_records'
    | 'crowded_conversation';
  grader?: string;
  slice?: Labels;
  message: string;
}
