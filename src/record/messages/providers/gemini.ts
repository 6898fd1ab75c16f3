import { isObject } from '../../../domain/json.ts';
import {
  attachmentPart,
  callPart,
  firstOf,
  hasAny,
  type Item,
  itemOf,
  type Part,
  type Provider,
  resultPart,
  textPart,
} from '../step.ts';
import { failedCall } from '../unreadable.ts';

const INTERPRETER = 'code_execution';

/** REST and JavaScript write camel case. Python writes snake case, and null for every key that is not set. */
export function camelCased(value: unknown): Item {
  const entries = Object.entries(itemOf(value)).filter(([, item]) => item !== null);
  return Object.fromEntries(
    entries.map(([key, item]) => [key.replace(/_([a-z])/g, (_all, letter: string) => letter.toUpperCase()), item]),
  );
}

/** A response must be an object, so a plain result is wrapped in `output` or `result`, and a failure in `error`. */
function functionResult({ id, name, response }: Item): Part[] {
  const [only, ...others] = Object.entries(itemOf(response));
  const isWrapped = only && others.length === 0 && /^(output|result|error)$/.test(only[0]);
  const is_error = isWrapped && only[0] === 'error' && Boolean(only[1]);
  return resultPart(id, isWrapped ? only[1] : response, { name, is_error });
}

export const gemini: Provider = {
  part(written, type) {
    if (type !== '' && !(type in written)) return undefined;
    const part = camelCased(written);
    if (isObject(part.functionCall)) return callPart(part.functionCall.id, part.functionCall);
    if (isObject(part.functionResponse)) return functionResult(part.functionResponse);
    if (isObject(part.executableCode))
      return callPart(undefined, { name: INTERPRETER, arguments: { code: part.executableCode.code } });
    if (isObject(part.codeExecutionResult)) {
      const { output, outcome } = part.codeExecutionResult;
      return resultPart(undefined, output, { name: INTERPRETER, is_error: /FAILED|DEADLINE/.test(String(outcome)) });
    }
    const hosted = camelCased(part.toolCall ?? part.toolResponse);
    if (hosted.toolType) {
      const named = { ...hosted, name: hosted.toolName ?? String(hosted.toolType).toLowerCase() };
      return part.toolCall ? callPart(hosted.id, named) : functionResult(named);
    }
    const media = part.inlineData ?? part.fileData;
    if (isObject(media)) return part.thought === true ? [] : attachmentPart(camelCased(media).mimeType);
    return textPart(part.text) ?? (Object.keys(part).join() === 'thoughtSignature' ? [] : undefined);
  },

  request(written) {
    // Google's Agent Development Kit is given only what is new.
    if (isObject(written.new_message)) return { messages: written.new_message };
    if (!('contents' in written)) return undefined;
    const { contents, config, systemInstruction = camelCased(config).systemInstruction, model } = camelCased(written);
    const list = [contents].flat();
    // The role may be left out for the user, and so may the message around the parts.
    if (list.some((content) => 'parts' in itemOf(content)))
      return {
        system: systemInstruction,
        messages: list.map((item) => ({ ...itemOf(item), role: itemOf(item).role ?? 'user' })),
      };
    return model || config ? { system: systemInstruction, messages: [{ role: 'user', content: list }] } : undefined;
  },

  response(written) {
    if (!hasAny(written, 'candidates', 'promptFeedback', 'prompt_feedback', 'content', 'errorCode', 'error_code'))
      return undefined;
    const body = camelCased(written);
    const blocked = camelCased(body.promptFeedback).blockReason;
    if (blocked) failedCall(blocked);
    // Google's Agent Development Kit hands over the candidate alone.
    const { content, finishReason } = body.candidates ? camelCased(firstOf(body.candidates)) : body;
    const { role, parts } = itemOf(content);
    const isCandidate = body.candidates && (Array.isArray(parts) || /^[A-Z_]+$/.test(String(finishReason)));
    const stop = finishReason ?? body.errorCode;
    const isFailedEvent = body.errorCode && (body.invocationId || (body.author && body.actions) || body.usageMetadata);
    if (role !== 'model' && !isCandidate && !isFailedEvent) return undefined;
    const history = Array.isArray(body.automaticFunctionCallingHistory) ? body.automaticFunctionCallingHistory : [];
    return { messages: [...history, { role: 'model', parts: parts ?? [] }], stop };
  },
};
