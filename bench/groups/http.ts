import pLimit from 'p-limit';
import { withCeiling } from '../support/ceiling.ts';
import { type Group, seconds } from '../support/group.ts';
import { untilGraded, withServer } from '../support/product.ts';
import { againstCeiling } from '../support/throughput.ts';

const BATCH = 500;
const SENDERS = 4;

function post(url: string, bodies: Buffer[]): Promise<unknown> {
  const headers = { 'content-type': 'application/x-ndjson' };
  return pLimit(SENDERS).map(bodies, async (body) => {
    const response = await fetch(`${url}/v1/interactions`, { method: 'POST', headers, body });
    const answer = await response.text();
    if (!response.ok) throw new Error(`A batch was refused with ${response.status}: ${answer}`);
  });
}

export const http: Group = {
  about: `NDJSON from ${SENDERS} senders, ${BATCH} records a request, beside a server that only parses it`,
  run: () =>
    againstCeiling(async (lines) => {
      const bodies = Array.from({ length: Math.ceil(lines.length / BATCH) }, (_none, at) =>
        Buffer.from(lines.slice(at * BATCH, (at + 1) * BATCH).join('\n')),
      );
      return {
        product: (settings) =>
          withServer(settings, (url) => seconds(() => post(url, bodies).then(() => untilGraded(url, lines.length)))),
        ceiling: () =>
          withCeiling('http', [], async (next) => {
            const url = String(await next());
            return seconds(() => post(url, bodies));
          }),
      };
    }),
};
