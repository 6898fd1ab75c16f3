import { type JudgeStanding, judgeStanding } from '../calibration/standing.ts';
import { plural } from '../domain/format.ts';
import { isoOf } from '../domain/time.ts';
import { judgeShift } from '../drift/blame.ts';
import type { Grader } from '../graders/grader.ts';
import type { Monitor } from '../monitor/monitor.ts';
import { flipsOf } from '../pipeline/watch/anchors.ts';
import { frozenFor } from '../pipeline/watch/plans.ts';

export const HOWS = ['stricter', 'more_lenient', 'model_changed'] as const;

export interface JudgeMove {
  how: (typeof HOWS)[number];
  evidence: string;
}

/** Whether a judge's question can be believed, and is still the instrument that measured the baseline. */
export interface JudgeReport extends JudgeStanding {
  grader: string;
  anchors: { checked_at: string; judged: number; pass_to_fail: number; fail_to_pass: number } | null;
  moves: JudgeMove[];
}

export function judgeReport(monitor: Monitor, grader: Grader): JudgeReport | undefined {
  const { store, config } = monitor;
  const standing = judgeStanding(monitor, grader);
  if (!standing || !config.judge) return undefined;
  const baseline = store.baselines.active();
  const run = baseline && store.judgeLog.anchorRun(baseline.id, store.instruments.find(grader));
  const { m, b, c } = flipsOf(run?.anchors ?? []);
  const moves: JudgeMove[] = [];

  const how = judgeShift({ m, b, c });
  if (how)
    moves.push({
      how,
      evidence: `of ${m} baseline records judged again, ${b} went from pass to fail and ${c} from fail to pass`,
    });
  if (run?.missedExamples && how !== 'more_lenient') {
    moves.push({
      how: 'more_lenient',
      evidence: `it passes ${plural(run.missedExamples, 'example')} that it must fail`,
    });
  }
  const [approved, latest] = [
    frozenFor(baseline, grader)?.models ?? [],
    store.judgeLog.latestModel(config.judge.model),
  ];
  if (latest && approved.length > 0 && !approved.includes(latest)) {
    moves.push({
      how: 'model_changed',
      evidence: `its server now reports ${latest}, and the baseline was judged by ${approved.join(', ')}`,
    });
  }
  const anchors = run && m > 0 ? { checked_at: isoOf(run.at), judged: m, pass_to_fail: b, fail_to_pass: c } : null;
  return { grader: grader.name, ...standing, anchors, moves };
}
