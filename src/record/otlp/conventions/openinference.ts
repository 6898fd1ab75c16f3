import { parseIfJson } from '../../../domain/json.ts';
import { refuse } from '../../invalid.ts';
import { DAMAGE } from '../damage.ts';
import { type Attributes, listUnder, under } from '../values.ts';
import { type Convention, flatContent } from './reading.ts';

/** What the instrumentations write in place of text that they were told to hide. */
const HIDDEN = '__REDACTED__';

const shown = (value: unknown): unknown => (value === HIDDEN ? undefined : value);

function chatOf(item: Attributes): Attributes {
  if (Object.values(item).includes(HIDDEN)) refuse('bad_field', DAMAGE.noContent);
  const message = under(item, 'message.');
  const parts = listUnder(message, 'contents').map((part) => ({
    type: part['message_content.type'] ?? 'text',
    text: part['message_content.text'] ?? '',
  }));
  return {
    role: message.role ?? 'assistant',
    name: message.name,
    content:
      message.content === undefined ? parts.filter(({ type }) => type !== 'tool_use') : flatContent(message.content),
    tool_call_id: message.tool_call_id,
    tool_calls: listUnder(message, 'tool_calls').map((call) => ({
      id: call['tool_call.id'],
      name: call['tool_call.function.name'],
      arguments: call['tool_call.function.arguments'],
    })),
  };
}

export const openInference: Convention = (attributes) => {
  const kind = attributes['openinference.span.kind'];
  if (typeof kind !== 'string') return undefined;
  const [input, output] = [shown(attributes['input.value']), shown(attributes['output.value'])];
  switch (kind.toUpperCase()) {
    case 'LLM':
      return {
        role: 'model',
        input: listUnder(attributes, 'llm.input_messages').map(chatOf),
        output: listUnder(attributes, 'llm.output_messages').map(chatOf),
        model: attributes['llm.model_name'],
        inputTokens: attributes['llm.token_count.prompt'],
        outputTokens: attributes['llm.token_count.completion'],
      };
    case 'TOOL': {
      const id = attributes['tool.id'] ?? attributes['tool_call.id'];
      return { role: 'tool', tool: { id, name: attributes['tool.name'], arguments: input, result: output } };
    }
    case 'RETRIEVER': {
      const documents = listUnder(attributes, 'retrieval.documents');
      return { context: documents.map((item) => ({ id: item['document.id'], text: item['document.content'] ?? '' })) };
    }
    case 'GUARDRAIL':
    case 'EVALUATOR':
      return { role: 'ignored' };
    case 'CHAIN':
    case 'AGENT':
      return typeof input === 'string' && parseIfJson(input) === input ? { question: input } : {};
    default:
      return {};
  }
};
