/** Synthetic logs, modelled on what other tools export. In each, record 7 asks QUESTION and is told ANSWER. */
const ask = (n) => `Could you tell me where my order is? It is the ${n}th time that I ask.`;
const answer = (n) => `Your order is on its way, and it will be with you in ${n} days.`;
export const [QUESTION, ANSWER] = [ask(7), answer(7)];

const time = (n) => new Date(Date.UTC(2026, 2, 1, 9, n)).toISOString();
const uuid = (n) => `3f2b8c1e-0000-4abc-8def-a${String(n).padStart(11, '0')}`;
const topic = (n) => ['delivery', 'refund', 'account'][n % 3];
const rows = (make) => Array.from({ length: 60 }, (_, n) => make(n));
export const lines = (make) => rows((n) => JSON.stringify(make(n))).join('\n');

const chat = (n) => [
  { role: 'system', content: 'You help the customers of a shop.' },
  { role: 'user', content: ask(n) },
];
const completion = (n) => ({
  id: `chatcmpl-${n}`,
  object: 'chat.completion',
  created: 1772355600 + n * 60,
  model: 'gpt-4o-2024-08-06',
  choices: [{ index: 0, message: { role: 'assistant', content: answer(n) }, finish_reason: 'stop' }],
  usage: { prompt_tokens: 40, completion_tokens: 20 + n, total_tokens: 60 + n },
});
const constructed = (kind, content) => ({ lc: 1, type: 'constructor', id: ['langchain', kind], kwargs: { content } });

export const SHAPES = {
  'langfuse.jsonl': lines((n) => ({
    id: uuid(n),
    timestamp: time(n),
    name: 'support-chat',
    projectId: 'p1',
    userId: `u${n % 9}`,
    sessionId: `s${n >> 2}`,
    release: 'v12',
    tags: ['prod'],
    input: JSON.stringify({ messages: chat(n) }),
    output: JSON.stringify({ role: 'assistant', content: answer(n) }),
    metadata: { intent: topic(n), userEmail: `u${n % 3}@mail.example` },
    latency: 1.2 + n / 100,
    totalCost: 0.002,
  })),
  'langsmith.jsonl': lines((n) => ({
    id: uuid(n),
    name: 'ChatOpenAI',
    run_type: 'llm',
    start_time: time(n).slice(0, -1),
    end_time: time(n + 1).slice(0, -1),
    inputs: { messages: [[constructed('SystemMessage', 'Be kind.'), constructed('HumanMessage', ask(n))]] },
    outputs: { generations: [[{ text: answer(n), message: constructed('AIMessage', answer(n)) }]] },
    error: null,
    session_id: uuid(999),
    trace_id: uuid(n + 100),
    extra: { metadata: { ls_model_name: 'gpt-4o', thread_id: `t${n >> 1}` } },
    total_tokens: 100 + n,
  })),
  'helicone.json': JSON.stringify(
    rows((n) => ({
      response_id: uuid(n + 100),
      response_created_at: time(n + 1),
      response_body: completion(n),
      response_status: 200,
      request_id: uuid(n),
      request_created_at: time(n),
      request_body: { model: 'gpt-4o', messages: chat(n), temperature: 0.2 },
      request_path: '/v1/chat/completions',
      request_properties: { 'Helicone-Session-Id': `s${n >> 2}`, Feature: topic(n) },
      delay_ms: 800 + n,
    })),
  ),
  'openai.jsonl': lines((n) => ({
    request: {
      model: 'gpt-4o',
      messages: chat(n),
      tools: [{ type: 'function', function: { name: 'f', parameters: {} } }],
    },
    response: completion(n),
  })),
  'responses.jsonl': lines((n) => ({
    req: { model: 'gpt-5', instructions: 'Be kind.', input: ask(n) },
    res: {
      id: `resp_${n}`,
      object: 'response',
      created_at: 1772355600 + n,
      output: [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text: answer(n) }] }],
    },
  })),
  'anthropic.jsonl': lines((n) => ({
    ts: Date.parse(time(n)),
    duration_ms: 900 + n,
    request: { model: 'claude', max_tokens: 500, system: 'Be kind.', messages: chat(n).slice(1) },
    response: { id: `msg_${n}`, type: 'message', role: 'assistant', content: [{ type: 'text', text: answer(n) }] },
  })),
  'rag.jsonl': lines((n) => ({
    '@timestamp': time(n),
    chat: { id: `c${n >> 2}`, turn: (n % 4) + 1 },
    payload: {
      userMessage: ask(n),
      botReply: answer(n),
      retrievedDocs: [{ id: 'kb-1', content: 'Orders take a week.' }],
    },
    toolsUsed: [{ tool: 'get_order', args: { n }, output: n % 10 ? { state: 'sent' } : 'Error: no such order' }],
    'route.category': topic(n),
    escalated: n % 12 === 0,
  })),
  'russian.csv': [
    'Номер обращения;Дата;Время;Клиент;Тема;Вопрос клиента;Ответ бота;Оценка;Время ответа, с;Версия промпта',
    ...rows(
      (n) =>
        `${n + 1};01.03.2026;09:${String(n).padStart(2, '0')};Клиент ${n % 3};${topic(n)};${ask(n)};${answer(n)};${(n % 5) + 1};1,${n};п4`,
    ),
  ].join('\r\n'),
};
