import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { caseText } from '../../golden/case-file.ts';
import { readExpectations } from '../../golden/expectation-text.ts';
import type { Monitor } from '../../pipeline/monitor.ts';
import { addRequest } from '../../review/add.ts';
import { drawBlindItem, labelBlindly } from '../../review/blind.ts';
import { acceptCandidate, rejectCandidate, undoDecision } from '../../review/decide.ts';
import { listCandidates } from '../../review/list.ts';
import { candidateReport } from '../../review/show.ts';
import { FILE_NAMES, render } from '../../suite/formats.ts';
import { idOf, jsonOf, needs, queryOf, signatureOf, signed } from './requests.ts';

const decision = signed.extend({ example: z.int().positive().optional() });
const edit = z.json().optional();
const expectations = z.union([z.array(z.string()), z.record(z.string(), z.json())]);
const acceptance = decision.extend({
  edits: z
    .strictObject({ id: edit, risk: edit, expect: expectations.optional(), forbidden: edit, reference: edit })
    .optional(),
});
const label = signed.extend({ request_id: z.string(), grader: z.string(), label: z.enum(['pass', 'fail']).nullable() });
const download = z.object({ format: z.enum(['yaml', 'jsonl', 'csv', 'promptfoo']).default('yaml') });

/** The weekly review. Each decision is saved at once. */
export function routeTriage(server: FastifyInstance, monitor: Monitor): void {
  const { store, config } = monitor;
  server.get('/api/candidates', needs('read'), (request) =>
    listCandidates(monitor, queryOf(request, z.object({ state: z.string().optional() })).state),
  );
  server.get('/api/candidates/:id', needs('read'), (request) => candidateReport(monitor, idOf(request)));
  server.post('/api/candidates', needs('triage'), (request) => {
    const body = jsonOf(request, signed.extend({ request_id: z.string() }));
    return { id: addRequest(monitor, body.request_id, signatureOf(request, body)) };
  });
  server.post('/api/candidates/:id/accept', needs('triage'), (request) => {
    const { example, edits = {}, ...body } = jsonOf(request, acceptance);
    if (Array.isArray(edits.expect)) edits.expect = readExpectations(edits.expect);
    return acceptCandidate(monitor, idOf(request), { ...signatureOf(request, body), example, edit: () => edits });
  });
  server.post('/api/candidates/:id/reject', needs('triage'), (request) => {
    const body = jsonOf(request, decision.extend({ note: z.string().max(2000).optional() }));
    rejectCandidate(monitor, idOf(request), { ...body, ...signatureOf(request, body) });
    return {};
  });
  server.post('/api/candidates/:id/undo', needs('triage'), (request) => ({
    exported: undoDecision(monitor, idOf(request), signatureOf(request, jsonOf(request, signed))),
  }));

  server.get('/api/blind', needs('read'), () => ({ item: drawBlindItem(monitor) ?? null }));
  server.post('/api/blind', needs('triage'), (request) => {
    const body = jsonOf(request, label);
    return labelBlindly(monitor, body, signatureOf(request, body).by);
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
