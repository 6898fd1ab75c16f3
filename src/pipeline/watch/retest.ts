import type { Alert } from '../../domain/alert.ts';
import type { Range } from '../../domain/baseline.ts';
import { sliceName } from '../../domain/labels.ts';
import { MINUTES_PER_DAY } from '../../domain/time.ts';
import type { DriftEvent, SeriesMinute } from '../../drift/events.ts';
import type { TestSetup } from './measure-tests.ts';
import { MeasureTests } from './measure-tests.ts';

/** A window that ends longer than this after the late minutes is long enough for the running watch to have it too. */
const REACH = MINUTES_PER_DAY;

export type FoundAlert = DriftEvent & { kind: 'fired'; clearedAt?: number };

const nameOf = ({ slice, test }: SeriesMinute): string => `${test} ${sliceName(slice)}`;

/**
 * Tests again, in order, minutes that got their losses after the watch had passed them. The running watch sees such
 * losses only in windows that reach back to them, where a short incident is lost among all that came since.
 */
export class Retest {
  private readonly tests: MeasureTests;
  private readonly found: FoundAlert[] = [];

  constructor(
    setup: TestSetup,
    readonly late: Range,
    alerts: Alert[],
  ) {
    const from = Math.max(late.from, setup.start);
    const asTheyWere = alerts
      .filter(({ minute }) => minute < from)
      .map((alert) => (alert.closed && alert.closed.minute >= from ? { ...alert, closed: undefined } : alert));
    this.tests = new MeasureTests(setup, from - 1, asTheyWere);
  }

  /** Goes on by one stride. At its end it gives the pages that are not among `alerts`. */
  advance(cursor: number, alerts: Alert[]): FoundAlert[] | undefined {
    const isOpen = (): boolean => this.found.some(({ clearedAt }) => clearedAt === undefined);
    const { events, reached } = this.tests.stride(isOpen() ? cursor : Math.min(cursor, this.late.to + REACH));
    for (const event of events) {
      if (event.level !== 'page') continue;
      const last = this.found.findLast((each) => nameOf(each) === nameOf(event));
      if (event.kind === 'fired') this.found.push(event);
      else if (last) last.clearedAt ??= event.minute;
    }
    if (reached < cursor && (isOpen() || reached < this.late.to + REACH)) return undefined;

    const isKnown = (found: FoundAlert): boolean =>
      alerts.some(
        (alert) =>
          alert.level === 'page' &&
          nameOf(alert) === nameOf(found) &&
          Math.min(alert.onset, alert.minute) <= (found.clearedAt ?? Infinity) &&
          found.onset <= (alert.closed?.minute ?? Infinity),
      );
    return this.found.filter((found) => !isKnown(found));
  }
}
