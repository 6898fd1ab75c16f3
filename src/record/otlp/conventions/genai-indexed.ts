import { type Attributes, listUnder } from '../values.ts';
import { genAiUsage } from './genai.ts';
import { type Convention, flatContent } from './reading.ts';

function chatOf(message: Attributes, role: string): object {
  return {
    role: message.role ?? role,
    // OpenLLMetry writes the missing text of a call as JSON.
    content: message.content === 'null' && message.role === 'assistant' ? '' : flatContent(message.content),
    tool_call_id: message.tool_call_id,
    tool_calls: listUnder(message, 'tool_calls'),
    function_call: message['function_call.name'] && {
      name: message['function_call.name'],
      arguments: message['function_call.arguments'],
    },
  };
}

/** `gen_ai.prompt.0.content` and the like, as OpenLLMetry long wrote them. */
export const genAiIndexed: Convention = (attributes) => {
  if ('gen_ai.input.messages' in attributes) return undefined;
  const type = attributes['llm.request.type'];
  const hasMessages = 'gen_ai.prompt.0.content' in attributes || 'gen_ai.prompt.0.role' in attributes;
  if (type === undefined ? !hasMessages : type !== 'chat' && type !== 'completion') return undefined;
  const choices = listUnder(attributes, 'gen_ai.completion').filter((choice) =>
    Object.keys(choice).some((key) => key !== 'finish_reason'),
  );
  return {
    role: 'model',
    input: listUnder(attributes, 'gen_ai.prompt').map((message) => chatOf(message, 'user')),
    output: choices.slice(0, 1).map((message) => chatOf(message, 'assistant')),
    ...genAiUsage(attributes),
  };
};
