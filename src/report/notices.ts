import type { Alert } from '../domain/alert.ts';
import { counted, lapse, moment, percent } from '../domain/format.ts';
import { type Labels, sliceName } from '../domain/labels.ts';
import { DAY, isoOf, isoOfMinute, MINUTE } from '../domain/time.ts';
import { CROWDED_TURNS } from '../drift/vote.ts';
import type { Grader } from '../graders/grader.ts';
import { instrumentOf, type Monitor } from '../pipeline/monitor.ts';
import { frozenFor } from '../pipeline/plans.ts';
import { gradedUpTo } from '../pipeline/watermark.ts';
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
    | 'lag'
    | 'critical_failures'
    | 'invalid_records'
    | 'crowded_conversation';
  grader?: string;
  slice?: Labels;
  message: string;
}

const LONG_LAG = 15 * MINUTE;
const UNCOVERED_LIMIT = 0.1;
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
      message: `${name} skipped its last ${recent.length} records. Was a field renamed? \`explain\` gives the reason.`,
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

function* intakeNotices({ store: { ledger }, clock }: Monitor): Generator<Notice> {
  const [rejection] = ledger.latestRejections(1);
  if (rejection && rejection.at > clock() - DAY) {
    const latest = `The latest, at ${moment(isoOf(rejection.at))}: ${rejection.place}: ${rejection.error}`;
    yield {
      kind: 'invalid_records',
      message: `${counted(ledger.total('invalid'), 'record was', 'records were')} invalid. ${latest}`,
    };
  }
  if ((ledger.fact('crowded_at') ?? 0) > clock() - DAY) {
    const message = `One conversation_id had over ${CROWDED_TURNS} turns in a day, which cast one vote in all. If it is a placeholder, send real ids or none.`;
    yield { kind: 'crowded_conversation', message };
  }
}

function warningNotice({ id, grader, slice, onset }: Alert): Notice {
  const since = moment(isoOfMinute(onset));
  const message = `${grader} on ${sliceName(slice)} may be worse since ${since}: not yet sure enough to page. See \`alerts show ${id}\`.`;
  return { kind: 'warning', grader, slice, message };
}

export function noticesOf(monitor: Monitor, openWarnings: Alert[]): Notice[] {
  return [
    ...openWarnings.map(warningNotice),
    ...monitor.graders.flatMap((grader) =>
      [...graderNotices(monitor, grader)].map((notice) => ({ ...notice, grader: grader.name })),
    ),
    ...intakeNotices(monitor),
  ];
}
