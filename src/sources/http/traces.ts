import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Config } from '../../config/schema.ts';
import type { Admit } from '../../domain/delivery.ts';
import { isObject } from '../../domain/json.ts';
import { bodyOf, HttpError } from './request.ts';

const PROTOBUF = 'application/x-protobuf';
const REJECTED = { traces: 'rejectedSpans', logs: 'rejectedLogRecords' } as const;

const typeOf = ({ headers }: FastifyRequest): string | undefined =>
  headers['content-type']?.split(';')[0]?.trim().toLowerCase();

/** OTLP/HTTP. An answer has the request's content type, and comes after the commit. */
export function routeOtlp(server: FastifyInstance, { limits }: Config, admit: Admit): void {
  for (const signal of ['traces', 'logs'] as const) {
    server.post(`/v1/${signal}`, {
      config: { role: 'ingest' },

      async handler(request) {
        if (typeOf(request) !== PROTOBUF && typeOf(request) !== 'application/json')
          throw new HttpError(415, `Send OTLP with the Content-Type ${PROTOBUF} or application/json.`);
        const otlp = await bodyOf(request, limits.body);
        const { rejected } = await admit([{ place: `POST /v1/${signal}`, otlp, signal }]);
        const [first] = rejected;
        if (!first) return {};
        if (first.code === 'unreadable') throw new HttpError(400, first.error);
        const count =
          typeOf(request) === PROTOBUF ? { rejected: rejected.length } : { [REJECTED[signal]]: `${rejected.length}` };
        return { partialSuccess: { ...count, errorMessage: first.error } };
      },

      // The server's own errors, such as a missing token, pass here too, and become a google.rpc.Status.
      async onSend(request, reply, json) {
        const answer: unknown = JSON.parse(String(json));
        const status = isObject(answer) && 'error' in answer ? { message: answer.error } : undefined;
        const isProtobuf = typeOf(request) === PROTOBUF;
        reply.header('content-type', isProtobuf ? PROTOBUF : 'application/json');
        if (!isProtobuf) return Buffer.from(JSON.stringify(status ?? answer));
        const { encode } = await import('../../record/otlp/protobuf.ts');
        return status ? encode('RpcStatus', status) : encode('Response', answer as object);
      },
    });
  }
}
