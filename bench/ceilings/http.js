// A server that parses each line of a body.
import fastify from 'fastify';

const server = fastify({ bodyLimit: 2 ** 25 });
server.addContentTypeParser('application/x-ndjson', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));
server.post('/v1/interactions', async ({ body }) => {
  const lines = body.toString().split('\n');
  for (const line of lines) JSON.parse(line);
  return { accepted: lines.length };
});
process.send(await server.listen({ host: '127.0.0.1', port: 0 }));
