import { type JudgeStanding, judgeStanding } from '../calibration/standing.ts';
import type { Alert } from '../domain/alert.ts';
import { formatNumber, percent, plural } from '../domain/format.ts';
import { inSlice, type Labels, OTHER, parseLabel, sliceName } from '../domain/labels.ts';
import { CLIFF, MIN_VOTES, QUANTILES, type Quantile, type SeriesState, type Tally } from '../domain/series.ts';
import { isoOfMinute, MINUTES_PER_DAY } from '../domain/time.ts';
import type { OutcomeCounts } from '../domain/verdict.ts';
import type { SeriesReading } from '../drift/detector.ts';
import { type PassRate, passRateOf } from '../drift/pass-rate.ts';
import { sum } from '../drift/tally.ts';
import type { Monitor } from '../monitor/monitor.ts';
import { frozenFor } from '../pipeline/watch/plans.ts';
import { gTest, kl } from '../stats/g-test.ts';
import type { Measure } from '../store/measures.ts';
import type { Store } from '../store/store.ts';
import { noOutcomes } from '../store/verdicts.ts';
import type { Doubt } from './doubts.ts';
import { doubtAbout, isFarAbove, UNCOMPARED } from './doubts.ts';

export interface SeriesReport {
  grader: string;
  slice: Labels;
  quantile?: Quantile;
  state: SeriesState;
  /** Why it is not `ok`, with the remedy. What holds for all of a grader's series is told in its overall one alone. */
  reason?: string;
  /** For a judge's grader. */
  judge?: JudgeStanding;
  /** Lifetime totals. */
  verdicts: OutcomeCounts;
  /** The recent votes: a day or so, or longer if it takes that to have enough. */
  live: (PassRate & { since: string }) | null;
  baseline: PassRate | null;
}

/** Chance gives this log likelihood ratio about once in a thousand looks. */
const CLEAR_EVIDENCE = 5;

function rulesOutCliff({ k, n }: Tally, usualRate: number): boolean {
  const cliff = usualRate + CLIFF;
  return cliff >= 1 || (k / n < cliff && n * kl(k / n, cliff) >= CLEAR_EVIDENCE);
}

/**
 * A reset says nothing of quality. Its series has forgotten its votes, and must gather enough to show that the drop is
 * over, since a drop that goes on takes more than a few votes to page again. After a day of traffic it
 * is waited for no longer: its slice may have left, such as a version that was rolled back.
 */
function awaitedAfterReset(store: Store, alerts: Alert[], measure: Measure | undefined): Map<string, string> {
  const reasons = new Map<string, string>();
  for (const { id, grader, slice, test, evidence, closed } of alerts) {
    if (!measure || closed?.as !== 'reset') continue;
    const since = { from: closed.minute + 1, to: (measure.cursor ?? 0) + 1 };
    const all = store.buckets.sum(measure.id, since);
    const votes = sum(all.filter(({ labels }) => inSlice(labels, slice)));
    const hasLeft = since.to - since.from >= MINUTES_PER_DAY && sum(all).n >= MIN_VOTES;
    const isEnough = votes.n >= MIN_VOTES;
    if (hasLeft || (isEnough && (test === 'errors' || rulesOutCliff(votes, evidence.baselineRate)))) continue;
    const progress = isEnough
      ? `has passed ${percent(1 - votes.k / votes.n)} of ${formatNumber(votes.n)} votes since, which does not yet show that the drop is over`
      : `has had ${formatNumber(votes.n)} of the ${MIN_VOTES} votes that it needs since`;
    reasons.set(
      sliceName(slice),
      `Alert ${id} was reset, and ${grader} on ${sliceName(slice)} ${progress}. Wait for more traffic.`,
    );
  }
  return reasons;
}

/**
 * Nearer to a cliff than to the baseline, at twice its odds, and hardly by chance. The recent votes reach back more
 * than a day, so a cliff of yesterday shows in them only in part.
 */
function isHalfwayDown({ k, n }: Tally, usual: Tally): boolean {
  const y = usual.k / usual.n;
  return k / n > Math.max(y + CLIFF / 2, (2 * y) / (1 + y)) && gTest(k / n, n, y, usual.n) >= CLEAR_EVIDENCE;
}

/** Why a series' own votes do not earn `ok`, with the remedy. `quietSince` is when an alert of its measure last closed. */
function doubtIn(
  name: string,
  reading: SeriesReading | undefined,
  approved: number,
  quietSince: number,
): string | undefined {
  if (approved < MIN_VOTES)
    return `The baseline has ${plural(approved, 'vote')} of ${name}, and needs ${MIN_VOTES}. Approve a longer range, or sample more.`;
  if (reading?.unable)
    return `The baseline of ${name} is too small or too noisy to reveal even a drop of 15 points. Approve a longer or a steadier range, or lower any min_effect: \`baseline show\` has its figures.`;
  if (!reading || reading.votes < MIN_VOTES)
    return `${name} has ${formatNumber(reading?.votes ?? 0)} of the ${MIN_VOTES} recent votes that it needs after the baseline's end. Send newer traffic, or sample more.`;
  const { recent, expectedRate = 1 } = reading;
  const usual = { k: expectedRate * approved, n: approved };
  const isLow = isFarAbove(recent.k / recent.n, recent.n, usual) || isHalfwayDown(recent, usual);
  if (recent.from <= quietSince || !isLow) return undefined;
  return `${name} has lately passed ${percent(1 - recent.k / recent.n)}, where its baseline gives ${percent(1 - expectedRate)}, which is not yet enough to page. Look at its failures with \`interactions list\`.`;
}

function sliceNamed(name: string): Labels {
  const label = parseLabel(name);
  return label ? { [label[0]]: label[1] } : {};
}

/** Every series of every grader, from maintained totals and the watch's last snapshot. */
export function seriesReports(monitor: Monitor, openPages: Alert[]): SeriesReport[] {
  const { store, graders } = monitor;
  const baseline = store.baselines.active();
  // Thousands of series share a few windows, and formatting a time is slow.
  const times = new Map<number, string>();
  const timeOf = (minute: number): string =>
    times.get(minute) ?? (times.set(minute, isoOfMinute(minute)).get(minute) as string);
  const placed = new Set(
    [...store.cells.values()].flatMap(([key, values]) => [...values, OTHER].map((value) => `${key}=${value}`)),
  );

  return graders.flatMap((grader) => {
    const instrumentId = store.instruments.find(grader);
    // One 0 sent for `false` does not make a number of a metric that the baseline knows as true or false.
    const wasBoolean =
      sum(frozenFor(baseline, grader)?.reference.cells ?? []).n >= MIN_VOTES &&
      sum(frozenFor(baseline, grader, 'p50')?.reference.cells ?? []).n < MIN_VOTES;
    const numeric =
      store.instruments.health(grader).numeric &&
      !(wasBoolean && store.coverage.numberShare(instrumentId, 100) <= UNCOMPARED);
    const totals = store.verdicts.totals(grader.name);
    const judge = judgeStanding(monitor, grader);
    const mixed: Doubt = {
      state: 'insufficient_data',
      reason: `${grader.name} now gets numbers, where its baseline has true or false. Send it as before, or approve a newer baseline.`,
    };
    const shared = doubtAbout(monitor, grader, baseline) ?? (numeric && wasBoolean ? mixed : undefined);
    const failures = totals.get('all')?.standing.fail ?? 0;
    const isPaging = openPages.some((page) => page.grader === grader.name && page.quantile === undefined);
    const quantiles = numeric ? [...(failures > 0 || isPaging ? [undefined] : []), ...QUANTILES] : [undefined];

    return quantiles.flatMap((quantile) => {
      const measure = store.measures.find(instrumentId, quantile);
      const snapshot = store.measures.snapshot(measure?.id);
      const alerts = store.alerts.current(grader.name, quantile);
      const reset = awaitedAfterReset(store, alerts, measure);
      const quietSince = alerts.reduce(
        (last, { closed }) => (closed && closed.as !== 'escalated' ? Math.max(last, closed.minute) : last),
        -1,
      );
      const readings = new Map(snapshot?.readings.map((reading) => [sliceName(reading.slice), reading]));
      // Half of all numbers are past the median, which makes it the hardest series. It is enough that the tail can see.
      const tail =
        quantile === 'p50' ? store.measures.snapshot(store.measures.find(instrumentId, 'p95')?.id) : undefined;
      const median = readings.get('all');
      if (median && tail?.readings[0]?.baseline?.k && !tail.readings[0].unable)
        readings.set('all', { ...median, unable: undefined });
      const approvedInAll = sum(frozenFor(baseline, grader, quantile)?.reference.cells ?? []).n;
      const pages = openPages.filter((alert) => alert.grader === grader.name && alert.quantile === quantile);
      // A drop is the graver news, so it comes last and wins.
      const paging = new Map(
        pages
          .toSorted((a, b) => Number(b.test === 'errors') - Number(a.test === 'errors'))
          .map((page) => [sliceName(page.slice), page]),
      );
      const known = [...totals.keys(), ...readings.keys()].filter((name) => placed.has(name));

      const stateOf = (name: string): Pick<SeriesReport, 'state' | 'reason'> => {
        const page = paging.get(name);
        if (page)
          return {
            state: page.test === 'errors' ? 'erroring' : 'drifting',
            reason: `Alert ${page.id} is open. See \`alerts show ${page.id}\`.`,
          };
        if (shared)
          return name === 'all' ? shared : { state: shared.state, reason: `See the overall series of ${grader.name}.` };
        const reading = readings.get(name);
        const title = [grader.name, quantile, name !== 'all' && `on ${name}`].filter(Boolean).join(' ');
        const approved = name === 'all' ? approvedInAll : (reading?.baseline?.n ?? 0);
        // A slice's reset is a doubt about the whole, or one click would turn the verdict green.
        const reason =
          (name === 'all' ? [...reset.values()][0] : reset.get(name)) ?? doubtIn(title, reading, approved, quietSince);
        return reason ? { state: 'insufficient_data', reason } : { state: 'ok' };
      };

      return [...new Set(['all', ...[...known, ...paging.keys()].sort()])].map((name): SeriesReport => {
        const reading = readings.get(name);
        const live = passRateOf(reading?.recent);
        return {
          grader: grader.name,
          slice: reading?.slice ?? sliceNamed(name),
          quantile,
          ...stateOf(name),
          judge,
          verdicts: totals.get(name)?.standing ?? noOutcomes(),
          live: live && reading ? Object.assign(live, { since: timeOf(reading.recent.from) }) : null,
          baseline: passRateOf(reading?.baseline),
        };
      });
    });
  });
}
