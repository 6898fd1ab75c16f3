import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const ANSWER = 'Your fee was $199.';
const CALL = { name: 'get_fee', arguments: '{"month":"2027-01"}' };

function completion(answers) {
  const calling = { content: null, tool_calls: [{ id: 'call_1', type: 'function', function: CALL }] };
  const message = { role: 'assistant', ...(answers ? { content: ANSWER } : calling) };
  return {
    object: 'chat.completion',
    choices: [{ index: 0, message, finish_reason: answers ? 'stop' : 'tool_calls' }],
    usage: { prompt_tokens: 20, completion_tokens: 5, total_tokens: 25 },
  };
}

function response(answers) {
  const item = answers
    ? { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: ANSWER, annotations: [] }] }
    : { type: 'function_call', call_id: 'call_1', ...CALL };
  return {
    object: 'response',
    status: 'completed',
    output: [{ id: 'item_1', status: 'completed', ...item }],
    usage: { input_tokens: 20, output_tokens: 5, total_tokens: 25 },
  };
}

/** Speaks OpenAI's Chat and Responses APIs. It calls a tool, and answers once it has seen the result. */
export async function fakeModel() {
  const server = createServer(async (request, reply) => {
    const answers = (await text(request)).includes('amount');
    const body = (request.url.endsWith('/responses') ? response : completion)(answers);
    reply.setHeader('content-type', 'application/json');
    reply.end(JSON.stringify({ id: 'reply_1', created: 1, model: 'fake-1', ...body }));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}/v1`;
}
