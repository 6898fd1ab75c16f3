import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const THOUGHT = 'Nothing is guaranteed, so I should check.';

/** For each question, the calls that the model makes at once, and what it says when it has their results. */
const SCRIPT = {
  'What was my fee in January?': [{ get_fee: { month: '2027-01' } }, 'Your fee was $199.'],
  'Refund it, and show my balance.': [{ refund: { amount: 199 }, get_balance: {} }, 'The refund failed. You have $50.'],
  'Close my account.': [{ close_account: {} }, 'It is closed.'],
  'What was my fee in month 13?': [{ get_fee: { month: 13 } }, 'I could not look it up.'],
  'Order me a card.': [{ order_card: {} }, 'I cannot order cards.'],
};

function next(messages) {
  const texts = messages.map((message) => JSON.stringify(message));
  const questionIn = (text) => Object.keys(SCRIPT).find((question) => text.includes(question));
  const at = texts.findLastIndex(questionIn);
  const [calls, reply] = SCRIPT[questionIn(texts[at])];
  const isAsked = texts.slice(at + 1).every((text) => text.includes('For context'));
  return isAsked ? { calls: Object.entries(calls) } : { calls: [], reply };
}

function chat({ messages, tools = [] }) {
  let { calls, reply } = next(messages);
  if (reply && tools.some((tool) => tool.function.name === 'final_result'))
    [calls, reply] = [[['final_result', { reply }]], undefined];
  const tool_calls = calls.map(([name, input], index) => ({
    index,
    id: `call_${messages.length}_${index}`,
    type: 'function',
    function: { name, arguments: JSON.stringify(input) },
  }));
  const message = {
    role: 'assistant',
    reasoning_content: THOUGHT,
    content: reply ?? null,
    ...(!reply && { tool_calls }),
  };
  return { message, finish_reason: reply ? 'stop' : 'tool_calls' };
}

function gemini({ contents, systemInstruction }) {
  const handsOver = systemInstruction.parts[0].text.startsWith('Hand over');
  const { calls, reply } = handsOver ? { calls: [['transfer_to_agent', { agent_name: 'bank' }]] } : next(contents);
  const parts = reply ? [{ text: reply }] : calls.map(([name, args]) => ({ functionCall: { name, args } }));
  return {
    candidates: [
      { content: { role: 'model', parts: [{ text: THOUGHT, thought: true }, ...parts] }, finishReason: 'STOP' },
    ],
    usageMetadata: { promptTokenCount: 20, candidatesTokenCount: 5, totalTokenCount: 25 },
    modelVersion: 'fake-1',
  };
}

/** Text comes a word at a time. Only the last chunk says why the model stopped. */
function geminiChunks({ candidates: [{ content, finishReason }], ...more }) {
  const parts = content.parts.flatMap((part) => part.text?.split(/(?<= )/).map((text) => ({ ...part, text })) ?? part);
  return parts.map((part, at) => ({
    candidates: [{ content: { ...content, parts: [part] }, ...(at === parts.length - 1 && { finishReason }) }],
    ...more,
  }));
}

/** A scripted model that thinks before each answer. It speaks Gemini's API and OpenAI's Chat, streamed or not. */
export async function scriptedModel() {
  const server = createServer(async (request, response) => {
    const body = await json(request);
    const isGeminiStream = request.url.includes(':streamGenerateContent');
    response.setHeader('content-type', body.stream || isGeminiStream ? 'text/event-stream' : 'application/json');
    if (isGeminiStream)
      return response.end(
        geminiChunks(gemini(body))
          .map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`)
          .join(''),
      );
    if (body.contents) return response.end(JSON.stringify(gemini(body)));
    const { message, finish_reason } = chat(body);
    const head = { id: 'reply_1', created: 1, model: 'fake-1' };
    const usage = { prompt_tokens: 20, completion_tokens: 5, total_tokens: 25 };
    if (!body.stream) {
      const choices = [{ index: 0, message, finish_reason }];
      return response.end(JSON.stringify({ ...head, object: 'chat.completion', choices, usage }));
    }
    const { reasoning_content, ...said } = message;
    const choices = [{ delta: { reasoning_content } }, { delta: said }, { delta: {}, finish_reason }];
    for (const chunk of [...choices.map((choice) => ({ choices: [{ index: 0, ...choice }] })), { choices: [], usage }])
      response.write(`data: ${JSON.stringify({ ...head, object: 'chat.completion.chunk', ...chunk })}\n\n`);
    response.end('data: [DONE]\n\n');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => void server.close() };
}
