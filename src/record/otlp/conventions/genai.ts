import { refuse } from '../../invalid.ts';
import { stepsOf } from '../../messages/read.ts';
import { requestSteps } from '../../messages/request.ts';
import { responseSteps } from '../../messages/response.ts';
import { itemOf } from '../../messages/step.ts';
import { failedCall } from '../../messages/unreadable.ts';
import { heldValue } from '../../structure.ts';
import { DAMAGE } from '../damage.ts';
import { type Attributes, objectsIn } from '../values.ts';
import { bedrockResult, genAiMessages, isFromStrands, MESSAGE_EVENT } from './genai-messages.ts';
import { type Convention, type SpanContent, type SpanEvent, type SpanReading, shown } from './reading.ts';

const ROLES = new Map<unknown, SpanReading['role']>([
  ...['chat', 'text_completion', 'generate_content'].map((operation) => [operation, 'model'] as const),
  ...['invoke_agent', 'invoke_workflow'].map((operation) => [operation, 'agent'] as const),
]);

/** ADK's first schema, which is all that its version 1 has. It writes `{}` for what it does not capture. */
const ADK = 'gcp.vertex.agent.';

export function genAiUsage(attributes: Attributes): SpanReading {
  return {
    model: attributes['gen_ai.response.model'] ?? attributes['gen_ai.request.model'],
    inputTokens: attributes['gen_ai.usage.input_tokens'] ?? attributes['gen_ai.usage.prompt_tokens'],
    outputTokens: attributes['gen_ai.usage.output_tokens'] ?? attributes['gen_ai.usage.completion_tokens'],
  };
}

function toolOf(attributes: Attributes, events: SpanEvent[]): SpanContent {
  const inEvent = (name: string, key: string): unknown => events.find((event) => event.name === name)?.attributes[key];
  const [id, given, returned] = ['id', 'arguments', 'result'].map((key) => attributes[`gen_ai.tool.call.${key}`]);
  const input = given ?? attributes[`${ADK}tool_call_args`] ?? attributes.tool_arguments;
  const output = returned ?? attributes[`${ADK}tool_response`] ?? attributes.tool_response;
  const tool = {
    id,
    name: attributes['gen_ai.tool.name'],
    arguments: shown(input ?? inEvent('gen_ai.tool.message', 'content')),
    result: shown(output ?? inEvent('gen_ai.choice', 'message')),
  };
  if (!isFromStrands(attributes) || tool.result === undefined) return { tool };
  const [step] = stepsOf({ role: 'user', parts: [bedrockResult(id, heldValue(tool.result))] });
  return { tool: { ...tool, result: step?.kind === 'result' ? step.result : tool.result } };
}

function adkCall(attributes: Attributes): SpanContent {
  const read = (key: string, steps: typeof requestSteps): SpanContent['input'] => {
    const body = attributes[ADK + key] ?? '{}';
    if (body === '{}') return undefined;
    const value = heldValue(body);
    // A response that was blocked has nothing else by which to know it.
    const { error_code, content } = itemOf(value);
    if (error_code && !content) failedCall(error_code);
    return steps(value) ?? refuse('bad_field', typeof value === 'string' ? DAMAGE.cut : DAMAGE.unread(ADK + key));
  };
  return { input: read('llm_request', requestSteps), output: read('llm_response', responseSteps) };
}

/** Pydantic AI says which tools stand for the answer, among much else that is not worth parsing. */
function answerToolsOf({ model_request_parameters: written }: Attributes): string[] | undefined {
  if (typeof written !== 'string' || !/"output_tools": ?\[\{/.test(written)) return undefined;
  return objectsIn(itemOf(heldValue(written)).output_tools).map(({ name }) => String(name));
}

/** Early emitters name no operation. An embedding has a model too, but no output. */
function isUnnamedCall(attributes: Attributes, events: SpanEvent[]): boolean {
  return (
    'gen_ai.input.messages' in attributes ||
    'gen_ai.output.messages' in attributes ||
    'gen_ai.completion' in attributes ||
    attributes['langfuse.observation.type'] === 'generation' ||
    events.some(({ name }) => MESSAGE_EVENT.test(name)) ||
    ('gen_ai.request.model' in attributes && Number(genAiUsage(attributes).outputTokens) > 0)
  );
}

/** OpenTelemetry's GenAI conventions, with what ADK, Strands and Pydantic AI add to them. */
export const genAi: Convention = (attributes, events) => {
  const operation = attributes['gen_ai.operation.name'];
  if (operation === 'retrieval') return { content: () => ({ context: attributes['gen_ai.retrieval.documents'] }) };
  if (operation === 'execute_tool' || (operation === undefined && 'gen_ai.tool.name' in attributes)) {
    // After parallel calls ADK adds a span that only gathers their results.
    if (attributes['gen_ai.tool.name'] === '(merged tools)') return {};
    return { role: 'tool', content: () => toolOf(attributes, events) };
  }
  if (attributes['gen_ai.system'] === 'gcp.vertex.agent' && `${ADK}llm_request` in attributes)
    return { role: 'model', ...genAiUsage(attributes), content: () => adkCall(attributes) };
  const unnamed = 'final_result' in attributes ? 'agent' : isUnnamedCall(attributes, events) ? 'model' : undefined;
  const role = operation === undefined ? unnamed : ROLES.get(operation);
  const content = (): SpanContent => ({
    ...genAiMessages(attributes),
    answer: attributes.final_result,
    answerTools: answerToolsOf(attributes),
  });
  return role && { role, ...genAiUsage(attributes), content };
};
