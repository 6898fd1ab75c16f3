import { isObject, parseIfJson } from '../../../domain/json.ts';
import type { Step } from '../../messages/step.ts';
import { type Attributes, listUnder } from '../values.ts';
import { type Convention, flatSteps, type SpanContent, shown } from './reading.ts';

/** Where a chain that takes an object keeps the user's words. */
const QUESTION_KEYS = ['task', 'input', 'question', 'query'];

function partsIn(message: Attributes): object[] {
  return listUnder(message, 'message.contents')
    .map((part) => ({ type: part['message_content.type'] ?? 'text', text: part['message_content.text'] ?? '' }))
    .filter(({ type }) => type !== 'tool_use');
}

function stepsUnder(attributes: Attributes, prefix: string): Step[] {
  return listUnder(attributes, prefix)
    .map((message) => ({
      role: message['message.role'] ?? 'assistant',
      name: message['message.name'],
      content: message['message.content'] ?? partsIn(message),
      tool_call_id: message['message.tool_call_id'],
      tool_calls: listUnder(message, 'message.tool_calls').map((call) => ({
        id: call['tool_call.id'],
        name: call['tool_call.function.name'],
        arguments: call['tool_call.function.arguments'],
      })),
    }))
    .flatMap(flatSteps);
}

function questionIn(input: unknown): SpanContent {
  const value = parseIfJson(input);
  const question = isObject(value) ? QUESTION_KEYS.map((key) => value[key]).find(Boolean) : value;
  return typeof question === 'string' ? { question } : {};
}

export const openInference: Convention = (attributes) => {
  const kind = attributes['openinference.span.kind'];
  if (typeof kind !== 'string') return undefined;
  const [input, output] = [shown(attributes['input.value']), shown(attributes['output.value'])];
  switch (kind.toUpperCase()) {
    case 'LLM':
      return {
        role: 'model',
        model: attributes['llm.model_name'],
        inputTokens: attributes['llm.token_count.prompt'],
        outputTokens: attributes['llm.token_count.completion'],
        content: () => ({
          input: stepsUnder(attributes, 'llm.input_messages'),
          output: stepsUnder(attributes, 'llm.output_messages'),
        }),
      };
    case 'TOOL': {
      const id = attributes['tool.id'] ?? attributes['tool_call.id'];
      const tool = { id, name: attributes['tool.name'], arguments: input, result: output };
      return { role: 'tool', content: () => ({ tool }) };
    }
    case 'RETRIEVER': {
      const documents = listUnder(attributes, 'retrieval.documents');
      const context = documents.map((item) => ({ id: item['document.id'], text: item['document.content'] ?? '' }));
      return { content: () => ({ context }) };
    }
    case 'GUARDRAIL':
    case 'EVALUATOR':
      return { role: 'ignored' };
    case 'CHAIN':
      return { content: () => questionIn(input) };
    case 'AGENT':
      return { role: 'agent', content: () => ({ ...questionIn(input), answer: output }) };
    default:
      return {};
  }
};
