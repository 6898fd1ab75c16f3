import { conversationsVote } from '../../config/schema.ts';
import { formatTime, percent, plural } from '../../domain/format.ts';
import { sliceName } from '../../domain/labels.ts';
import { DAY, HOUR, isoOf } from '../../domain/time.ts';
import { sum } from '../../drift/tally.ts';
import { CROWDED_TURNS } from '../../drift/vote.ts';
import type { RefusedRequest } from '../../monitor/intake.ts';
import type { Monitor } from '../../monitor/monitor.ts';
import { frozenFor } from '../../pipeline/watch/plans.ts';
import { instrumentOf } from '../../store/instruments.ts';
import { mixShifts } from '../breakdown.ts';
import type { Notice } from './notice.ts';

export const UNLINKED_ADVICE =
  'Each casts only a fraction of a vote, which costs much power. Send conversation ids, or set `independent: true` if every record stands alone.';
const UNLINKED_LIMIT = 0.1;

export function* intakeNotices({ store: { ledger }, clock, config }: Monitor): Generator<Notice> {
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
    const latest = `The latest, at ${formatTime(isoOf(rejection.at))}: ${rejection.place}: ${rejection.error}`;
    yield {
      kind: 'invalid_records',
      message: `${plural(ledger.total('invalid'), 'record was', 'records were')} invalid. ${latest}`,
    };
  }
  const refusal = JSON.parse(ledger.fact('last_refusal') ?? 'null') as RefusedRequest | null;
  if (refusal && refusal.at > clock() - DAY) {
    const total = Object.values(ledger.byLabel('refused_requests')).reduce((all, requests) => all + requests, 0);
    const latest = `The latest, at ${formatTime(isoOf(refusal.at))}: ${refusal.route} answered ${refusal.status}: ${refusal.message}`;
    yield {
      kind: 'refused_requests',
      message: `${plural(total, 'request was', 'requests were')} refused whole. ${latest}`,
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
export function* mixNotices({ store, graders }: Monitor): Generator<Notice> {
  const baseline = store.baselines.active();
  const [widest] = (baseline?.measures ?? [])
    .filter((frozen) => graders.some((grader) => frozenFor(baseline, grader, frozen.cutoff?.quantile) === frozen))
    .sort((a, b) => sum(b.reference.cells).n - sum(a.reference.cells).n);
  const measure = widest && store.measures.find(store.instruments.find(instrumentOf(widest)), widest.cutoff?.quantile);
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
