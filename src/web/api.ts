import type { FastifyInstance } from 'fastify';
import type { Monitor } from '../pipeline/monitor.ts';
import { alertReport } from '../report/alert.ts';
import { statusOf } from '../report/status.ts';

const READ = { config: { role: 'read' } } as const;

/** Each route gives what its command gives with `--json`. */
export function routeApi(server: FastifyInstance, monitor: Monitor): void {
  server.get('/api/status', READ, () => statusOf(monitor));
  server.get<{ Params: { id: string } }>('/api/alerts/:id', READ, ({ params }) => alertReport(monitor, params.id));
}
