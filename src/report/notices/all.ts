import type { Alert } from '../../domain/alert.ts';
import { formatTime } from '../../domain/format.ts';
import { sliceName } from '../../domain/labels.ts';
import { DAY, isoOfMinute } from '../../domain/time.ts';
import { gradersStamp, type Monitor } from '../../monitor/monitor.ts';
import { ProcessLock } from '../../store/lock.ts';
import { graderNotices, judgeNotices } from './graders.ts';
import type { Notice } from './notice.ts';
import { intakeNotices, mixNotices } from './traffic.ts';

const RESTART_NEEDED =
  'The running `serve` has other graders than this config. Restart it: until then the changed ones are not watched.';

function* restartNotices(monitor: Monitor): Generator<Notice> {
  const served = monitor.store.ledger.fact('served_graders');
  if (served === undefined || served === gradersStamp(monitor) || new ProcessLock(monitor.store.path, 'serve').isFree())
    return;
  yield { kind: 'restart_needed', message: RESTART_NEEDED };
}

function warningNotice({ id, grader, slice, onset, test }: Alert): Notice {
  const since = formatTime(isoOfMinute(onset));
  const message = `${grader} on ${sliceName(slice)} ${test === 'errors' ? 'may err more often' : 'may be worse'} since ${since}: not yet sure enough to page. See \`alerts show ${id}\`.`;
  return { kind: 'warning', grader, slice, message };
}

function lateNotice({ id, grader, slice, test, onset, closed }: Alert): Notice[] {
  if (closed?.as !== 'recovered') return [];
  const [from, to] = [onset, closed.minute].map((minute) => formatTime(isoOfMinute(minute)));
  const message = `Records that came late show that ${grader} on ${sliceName(slice)} ${test === 'errors' ? 'erred more often' : 'was worse'} from ${from}, and had recovered by ${to}. See \`alerts show ${id}\`.`;
  return [{ kind: 'late_alert', grader, slice, message }];
}

export function noticesOf(monitor: Monitor, openWarnings: Alert[]): Notice[] {
  return [
    ...restartNotices(monitor),
    ...openWarnings.map(warningNotice),
    ...monitor.store.alerts.foundLateSince(monitor.clock() - DAY).flatMap(lateNotice),
    ...monitor.graders.flatMap((grader) =>
      [...graderNotices(monitor, grader)].map((notice) => ({ ...notice, grader: grader.name })),
    ),
    ...judgeNotices(monitor),
    ...mixNotices(monitor),
    ...intakeNotices(monitor),
  ];
}
