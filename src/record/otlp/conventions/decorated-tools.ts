import { isObject, parseString } from '../../../domain/json.ts';
import { speakerOf, stepsOf } from '../../messages/read.ts';
import { itemOf } from '../../messages/step.ts';
import { heldValue } from '../../structure.ts';
import { type Convention, type SpanContent, shown } from './reading.ts';

/** A decorator records a function's `args` and `kwargs`, and OpenLLMetry all that LangChain's callback was given. */
function argumentsIn(written: unknown): unknown {
  const { args, kwargs, input_str, inputs, ...others } = itemOf(heldValue(written));
  if (input_str !== undefined && kwargs) return inputs ?? input_str;
  if (!Array.isArray(args) || !isObject(kwargs) || Object.keys(others).length > 0) return written;
  if (args.length === 0) return kwargs;
  return args.length === 1 && Object.keys(kwargs).length === 0 ? args[0] : written;
}

/** LangChain wraps what a tool returned in a message, which also says whether it failed. */
function outcomeIn(written: unknown): Pick<SpanContent['tool'] & {}, 'id' | 'result' | 'error'> {
  // A decorator writes even a text as JSON.
  const text = typeof written === 'string' ? parseString(written) : undefined;
  if (text !== undefined) return { result: text };
  const fields = itemOf(heldValue(written));
  const result = 'output' in fields && 'kwargs' in fields ? fields.output : written;
  const message = result === written ? fields : itemOf(result);
  const isMessage = speakerOf(message) === 'tool' && (message.tool_call_id ?? itemOf(message.kwargs).tool_call_id);
  const [step] = isMessage ? stepsOf(message, 0) : [];
  return step?.kind === 'result' ? { id: step.id, result: step.result, error: step.error } : { result };
}

/** The tools that OpenLLMetry and Langfuse trace, by a decorator or through LangChain. */
export const decoratedTool: Convention = (attributes, _events, spanName) => {
  if (attributes['traceloop.span.kind'] !== 'tool' && attributes['langfuse.observation.type'] !== 'tool')
    return undefined;
  const written = (side: 'input' | 'output', standard: string): unknown =>
    shown(attributes[`traceloop.entity.${side}`] ?? attributes[`langfuse.observation.${side}`] ?? attributes[standard]);
  const content = (): SpanContent => ({
    tool: {
      id: attributes['gen_ai.tool.call.id'],
      name: attributes['gen_ai.tool.name'] ?? attributes['traceloop.entity.name'] ?? spanName,
      arguments: argumentsIn(written('input', 'gen_ai.tool.call.arguments')),
      ...outcomeIn(written('output', 'gen_ai.tool.call.result')),
    },
  });
  return { role: 'tool', content };
};
