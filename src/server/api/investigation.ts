import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { QUANTILES } from '../../domain/series.ts';
import type { Monitor } from '../../monitor/monitor.ts';
import { resetAlert } from '../../pipeline/watch/reset-alert.ts';
import { alertNamed, alertReport } from '../../report/alert.ts';
import { summarizeAlert } from '../../report/alert-summary.ts';
import { explain } from '../../report/explain.ts';
import { readFilter } from '../../report/filter.ts';
import { heatMapOf } from '../../report/heat-map.ts';
import { findInteractions } from '../../report/interactions.ts';
import { overviewOf } from '../../report/overview.ts';
import { statusOf } from '../../report/status.ts';
import { timelineOf } from '../../report/timeline.ts';
import type { OverallVerdict } from '../../report/verdict.ts';
import { attributed, attributionOf, idOf, jsonOf, needs, queryOf, repeatable } from './requests.ts';

const text = z.string().max(1000).optional();
const filterQuery = z.object({
  grader: text,
  outcome: text,
  quantile: z.enum(QUANTILES).optional(),
  slice: repeatable,
  from: text,
  to: text,
  conversation: text,
  text,
});
const pageQuery = filterQuery.extend({
  limit: z.coerce.number().int().min(1).max(200).default(50),
  before: z
    .string()
    .regex(/^\d+\.\d+$/)
    .transform((cursor) => cursor.split('.').map(Number))
    .optional(),
});

const CHART_POINTS = 120;

/** What a person who was paged looks at. */
export function routeInvestigation(server: FastifyInstance, monitor: Monitor): void {
  const { store } = monitor;
  server.get('/api/status', needs('read'), () => statusOf(monitor));
  server.get('/api/verdict', needs('read'), (): OverallVerdict => {
    const { verdict, reasons } = statusOf(monitor);
    return { verdict, reasons };
  });
  server.get('/api/overview', needs('read'), () => overviewOf(monitor));
  server.get('/api/alerts', needs('read'), () => store.alerts.open().map((alert) => summarizeAlert(monitor, alert)));
  server.get('/api/alerts/:id', needs('read'), (request) => alertReport(monitor, idOf(request)));
  server.post('/api/alerts/:id/reset', needs('triage'), (request) => {
    resetAlert(monitor, alertNamed(store, idOf(request)), attributionOf(request, jsonOf(request, attributed)));
    return alertReport(monitor, idOf(request));
  });

  server.get('/api/timeline', needs('read'), (request) => {
    const query = queryOf(request, filterQuery.required({ grader: true }).extend({ test: text }));
    const { labels = {}, from, to } = readFilter(query, monitor);
    return store.read(() =>
      timelineOf(
        monitor,
        { grader: query.grader, quantile: query.quantile, slice: labels, ofErrors: query.test === 'errors' },
        { from, to },
        CHART_POINTS,
      ),
    );
  });
  server.get('/api/slices', needs('read'), (request) =>
    heatMapOf(monitor, readFilter(queryOf(request, filterQuery), monitor)),
  );
  server.get('/api/interactions', needs('read'), (request) => {
    const { limit, before: [minute, id] = [], ...query } = queryOf(request, pageQuery);
    const before = minute === undefined || id === undefined ? undefined : { minute, id };
    const { interactions, next } = findInteractions(monitor, readFilter(query, monitor), limit, before);
    return { interactions, next: next ? `${next.minute}.${next.id}` : null };
  });
  // A request id is opaque, and may hold anything that a path would not.
  server.get('/api/explain', needs('read'), (request) =>
    explain(monitor, queryOf(request, z.object({ request_id: z.string() })).request_id),
  );
}
