import { formatDuration, formatNumber, percent, plural } from '../../domain/format.ts';
import { RESIDUE, sum } from '../../drift/tally.ts';
import type { Grader } from '../../graders/grader.ts';
import type { Monitor } from '../../monitor/monitor.ts';
import { budgetSpent } from '../../pipeline/grade/judge-budget.ts';
import { frozenFor } from '../../pipeline/watch/plans.ts';
import { gradedUpTo } from '../../pipeline/watch/watermark.ts';
import { isErroring, LONG_LAG, staleReason } from '../doubts.ts';
import { judgeReport } from '../judge.ts';
import type { Notice } from './notice.ts';

const UNCOVERED_LIMIT = 0.1;
const MANY_SKIPS = 100;
const ONLY_SKIPS = /^s{30,}$/;

export function* graderNotices(monitor: Monitor, grader: Grader): Generator<Omit<Notice, 'grader'>> {
  const { store, clock } = monitor;
  const { name, settings } = grader;
  const baseline = store.baselines.active();
  const frozen = frozenFor(baseline, grader);
  const { recent, lastError } = store.instruments.health(grader);

  if (isErroring(recent)) yield { kind: 'erroring', message: `${name} cannot grade. Its last error: ${lastError}` };
  if (ONLY_SKIPS.test(recent)) {
    yield {
      kind: 'skipping',
      message: `${name} skipped its last ${recent.length} records. If that is not usual, a field may have been renamed: \`explain\` gives the reason.`,
    };
  }
  const { skip = 0, ...applied } = store.verdicts.totals(name, 'all').get('all')?.standing ?? {};
  if (recent === '' && skip >= MANY_SKIPS && Object.values(applied).every((verdicts) => verdicts === 0)) {
    yield {
      kind: 'never_applies',
      message: `${name} has applied to none of ${formatNumber(skip)} records. Compare its \`when\` with a record in \`explain\`.`,
    };
  }
  const approved = sum(frozen?.reference.cells ?? []);
  if (approved.n > 0 && approved.n - approved.k < RESIDUE) {
    const remedy =
      settings.type === 'metric'
        ? 'If only corrections are sent, set its `silence`.'
        : 'See its reasons in `interactions list`.';
    yield {
      kind: 'always_failing',
      message: `${name} failed every vote in the baseline, so it cannot get worse. ${remedy}`,
    };
  }
  const lag = clock() - gradedUpTo(store, grader, clock());
  if (lag > LONG_LAG)
    yield {
      kind: 'lag',
      message: `${name} has a record waiting for ${formatDuration(lag)}, which holds up its watch. Is \`serve\` running?`,
    };
  const critical = store.ledger.total('critical_failures', name);
  if (critical > 0)
    yield {
      kind: 'critical_failures',
      message: `${name} has had ${plural(critical, 'critical failure')}. See \`cases list\`.`,
    };

  if (baseline && !frozen) {
    yield {
      kind: 'stale_baseline',
      message: staleReason(baseline, grader),
    };
  }
  if (frozen && frozen.minEffect !== settings.min_effect) {
    yield {
      kind: 'unapproved_setting',
      message: `${name} has a new min_effect, which takes effect with \`baseline regrade\`.`,
    };
  }
  const uncovered = store.measures.uncoveredShare(store.instruments.find(grader)) ?? 0;
  if (uncovered > UNCOVERED_LIMIT) {
    const message = `${percent(uncovered)} of ${name}'s recent votes are in slices that the baseline lacks, and are compared with the closest traffic that it has. Once you trust their quality, approve a newer baseline.`;
    yield { kind: 'uncovered', message };
  }
}

export function* judgeNotices(monitor: Monitor): Generator<Notice> {
  for (const { grader, state, kappa, moves } of monitor.graders.flatMap((each) => judgeReport(monitor, each) ?? [])) {
    for (const { evidence } of moves) {
      yield {
        kind: 'judge_moved',
        grader,
        message: `The judge has moved on ${grader}: ${evidence}. Restore it, or accept it with \`baseline regrade\`.`,
      };
    }
    if (state === 'calibrated') continue;
    const cause =
      state === 'uncalibrated'
        ? 'has not been compared with enough human labels'
        : `has a kappa of ${kappa?.toFixed(2)}, but that is under judge.min_kappa or it errs too often`;
    yield { kind: 'judge_unproven', grader, message: `The judge of ${grader} ${cause}. See \`judge calibrate\`.` };
  }
  if ((budgetSpent(monitor) ?? 0) >= 1) {
    yield {
      kind: 'budget_spent',
      message: 'judge.daily_budget is spent, so no more records are judged before midnight UTC.',
    };
  }
}
