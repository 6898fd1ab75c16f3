import { CAUSES } from '../../domain/alert.ts';
import { formatNumber, formatTime, percent, points } from '../../domain/format.ts';
import { sliceName } from '../../domain/labels.ts';
import type { AlertReport } from '../../report/alert.ts';
import type { VersionChange } from '../../report/version-changes.ts';
import { bullets, heading, page, printable, section, table } from '../terminal.ts';
import { interactionTable } from './interaction.ts';
import { measureName, rateWithInterval } from './rates.ts';

export function versionLines(changes: VersionChange[]): string {
  return bullets(
    changes.map(({ at, key, value, change, previous }) => {
      const what =
        change === 'appeared'
          ? `appeared${previous ? ` (most traffic was on ${previous})` : ''}`
          : `took over from ${previous}`;
      return `${formatTime(at)}  ${key} ${value} ${what}`;
    }),
  );
}

function facts(alert: AlertReport): string {
  const { state, onset, fired_at, cleared_at, threshold, floor, change } = alert;
  const rows: [string, string | false | null | undefined][] = [
    ['State', cleared_at ? `${state} at ${formatTime(cleared_at)} UTC` : state],
    ['Cause', alert.test === 'errors' ? 'the examples below give the errors' : CAUSES[alert.cause]],
    ['Onset', `about ${formatTime(onset)} UTC; fired at ${formatTime(fired_at)}`],
    ['Found', alert.found_late_at && `at ${formatTime(alert.found_late_at)} UTC, in records that came late`],
    ['Where', alert.new_traffic && 'in new traffic, with labels that the baseline lacks'],
    ['Passing', alert.test === 'errors' && 'could be graded, whatever the verdict'],
    ['Passing', threshold !== undefined && `no worse than ${threshold.toLocaleString('en-US')}`],
    ['Since the onset', rateWithInterval(alert.since_onset)],
    ['When it fired', rateWithInterval(alert.live)],
    [
      floor === undefined ? `Baseline ${alert.baseline_id}` : 'Floor',
      floor === undefined ? rateWithInterval(alert.baseline) : percent(floor),
    ],
    [
      'Change',
      change && `${points(change.from_quality)} from worse answers, ${points(change.from_mix)} from the mix of traffic`,
    ],
  ];
  return rows.flatMap(([name, value]) => (value ? `${name.padEnd(17)}${printable(value)}` : [])).join('\n');
}

export function alertPage(alert: AlertReport): string {
  const verb = alert.level === 'page' ? 'is' : 'may be';
  const standard = {
    floor: 'under its floor',
    drift: 'worse than the baseline',
    errors: 'unable to grade more records than before',
  }[alert.test];
  return page(
    heading(printable(`Alert ${alert.id}: ${measureName(alert)} on ${sliceName(alert.slice)} ${verb} ${standard}`)),
    facts(alert),
    section('Where the extra failures are (slices of different keys overlap)', alert.slices, (slices) =>
      table(
        ['SLICE', 'EXTRA', 'OF ALL EXTRA', 'OF VOTES', 'PASS RATE [95%]', 'BASELINE'],
        slices.map((each) => [
          sliceName(each.slice),
          formatNumber(Math.round(each.excess_failures)),
          percent(each.share_of_excess),
          percent(each.share_of_votes),
          rateWithInterval(each.live),
          rateWithInterval(each.baseline),
        ]),
      ),
    ),
    section('Changes in the mix of traffic (the test allows for these)', alert.mix_shifts, (shifts) =>
      bullets(
        shifts.map(
          (each) =>
            `${sliceName(each.slice)}: from ${percent(each.baseline_share)} to ${percent(each.live_share)} of votes`,
        ),
      ),
    ),
    section('Version changes near the onset', alert.version_changes, versionLines) ||
      'No watched version changed near the onset.',
    section('Failures (`explain REQUEST` shows one whole)', alert.examples, (examples) =>
      interactionTable(examples, alert.grader),
    ),
  );
}
