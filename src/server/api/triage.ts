import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { drawBlindItem, labelBlindly } from '../../calibration/blind.ts';
import { caseText } from '../../golden/case-file.ts';
import { readExpectations } from '../../golden/expectation-text.ts';
import { FILE_NAMES, render } from '../../golden/formats.ts';
import type { Monitor } from '../../monitor/monitor.ts';
import { addRequest } from '../../triage/add.ts';
import { acceptCandidate, rejectCandidate, undoDecision } from '../../triage/decide.ts';
import { listCandidates } from '../../triage/list.ts';
import { candidateReport } from '../../triage/show.ts';
import { attributed, attributionOf, idOf, jsonOf, needs, queryOf } from './requests.ts';

const decision = attributed.extend({ example: z.int().positive().optional() });
const edit = z.json().optional();
const expectations = z.union([z.array(z.string()), z.record(z.string(), z.json())]);
const acceptance = decision.extend({
  edits: z
    .strictObject({ id: edit, risk: edit, expect: expectations.optional(), forbidden: edit, reference: edit })
    .optional(),
});
const label = attributed.extend({
  request_id: z.string(),
  grader: z.string(),
  label: z.enum(['pass', 'fail']).nullable(),
});
const download = z.object({ format: z.enum(['yaml', 'jsonl', 'csv', 'promptfoo']).default('yaml') });

/** The weekly review. Each decision is saved at once. */
export function routeTriage(server: FastifyInstance, monitor: Monitor): void {
  const { store, config } = monitor;
  server.get('/api/candidates', needs('read'), (request) =>
    listCandidates(monitor, queryOf(request, z.object({ state: z.string().optional() })).state),
  );
  server.get('/api/candidates/:id', needs('read'), (request) => candidateReport(monitor, idOf(request)));
  server.post('/api/candidates', needs('triage'), (request) => {
    const body = jsonOf(request, attributed.extend({ request_id: z.string() }));
    return { id: addRequest(monitor, body.request_id, attributionOf(request, body)) };
  });
  server.post('/api/candidates/:id/accept', needs('triage'), (request) => {
    const { example, edits = {}, ...body } = jsonOf(request, acceptance);
    if (Array.isArray(edits.expect)) edits.expect = readExpectations(edits.expect);
    return acceptCandidate(monitor, idOf(request), { ...attributionOf(request, body), example, edit: () => edits });
  });
  server.post('/api/candidates/:id/reject', needs('triage'), (request) => {
    const body = jsonOf(request, decision.extend({ note: z.string().max(2000).optional() }));
    rejectCandidate(monitor, idOf(request), { ...body, ...attributionOf(request, body) });
    return {};
  });
  server.post('/api/candidates/:id/undo', needs('triage'), (request) => ({
    exported: undoDecision(monitor, idOf(request), attributionOf(request, jsonOf(request, attributed))),
  }));

  server.get('/api/blind', needs('read'), () => ({ item: drawBlindItem(monitor) ?? null }));
  server.post('/api/blind', needs('triage'), (request) => {
    const body = jsonOf(request, label);
    return labelBlindly(monitor, body, attributionOf(request, body).by);
  });

  server.get('/api/cases', needs('read'), () => store.goldenCases.all());
  server.get('/api/cases/download', needs('read'), (request, reply) => {
    const { format } = queryOf(request, download);
    const cases = store.goldenCases.all();
    reply
      .type('text/plain; charset=utf-8')
      .header('content-disposition', `attachment; filename="${format === 'yaml' ? 'cases.yaml' : FILE_NAMES[format]}"`);
    return format === 'yaml' ? caseText(cases) : render(format, cases, config);
  });
}
