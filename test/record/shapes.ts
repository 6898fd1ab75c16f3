/**
 * One synthetic conversation in each provider's shape. It has an earlier turn, a thought, two parallel calls whose
 * results come in the other order, and one failure. Each writer gives the whole request and the whole last response.
 */
const json = JSON.stringify;
const text = (value) => ({ type: 'text', text: value });
const role = (name) => (content, more) => ({ role: name, content, ...more });
const [system, user, agent, tool] = ['system', 'user', 'assistant', 'tool'].map(role);
const parts = (name, ...list) => ({ role: name, parts: list });

export function expected(c) {
  return {
    system: c.system,
    earlier_turns: [{ input: c.hello, tool_calls: [], output: c.greeting }],
    input: c.question,
    tool_calls: [
      { name: 'fee', arguments: c.args, said: c.aside, result: c.result },
      { name: 'pay', arguments: {}, result: c.failure, error: true },
    ],
    output: c.reply,
    turn: 2,
  };
}

const opening = (c) => [user(c.hello), agent(c.greeting), user(c.question)];
const chatCall = (id, name, args) => ({ id, type: 'function', function: { name, arguments: json(args) } });

function chat(c, reply) {
  const messages = [
    system(c.system),
    ...opening(c),
    agent(c.aside, { tool_calls: [chatCall('a', 'fee', c.args), chatCall('b', 'pay', {})] }),
    tool(c.failure, { tool_call_id: 'b', is_error: true }),
    tool(json(c.result), { tool_call_id: 'a' }),
  ];
  const response = { object: 'chat.completion', choices: [{ message: reply, finish_reason: 'stop' }] };
  return { request: { model: 'm', messages }, response, messages: [...messages, reply] };
}

function responses(c) {
  const input = [
    ...opening(c),
    { type: 'message', ...agent([{ type: 'output_text', text: c.aside }]) },
    { type: 'function_call', call_id: 'a', name: 'fee', arguments: json(c.args) },
    { type: 'function_call', call_id: 'b', name: 'pay', arguments: '{}' },
    { type: 'function_call_output', call_id: 'b', output: c.failure, status: 'failed' },
    { type: 'function_call_output', call_id: 'a', output: json(c.result) },
  ];
  const output = [
    { type: 'reasoning', id: 'rs', summary: [{ type: 'summary_text', text: c.thought }] },
    { type: 'message', ...agent([{ type: 'output_text', text: c.reply, annotations: [] }]) },
  ];
  return {
    request: { model: 'm', instructions: c.system, input },
    response: { object: 'response', status: 'completed', error: null, output },
    messages: [system(c.system), ...input, ...output],
  };
}

function anthropic(c) {
  const use = (id, name, input) => ({ type: 'tool_use', id, name, input });
  const messages = [
    ...opening(c),
    agent([text(c.aside), use('a', 'fee', c.args), use('b', 'pay', {})]),
    user([
      { type: 'tool_result', tool_use_id: 'b', content: c.failure, is_error: true },
      { type: 'tool_result', tool_use_id: 'a', content: [text(json(c.result))] },
    ]),
  ];
  const reply = agent([{ type: 'thinking', thinking: c.thought, signature: 's' }, text(c.reply)]);
  return {
    request: { model: 'm', system: [text(c.system)], messages },
    response: { type: 'message', ...reply, stop_reason: 'end_turn' },
    messages: [system(c.system), ...messages, reply],
  };
}

function bedrock(c) {
  const use = (toolUseId, name, input) => ({ toolUse: { toolUseId, name, input } });
  const messages = [
    ...opening(c).map((message) => ({ ...message, content: [{ text: message.content }] })),
    agent([{ text: c.aside }, use('a', 'fee', c.args), use('b', 'pay', {})]),
    user([
      { toolResult: { toolUseId: 'b', status: 'error', content: [{ text: c.failure }] } },
      { toolResult: { toolUseId: 'a', content: [{ json: c.result }] } },
    ]),
  ];
  const message = agent([{ reasoningContent: { reasoningText: { text: c.thought } } }, { text: c.reply }]);
  return {
    request: { system: [{ text: c.system }, { cachePoint: { type: 'default' } }], messages },
    response: { output: { message }, stopReason: 'end_turn', usage: { inputTokens: 1 } },
    messages: [system([{ text: c.system }]), ...messages, message],
  };
}

function gemini(c, isPython) {
  const key = (name) => (isPython ? name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`) : name);
  const unset = isPython ? { text: null, thought: null, function_call: null, inline_data: null } : {};
  const part = (name, value) => ({ ...unset, [key(name)]: value });
  const contents = [
    parts('user', part('text', c.hello)),
    parts('model', part('text', c.greeting)),
    parts('user', part('text', c.question)),
    parts(
      'model',
      part('text', c.aside),
      part('functionCall', { name: 'fee', args: c.args }),
      part('functionCall', { name: 'pay', args: {} }),
    ),
    parts(
      'user',
      part('functionResponse', { name: 'pay', response: { error: c.failure } }),
      part('functionResponse', { name: 'fee', response: { output: c.result } }),
    ),
  ];
  const content = parts('model', { ...part('text', c.thought), thought: true }, part('text', c.reply));
  const instruction = { [key('systemInstruction')]: isPython ? c.system : { parts: [{ text: c.system }] } };
  return {
    request: { contents, ...(isPython ? { config: instruction } : instruction) },
    response: { candidates: [{ content, [key('finishReason')]: 'STOP' }] },
    messages: [system(c.system), ...contents, content],
  };
}

const CLASSES = { system: 'SystemMessage', human: 'HumanMessage', ai: 'AIMessage', tool: 'ToolMessage' };
const STORED = {
  dump: (type, fields) => ({ type, additional_kwargs: {}, ...fields }),
  data: (type, data) => ({ type, data }),
  constructed: (type, kwargs) => ({ lc: 1, type: 'constructor', id: ['langchain_core', CLASSES[type]], kwargs }),
};

function langChain(c, form, isGraph) {
  const of = (type, content, more) => STORED[form](type, { content, ...more });
  const calls = [
    { id: 'a', name: 'fee', args: c.args, type: 'tool_call' },
    { id: 'b', name: 'pay', args: {}, type: 'tool_call' },
  ];
  const messages = [
    of('system', c.system),
    of('human', c.hello),
    of('ai', c.greeting),
    of('human', c.question),
    of('ai', [text(c.aside), { type: 'tool_use', id: 'a', name: 'fee', input: {} }], { tool_calls: calls }),
    of('tool', c.failure, { tool_call_id: 'b', status: 'error' }),
    of('tool', json(c.result), { tool_call_id: 'a', status: 'success' }),
  ];
  const message = of('ai', [{ type: 'reasoning', reasoning: c.thought }, text(c.reply)]);
  const all = [...messages, message];
  return isGraph
    ? { request: { messages: [['user', c.question]] }, response: { messages: all, next: 'end' }, messages: all }
    : { request: { messages: [messages] }, response: { generations: [[{ text: c.reply, message }]] }, messages: all };
}

const vercelCall = (toolCallId, toolName, more, type = 'tool-call') => ({ type, toolCallId, toolName, ...more });

function vercel(c) {
  const asked = [text(c.aside), vercelCall('a', 'fee', { input: c.args }), vercelCall('b', 'pay', { input: {} })];
  const answer = [{ type: 'reasoning', text: c.thought }, text(c.reply)];
  const outcomes = [
    vercelCall('b', 'pay', { input: {}, error: c.failure }, 'tool-error'),
    vercelCall('a', 'fee', { input: c.args, output: c.result }, 'tool-result'),
  ];
  const steps = [
    { content: [...asked, ...outcomes], finishReason: 'tool-calls' },
    { content: answer, finishReason: 'stop' },
  ];
  const results = tool([
    vercelCall('b', 'pay', { output: { type: 'error-text', value: c.failure } }, 'tool-result'),
    vercelCall('a', 'fee', { output: { type: 'json', value: c.result } }, 'tool-result'),
  ]);
  return {
    request: { system: c.system, messages: opening(c) },
    response: { steps },
    messages: [system(c.system), ...opening(c), agent(asked), results, agent(answer)],
  };
}

function vercelUi(c) {
  const asked = [system(c.system), ...opening(c)].map((message) => parts(message.role, text(message.content)));
  const reply = parts(
    'assistant',
    { type: 'step-start' },
    text(c.aside),
    { type: 'tool-fee', toolCallId: 'a', state: 'output-available', input: c.args, output: c.result },
    { type: 'dynamic-tool', toolName: 'pay', toolCallId: 'b', state: 'output-error', input: {}, errorText: c.failure },
    { type: 'step-start' },
    { type: 'reasoning', text: c.thought, state: 'done' },
    text(c.reply),
  );
  return { request: { messages: asked }, response: reply, messages: [...asked, reply] };
}

function genAi(c) {
  const said = (content) => ({ type: 'text', content });
  const call = (id, name, args) => ({ type: 'tool_call', id, name, arguments: args });
  const asked = [
    ...[system(c.system), ...opening(c)].map((message) => parts(message.role, said(message.content))),
    parts('assistant', said(c.aside), call('a', 'fee', c.args), call('b', 'pay', {})),
    parts('tool', { type: 'tool_call_response', id: 'b', response: c.failure, is_error: true }),
    parts('tool', { type: 'tool_call_response', id: 'a', response: c.result }),
  ];
  const reply = parts('assistant', { type: 'reasoning', content: c.thought }, said(c.reply));
  return { request: asked, response: [{ ...reply, finish_reason: 'stop' }], messages: [...asked, reply] };
}

export const SHAPES = {
  'Chat with reasoning_content': (c) => chat(c, agent(c.reply, { reasoning_content: c.thought })),
  'Chat with think tags': (c) => chat(c, agent(`<think>${c.thought}</think>\n\n${c.reply}`)),
  'Chat with a closing tag': (c) => chat(c, agent(`${c.thought}\n</think>\n${c.reply}`)),
  Responses: responses,
  Anthropic: anthropic,
  'Bedrock Converse': bedrock,
  Gemini: (c) => gemini(c, false),
  'Gemini from Python': (c) => gemini(c, true),
  ...Object.fromEntries(
    Object.keys(STORED).flatMap((form) => [
      [`LangChain, ${form}`, (c) => langChain(c, form, false)],
      [`LangGraph, ${form}`, (c) => langChain(c, form, true)],
    ]),
  ),
  'AI SDK': vercel,
  'AI SDK UI': vercelUi,
  'OpenTelemetry GenAI': genAi,
};
