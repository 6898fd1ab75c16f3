import { conversationsVote } from '../config/schema.ts';
import type { Alert } from '../domain/alert.ts';
import { count, counted, lapse, moment, percent } from '../domain/format.ts';
import { type Labels, sliceName } from '../domain/labels.ts';
import { DAY, HOUR, isoOf, isoOfMinute, MINUTE } from '../domain/time.ts';
import { RESIDUE, sum } from '../drift/tally.ts';
import { CROWDED_TURNS } from '../drift/vote.ts';
import type { Grader } from '../graders/grader.ts';
import { budgetSpent } from '../pipeline/budget.ts';
import { gradersStamp, instrumentOf, type Monitor } from '../pipeline/monitor.ts';
import { frozenFor } from '../pipeline/plans.ts';
import { gradedUpTo } from '../pipeline/watermark.ts';
import { ProcessLock } from '../store/lock.ts';
import { mixShifts } from './breakdown.ts';
import { judgeReport } from './judge.ts';
import { isErroring } from './series.ts';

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

export const UNLINKED_ADVICE =
  'Each casts only a fraction of a vote, which costs much power. Send conversation ids, or set `independent: true` if every record stands alone.';

const UNLINKED_LIMIT = 0.1;
const RESTART_NEEDED =
  'The running `serve` has other graders than this config. Restart it: until then the changed ones are not watched.';
const LONG_LAG = 15 * MINUTE;
const UNCOVERED_LIMIT = 0.1;
const MANY_SKIPS = 100;
const ONLY_SKIPS = /^s{30,}$/;

function* graderNotices(monitor: Monitor, grader: Grader): Generator<Omit<Notice, 'grader'>> {
  const { store, clock } = monitor;
  const { name, settings } = grader;
  const baseline = store.baselines.active();
  const frozen = frozenFor(baseline, grader);
  const { recent, lastError } = store.instruments.health(instrumentOf(grader));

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
      message: `${name} has applied to none of ${count(skip)} records. Compare its \`when\` with a record in \`explain\`.`,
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
  const lag = clock() - gradedUpTo(monitor, grader, clock());
  if (lag > LONG_LAG)
    yield {
      kind: 'lag',
      message: `${name} has a record waiting for ${lapse(lag)}, which holds up its watch. Is \`serve\` running?`,
    };
  const critical = store.ledger.total('critical_failures', name);
  if (critical > 0)
    yield {
      kind: 'critical_failures',
      message: `${name} has had ${counted(critical, 'critical failure')}. See \`cases list\`.`,
    };

  if (baseline && !frozen) {
    yield {
      kind: 'stale_baseline',
      message: `${name} was added or changed after the approval, so its drift is not watched. Run \`baseline regrade\`.`,
    };
  }
  if (frozen && frozen.minEffect !== settings.min_effect) {
    yield {
      kind: 'unapproved_setting',
      message: `${name} has a new min_effect, which takes effect with \`baseline regrade\`.`,
    };
  }
  const uncovered = store.measures.uncoveredShare(store.instruments.find(instrumentOf(grader))) ?? 0;
  if (uncovered > UNCOVERED_LIMIT) {
    const message = `${percent(uncovered)} of ${name}'s recent votes are in slices that the baseline lacks, and are compared with nothing. Approve a newer baseline.`;
    yield { kind: 'uncovered', message };
  }
}

function* judgeNotices(monitor: Monitor): Generator<Notice> {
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

function* restartNotices(monitor: Monitor): Generator<Notice> {
  const served = monitor.store.ledger.fact('served_graders');
  if (served === undefined || served === gradersStamp(monitor) || new ProcessLock(monitor.store.path, 'serve').isFree())
    return;
  yield { kind: 'restart_needed', message: RESTART_NEEDED };
}

function* intakeNotices({ store: { ledger }, clock, config }: Monitor): Generator<Notice> {
  const { graded, pending } = ledger.counts();
  const unlinked = ledger.total('unlinked') / (graded + pending);
  if (conversationsVote(config) && unlinked > UNLINKED_LIMIT) {
    yield {
      kind: 'unlinked_records',
      message: `${percent(unlinked)} of the records have no conversation_id. ${UNLINKED_ADVICE}`,
    };
  }
  const [rejection] = ledger.latestRejections(1);
  if (rejection && rejection.at > clock() - DAY) {
    const latest = `The latest, at ${moment(isoOf(rejection.at))}: ${rejection.place}: ${rejection.error}`;
    yield {
      kind: 'invalid_records',
      message: `${counted(ledger.total('invalid'), 'record was', 'records were')} invalid. ${latest}`,
    };
  }
  if ((ledger.fact('low_forwarder_at') ?? 0) > clock() - HOUR) {
    const message =
      "A `forward` process samples at a lower rate than this monitor, so some of the sample never arrives. Give it this monitor's config.";
    yield { kind: 'forwarder_rate', message };
  }
  if ((ledger.fact('crowded_at') ?? 0) > clock() - DAY) {
    const message = `One conversation_id had over ${CROWDED_TURNS} turns in a day, which cast one vote in all. If it is a placeholder, send real ids or none.`;
    yield { kind: 'crowded_conversation', message };
  }
}

/** Seen through the grader with the most votes, over the window of its recent pass rate. */
function* mixNotices({ store, graders }: Monitor): Generator<Notice> {
  const baseline = store.baselines.active();
  const [widest] = (baseline?.measures ?? [])
    .filter((frozen) => graders.some((grader) => frozenFor(baseline, grader, frozen.cutoff?.quantile) === frozen))
    .sort((a, b) => sum(b.reference.cells).n - sum(a.reference.cells).n);
  const measure = widest && store.measures.find(store.instruments.find(widest), widest.cutoff?.quantile);
  const snapshot = store.measures.snapshot(measure?.id);
  const from = snapshot?.readings.find(({ slice }) => sliceName(slice) === 'all')?.recent.from;
  if (!baseline || !widest || !measure || !snapshot || from === undefined) return;

  const live = store.buckets.sum(measure.id, { from, to: snapshot.minute + 1 });
  const shifts = mixShifts({ live, baseline: widest.reference.cells, sliceKeys: baseline.sliceKeys });
  for (const { slice, baseline_share, live_share } of shifts.filter(
    (shift) => shift.live_share > shift.baseline_share,
  )) {
    const message = `${sliceName(slice)} has gone from ${percent(baseline_share)} to ${percent(live_share)} of the traffic. That is a change of mix, not of quality, and the test allows for it.`;
    yield { kind: 'mix_shift', slice, message };
  }
}

function warningNotice({ id, grader, slice, onset }: Alert): Notice {
  const since = moment(isoOfMinute(onset));
  const message = `${grader} on ${sliceName(slice)} may be worse since ${since}: not yet sure enough to page. See \`alerts show ${id}\`.`;
  return { kind: 'warning', grader, slice, message };
}

export function noticesOf(monitor: Monitor, openWarnings: Alert[]): Notice[] {
  return [
    ...restartNotices(monitor),
    ...openWarnings.map(warningNotice),
    ...monitor.graders.flatMap((grader) =>
      [...graderNotices(monitor, grader)].map((notice) => ({ ...notice, grader: grader.name })),
    ),
    ...judgeNotices(monitor),
    ...mixNotices(monitor),
    ...intakeNotices(monitor),
  ];
}
