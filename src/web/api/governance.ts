import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { baselineNamed } from '../../baseline/approve.ts';
import { describeBaseline } from '../../baseline/describe.ts';
import { summaryOf } from '../../domain/baseline.ts';
import { isoOf } from '../../domain/time.ts';
import type { Monitor } from '../../pipeline/monitor.ts';
import { auditLog } from '../../report/audit.ts';
import { type JudgeReport, judgeReport } from '../../report/judge.ts';
import { spanNamed } from '../../report/time-range.ts';
import type { CalibrationReport } from '../../review/calibration/calibrate.ts';
import { chores } from '../chores.ts';
import { idOf, jsonOf, needs, queryOf, repeatable, signatureOf, signed } from './requests.ts';

export interface JudgeView extends JudgeReport {
  question: string;
  /** How many labels people have given in triage, and blindly. */
  labels: { triage: number; blind: number };
  calibration: (CalibrationReport & { at: string }) | null;
}

const span = z.object({ from: z.string(), to: z.string(), exclude: repeatable });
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
  const aside = chores(monitor);
  server.addHook('preClose', aside.stop);

  server.get('/api/audit', needs('read'), () => auditLog(monitor, AUDIT_LINES));
  server.get('/api/baselines', needs('read'), () => store.baselines.all().map(summaryOf));
  server.get('/api/baselines/preview', needs('read'), (request) =>
    aside.run('preview', spanNamed(queryOf(request, span), clock)),
  );
  server.get('/api/baselines/:id', needs('read'), (request) =>
    describeBaseline(monitor, baselineNamed(monitor, idOf(request))),
  );
  server.post('/api/baselines', needs('approve'), (request) => {
    const body = jsonOf(request, signed.extend({ ...span.shape, force: z.boolean().default(false) }));
    return aside.run('approve', { ...spanNamed(body, clock), ...signatureOf(request, body), force: body.force });
  });
  server.post('/api/baselines/regrade', needs('approve'), (request) =>
    aside.run('regrade', signatureOf(request, jsonOf(request, signed))),
  );
  server.post('/api/baselines/:id/activate', needs('approve'), (request) =>
    aside.run('activate', { id: idOf(request), ...signatureOf(request, jsonOf(request, signed)) }),
  );

  server.get('/api/judges', needs('read'), () => judgeViews(monitor));
  server.post('/api/judges/calibrate', needs('triage'), async (request) => {
    const body = jsonOf(request, signed.extend({ grader: z.string() }));
    return aside.run('calibrate', { grader: body.grader, by: signatureOf(request, body).by });
  });
}
