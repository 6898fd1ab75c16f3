import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { baselineNamed } from '../../baseline/approve.ts';
import { describeBaseline } from '../../baseline/describe.ts';
import type { CalibrationReport } from '../../calibration/calibrate.ts';
import { summaryOf } from '../../domain/baseline.ts';
import { isoOf } from '../../domain/time.ts';
import { auditLog } from '../../monitor/audit.ts';
import type { Monitor } from '../../monitor/monitor.ts';
import { type JudgeReport, judgeReport } from '../../report/judge.ts';
import { baselineRangeNamed } from '../../report/time-range.ts';
import { attributed, attributionOf, idOf, jsonOf, needs, queryOf, repeatable } from './requests.ts';
import { workerTasks } from './worker-tasks.ts';

export interface JudgeView extends JudgeReport {
  question: string;
  /** How many labels people have given in triage, and blindly. */
  labels: { triage: number; blind: number };
  calibration: (CalibrationReport & { at: string }) | null;
}

const period = z.object({ from: z.string(), to: z.string(), exclude: repeatable });
const AUDIT_LINES = 200;

function judgeViews(monitor: Monitor): JudgeView[] {
  const { store, graders } = monitor;
  return graders.flatMap((grader) => {
    const report = judgeReport(monitor, grader);
    if (!report || grader.kind !== 'judge') return [];
    const stored = store.labels.calibration(store.instruments.find(grader));
    const labels = store.labels.of(grader.name);
    const blind = labels.filter(({ source }) => source === 'blind').length;
    const calibration = stored ? { ...(stored.report as CalibrationReport), at: isoOf(stored.at) } : null;
    return [
      { ...report, question: grader.question.question, labels: { triage: labels.length - blind, blind }, calibration },
    ];
  });
}

/** Baselines, the judge's calibration, and the record of who did what. */
export function routeGovernance(server: FastifyInstance, monitor: Monitor): void {
  const { store, clock } = monitor;
  const aside = workerTasks(monitor);
  server.addHook('preClose', aside.stop);

  server.get('/api/audit', needs('read'), () => auditLog(store, AUDIT_LINES));
  server.get('/api/baselines', needs('read'), () => store.baselines.all().map(summaryOf));
  server.get('/api/baselines/preview', needs('read'), (request) =>
    aside.run('preview', baselineRangeNamed(queryOf(request, period), clock)),
  );
  server.get('/api/baselines/:id', needs('read'), (request) =>
    describeBaseline(monitor, baselineNamed(monitor, idOf(request))),
  );
  server.post('/api/baselines', needs('approve'), (request) => {
    const body = jsonOf(request, attributed.extend({ ...period.shape, force: z.boolean().default(false) }));
    return aside.run('approve', {
      ...baselineRangeNamed(body, clock),
      ...attributionOf(request, body),
      force: body.force,
    });
  });
  server.post('/api/baselines/regrade', needs('approve'), (request) =>
    aside.run('regrade', attributionOf(request, jsonOf(request, attributed))),
  );
  server.post('/api/baselines/:id/activate', needs('approve'), (request) =>
    aside.run('activate', { id: idOf(request), ...attributionOf(request, jsonOf(request, attributed)) }),
  );

  server.get('/api/judges', needs('read'), () => judgeViews(monitor));
  server.post('/api/judges/calibrate', needs('triage'), async (request) => {
    const body = jsonOf(request, attributed.extend({ grader: z.string() }));
    return aside.run('calibrate', { grader: body.grader, by: attributionOf(request, body).by });
  });
}
