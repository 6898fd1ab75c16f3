import { conversationsVote } from '../config/schema.ts';
import type { Baseline, FrozenMeasure } from '../domain/baseline.ts';
import { formatDuration, formatTime, percent, plural } from '../domain/format.ts';
import type { SeriesState, Tally } from '../domain/series.ts';
import { HOUR, isoOfMinute, MINUTE, minuteOf } from '../domain/time.ts';
import { LATEST_VOTES, shortfall } from '../drift/freshness.ts';
import { sum } from '../drift/tally.ts';
import { votingDay } from '../drift/vote.ts';
import type { Grader } from '../graders/grader.ts';
import { feedbackWait, settledBefore } from '../monitor/feedback-wait.ts';
import type { Monitor } from '../monitor/monitor.ts';
import { frozenBeforeUpgrade, frozenFor } from '../pipeline/watch/plans.ts';
import { gradedUpTo } from '../pipeline/watch/watermark.ts';
import { gTest } from '../stats/g-test.ts';
import { wilson } from '../stats/wilson.ts';
import type { Fate } from '../store/coverage.ts';

/** Why a grader's votes do not earn `ok`, with the remedy, and the state that its series then have. */
export interface Doubt {
  state: Exclude<SeriesState, 'ok' | 'drifting'>;
  reason: string;
}

interface Subject {
  monitor: Monitor;
  grader: Grader;
  baseline: Baseline;
  frozen: FrozenMeasure;
  instrumentId: number;
  /** The latest records to arrive, newest first. */
  latest: Fate[];
}

export const LONG_LAG = 15 * MINUTE;
const LATEST_RECORDS = 500;
/** A fault that has stopped leaves this many of the latest conversations, or lone records, and the doubt ends. */
const NEWEST = 100;
/** "Nearly all" allows this share to go uncompared. */
export const UNCOMPARED = 0.05;
/** Chance almost never reaches this, however often the status is asked for. */
const LEAST_G = 12;
/** No real conversation has so many sampled turns in a day, or is busy in so many of the latest hours. */
const CROWDED = { turns: 100, hours: 6, turnsInThoseHours: 15 };
/** How many times the records of an average minute it takes to stand out. */
const CROWDED_MINUTE = 6;
const ERROR_SAMPLE = 50;
const ERROR_SHARE = 0.2;

/** Errors are missing votes, and rarely missing at random: past a fifth of them, a rate is not to be trusted. */
export function isErroring(recent: string): boolean {
  const tried = recent.replaceAll('s', '').slice(-ERROR_SAMPLE);
  return tried.length > 0 && tried.replaceAll(/[^e]/g, '').length >= ERROR_SHARE * tried.length;
}

/** Five points more and three times the odds, beyond chance. From one healthy day to the next, a rate moves less. */
export function isFarAbove(share: number, size: number, usual: Tally): boolean {
  const y = usual.k / usual.n;
  return share > Math.max(y + UNCOMPARED, (3 * y) / (1 + 2 * y)) && gTest(share, size, y, usual.n) >= LEAST_G;
}

const shareOf = (records: Fate[], matches: (record: Fate) => boolean): number =>
  records.filter(matches).length / records.length;

/** Turns of one conversation fare alike, so together they are one piece of evidence. */
const sizeOf = (records: Fate[]): number => new Set(records.map(({ conversationId }, at) => conversationId ?? at)).size;

function newestOf(records: Fate[]): Fate[] {
  const seen = new Set<string | number>();
  const end = records.findIndex(({ conversationId }, at) => seen.add(conversationId ?? at).size > NEWEST);
  return end < 0 ? records : records.slice(0, end);
}

/** The share of the latest records that match, if it is clearly too high and still is among the newest. */
function excess(
  records: Fate[],
  matches: (record: Fate) => boolean,
  isTooHigh: (share: number, size: number) => boolean,
): number | undefined {
  const newest = newestOf(records);
  const share = shareOf(newest, matches);
  const isClear = [newest, records].some((some) => isTooHigh(shareOf(some, matches), sizeOf(some)));
  return isClear && isTooHigh(share, Number.MAX_SAFE_INTEGER) ? share : undefined;
}

/** Healthy traffic loses next to nothing, so it is enough that chance could not have doubled the share. */
export const isMoreThanAFew = (share: number, size: number): boolean =>
  share > UNCOMPARED && share * size >= 5 && wilson(share * size, size).low > UNCOMPARED / 2;

const cannotTell = (reason: string): Doubt => ({ state: 'insufficient_data', reason });

/** When the grader's latest votes that count arrived, newest first. */
export function voteArrivals({ store, clock }: Monitor, grader: Grader, limit: number): number[] {
  const watched = { from: store.baselines.active()?.to ?? 0, to: store.interactions.extent(clock())?.to ?? 0 };
  return store.coverage.voteArrivals(store.instruments.find(grader), watched, limit);
}

/** What a grader must be for any of its series to be `ok`. The first doubt is the one that is told. */
const CHECKS: ((subject: Subject) => Doubt | undefined)[] = [
  function isDatedInTheWatch({ monitor: { store, clock }, baseline, latest }) {
    const end = store.interactions.extent(clock())?.to ?? 0;
    const firstArrivals = new Map(latest.map(({ minute, arrivedAt }) => [minute, arrivedAt]));
    const perMinute = new Map<number, number>();
    for (const { minute } of latest) perMinute.set(minute, (perMinute.get(minute) ?? 0) + 1);
    // Records that keep coming for one minute, hour after hour, are no backlog: their clock has stopped.
    const crowd = Math.min(UNCOMPARED * latest.length, (CROWDED_MINUTE * latest.length) / perMinute.size);
    const isStuck = ({ minute, arrivedAt }: Fate): boolean =>
      arrivedAt - (firstArrivals.get(minute) ?? arrivedAt) > HOUR && (perMinute.get(minute) ?? 0) > crowd;
    const isOutside = (record: Fate): boolean => record.minute < baseline.to || record.minute >= end || isStuck(record);
    const share = excess(latest, isOutside, isMoreThanAFew);
    if (share === undefined) return undefined;
    const example = formatTime(isoOfMinute(latest.find(isOutside)?.minute ?? 0));
    return cannotTell(
      `${percent(share)} of the latest records are dated outside the watch, such as ${example} UTC: before the baseline's end, far ahead, or by a clock that has stopped. Correct the sender's clock or its timestamps. If older history was replayed on purpose, this ends with the next ${NEWEST} live records.`,
    );
  },

  function isGraded({ monitor: { store }, grader, frozen, latest }) {
    const { voted = 1, errored = 0 } = frozen.traffic?.outcomes ?? {};
    const tried = latest.filter(({ fate }) => fate === 'voted' || fate === 'errored');
    const usual = { k: errored, n: voted + errored };
    const share =
      frozen.traffic &&
      excess(
        tried,
        ({ fate }) => fate === 'errored',
        (x, size) => isFarAbove(x, size, usual),
      );
    if (share === undefined) return undefined;
    const { lastError } = store.instruments.health(grader);
    return {
      state: 'erroring',
      reason: `${grader.name} could not grade ${percent(share)} of its latest records. Its last error: ${lastError}`,
    };
  },

  function isNotSkipping({ grader, frozen, latest }) {
    if (!frozen.traffic) return undefined;
    const { voted, skipped, outOfScope } = frozen.traffic.outcomes;
    const inScope = latest.filter(({ fate }) => fate === 'voted' || fate === 'skipped');
    const usual = { k: skipped, n: voted + skipped };
    const share = excess(
      inScope,
      ({ fate }) => fate === 'skipped',
      (x, size) => isFarAbove(x, size, usual),
    );
    if (share !== undefined) {
      return cannotTell(
        `${grader.name} skipped ${percent(share)} of its latest records, against ${percent(usual.k / usual.n)} in the baseline. A field may have been renamed: \`explain\` gives a skip's reason.`,
      );
    }
    // The mix of traffic moves a grader's scope about, so only its loss is a doubt.
    const all = voted + skipped + outOfScope;
    const scope = 1 - outOfScope / all;
    const isLost = (x: number, size: number): boolean => 1 - x < scope / 3 && gTest(x, size, 1 - scope, all) >= LEAST_G;
    const outside = excess(latest, ({ fate }) => fate === 'outOfScope', isLost);
    if (outside === undefined) return undefined;
    return cannotTell(
      `${grader.name} applies to ${percent(1 - outside)} of the latest records, against ${percent(scope)} in the baseline. Compare its \`when\` with a record in \`explain\`, or approve a newer baseline.`,
    );
  },

  function hasRealConversations({ monitor, instrumentId, latest }) {
    if (!conversationsVote(monitor.config)) return undefined;
    const minutes = new Map<string, number[]>();
    for (const { conversationId, minute } of latest)
      if (conversationId !== null) minutes.getOrInsert(conversationId, []).push(minute);
    const crowded = new Set<string | null>();
    for (const [id, own] of minutes) {
      if (own.length < CROWDED.turnsInThoseHours) continue;
      // The latest records span days of thin traffic and minutes of heavy traffic, so it takes both measures.
      const days = new Set(own.map((minute) => votingDay(id, minute)));
      const turns = [...days].map((day) => monitor.store.voters.voters(day, id).get(instrumentId)?.turns ?? 0);
      const hours = new Set(own.map((minute) => Math.floor(minute / 60))).size;
      if (Math.max(own.length, ...turns) >= CROWDED.turns || hours >= CROWDED.hours) crowded.add(id);
    }
    const share = shareOf(newestOf(latest), ({ conversationId }) => crowded.has(conversationId));
    if (!(share > UNCOMPARED)) return undefined;
    return cannotTell(
      `${percent(share)} of the latest records share a conversation_id, and cast one vote a day between them. Send real conversation ids, or none.`,
    );
  },

  function isLinked({ monitor, frozen, latest }) {
    const usual = frozen.traffic?.unlinked;
    if (!usual || !conversationsVote(monitor.config)) return undefined;
    const isUnlinked = ({ conversationId }: Fate): boolean => conversationId === null;
    const share = excess(latest, isUnlinked, (x, size) => isFarAbove(x, size, usual));
    if (share === undefined) return undefined;
    return cannotTell(
      `${percent(share)} of the latest records have no real conversation_id, against ${percent(usual.k / usual.n)} in the baseline, so each casts only part of a vote. Send their conversation ids, or approve a newer baseline.`,
    );
  },

  function isFresh({ monitor, grader, baseline, frozen }) {
    const { store, clock } = monitor;
    const perHour = sum(frozen.reference.cells).n / frozen.reference.days / 24;
    const rhythm = frozen.traffic ?? { hourly: [perHour], longestGapHours: 24 };
    const arrivals = voteArrivals(monitor, grader, LATEST_VOTES);
    // Feedback makes a vote of a record that arrived a while ago.
    const now = clock() - feedbackWait(store, grader);
    const gap = shortfall(rhythm, arrivals.length > 0 ? arrivals : [baseline.at], now);
    if (!gap) return undefined;
    const votes = gap.votes === 0 ? 'no vote' : `only ${plural(gap.votes, 'vote')}`;
    const isSilent = (store.ledger.fact('last_received_at') ?? 0) < clock() - HOUR;
    const remedy = isSilent
      ? 'No records arrive: check that `serve` runs and that the agent sends them'
      : 'Records do arrive: check their request ids, that traces hold their model calls, and the counts in `status`';
    return cannotTell(
      `${grader.name}: ${votes} for ${formatDuration(clock() - gap.since)}, in hours when the baseline had many more. ${remedy}. If the traffic has changed for good, approve a newer baseline.`,
    );
  },

  function hearsFeedback({ monitor: { store }, grader: { name, settings }, frozen, instrumentId }) {
    if (settings.type !== 'metric' || settings.silence === undefined) return undefined;
    // Silence stands for a pass, so feedback that has stopped would read as a perfect agent.
    const [overall] = store.measures.snapshot(store.measures.find(instrumentId)?.id)?.readings ?? [];
    const { k, n } = sum(frozen.reference.cells);
    const expected = ((overall?.recent.n ?? 0) * k) / n;
    if (overall?.recent.k !== 0 || !(expected >= LEAST_G)) return undefined;
    return cannotTell(
      `${name} has had no failure lately, where its baseline gives about ${Math.round(expected)}, and it passes whatever gets no feedback. Check that feedback is still sent. If it is, approve a newer baseline.`,
    );
  },

  function isCaughtUp({ monitor: { store, clock }, grader, baseline, instrumentId, latest }) {
    const lag = clock() - gradedUpTo(store, grader, clock());
    if (lag > LONG_LAG) {
      const remedy =
        grader.kind === 'judge'
          ? "Check that `serve` runs, and raise the judge's concurrency"
          : 'Check that `serve` runs';
      return cannotTell(
        `${grader.name} has a record waiting for ${formatDuration(lag)}, which holds up its watch. ${remedy}.`,
      );
    }
    const watchedTo = Math.min(...store.measures.of(instrumentId).map(({ id }) => store.measures.watchedTo(id) ?? -1));
    const due = minuteOf(clock() - LONG_LAG - feedbackWait(store, grader));
    const isUnwatched = ({ minute }: Fate): boolean => minute >= baseline.to && minute > watchedTo;
    const isOverdue = latest.some((record) => isUnwatched(record) && record.minute < due);
    if (!isOverdue || excess(latest, isUnwatched, isMoreThanAFew) === undefined) return undefined;
    return cannotTell(
      `The watch has not reached the latest records of ${grader.name}. Check that \`serve\` runs, and its Kafka lag.`,
    );
  },
];

const firstApprovals = new WeakMap<Baseline, number>();

/** A regrade approves the same range anew, which must not make the misdated records since then part of the past. */
function firstApprovedAt({ store }: Monitor, baseline: Baseline): number {
  const isSameRange = ({ from, to }: Baseline): boolean => from === baseline.from && to === baseline.to;
  const first = firstApprovals.get(baseline) ?? (store.baselines.all().findLast(isSameRange) ?? baseline).at;
  firstApprovals.set(baseline, first);
  return first;
}

/** Why none of a grader's series can be `ok`, whatever their votes say. */
export function doubtAbout(monitor: Monitor, grader: Grader, baseline: Baseline | undefined): Doubt | undefined {
  const { store } = monitor;
  const { name } = grader;
  const { recent, lastError } = store.instruments.health(grader);
  if (isErroring(recent)) return { state: 'erroring', reason: `${name} cannot grade. Its last error: ${lastError}` };
  if (!baseline) return { state: 'no_baseline', reason: NO_BASELINE };
  const frozen = frozenFor(baseline, grader);
  if (!frozen) {
    const isKnown = baseline.measures.some((measure) => measure.grader === name);
    return { state: isKnown ? 'stale_baseline' : 'no_baseline', reason: staleReason(baseline, grader) };
  }
  const instrumentId = store.instruments.find(grader);
  if (instrumentId === undefined) return undefined;
  const approval = { to: baseline.to, at: firstApprovedAt(monitor, baseline) };
  const latest = store.coverage.latest(instrumentId, approval, settledBefore(monitor, grader), LATEST_RECORDS);
  for (const check of CHECKS) {
    const doubt = check({ monitor, grader, baseline, frozen, instrumentId, latest });
    if (doubt) return doubt;
  }
  return undefined;
}

export const NO_BASELINE = 'There is no baseline: approve a good range with `baseline approve`.';

export function staleReason(baseline: Baseline, grader: Grader): string {
  if (frozenBeforeUpgrade(baseline, grader).length === 0)
    return `${grader.name} was added or changed after the approval, so its drift is not watched. Run \`baseline regrade\`.`;
  const remedy =
    grader.kind === 'judge'
      ? 'Measuring it again costs judge calls, so it waits for you: run `baseline regrade`.'
      : '`serve` or `replay` measures it again by itself. If this stays, `baseline regrade` says why.';
  return `An upgrade changed the built-in rules under which ${grader.name} measured the baseline. ${remedy}`;
}
