import type { Labels } from '../../domain/labels.ts';

/** Something to look at. Some also stand among the verdict's reasons. */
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
    | 'refused_requests'
    | 'late_alert'
    | 'crowded_conversation';
  grader?: string;
  slice?: Labels;
  message: string;
}
