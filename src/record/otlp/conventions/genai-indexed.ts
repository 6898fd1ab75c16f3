import type { Step } from '../../messages/step.ts';
import { type Attributes, listUnder } from '../values.ts';
import { genAiUsage } from './genai.ts';
import { type Convention, flatSteps, isThought } from './reading.ts';

function stepsIn(messages: Attributes[], role: string): Step[] {
  return messages
    .map((message) => ({
      role: message.role ?? role,
      // OpenLLMetry writes the missing text of a call as JSON.
      content: message.content === 'null' && message.role === 'assistant' ? '' : (message.content ?? ''),
      tool_call_id: message.tool_call_id,
      tool_calls: listUnder(message, 'tool_calls'),
      function_call: message['function_call.name'] && {
        name: message['function_call.name'],
        arguments: message['function_call.arguments'],
      },
    }))
    .flatMap(flatSteps);
}

/** A thought is listed as if it were a choice, and so are the further calls of one answer. */
function firstChoice(attributes: Attributes): Step[] {
  const listed = listUnder(attributes, 'gen_ai.completion').filter((choice) =>
    Object.keys(choice).some((key) => key !== 'finish_reason'),
  );
  const [first, ...others] = listed.filter((choice) => !isThought(choice));
  // OpenLLMetry writes this word where the provider's filter left no text.
  if (!first || (first.finish_reason === 'content_filter' && first.content === 'FILTERED'))
    return listed.length > 0 ? [{ kind: 'assistant', text: '' }] : [];
  return stepsIn([first, ...others.filter(({ role }) => role === 'tool')], 'assistant');
}

/** `gen_ai.prompt.0.content` and the like, as OpenLLMetry long wrote them. */
export const genAiIndexed: Convention = (attributes) => {
  if ('gen_ai.input.messages' in attributes) return undefined;
  const type = attributes['llm.request.type'];
  const hasMessages = 'gen_ai.prompt.0.content' in attributes || 'gen_ai.prompt.0.role' in attributes;
  if (type === undefined && !hasMessages) return undefined;
  if (type !== undefined && type !== 'chat' && type !== 'completion') return undefined;
  return {
    role: 'model',
    ...genAiUsage(attributes),
    content: () => ({
      input: stepsIn(listUnder(attributes, 'gen_ai.prompt'), 'user'),
      output: firstChoice(attributes),
    }),
  };
};
