import { isObject } from '../../domain/json.ts';
import { cannotGrade } from '../invalid.ts';

/** The spelling of a type or a key. Anything else may be a customer's text, which no error repeats. */
const NAME = /^(?=.{1,48}$)[$_]{0,2}[a-z][a-zA-Z]*\d?(?:[_.-][a-zA-Z]+\d?)*$/;
const REASON = /^(?=.{1,48}$)(?:[a-z]+(?:[_-][a-z]+)*|[A-Z]+(?:_[A-Z]+)*|[A-Z][a-zA-Z]+Exception)$/;
const KEYS_SHOWN = 6;

export function isName(key: string): boolean {
  return NAME.test(key) && !key.includes('.');
}

/** A shape by its type, or else by its keys. */
function shapeOf(value: unknown): string {
  if (!isObject(value)) return 'with no type';
  const type = value.object ?? value.type ?? value.kind;
  if (typeof type === 'string' && NAME.test(type)) return `of type "${type}"`;
  const keys = Object.keys(value).filter((key) => value[key] !== null && isName(key));
  return keys.length > 0 ? `with the keys ${keys.slice(0, KEYS_SHOWN).join(', ')}` : 'with no type';
}

export function unknownPart(part: unknown): never {
  return cannotGrade(
    `the messages hold a part ${shapeOf(part)}, which cannot be read; leave it out, or send the reply as output and the calls as tool_calls`,
  );
}

export function unreadCalls(key: string): never {
  return cannotGrade(
    `a message holds calls under ${isName(key) ? `"${key}"` : 'a key'}, which cannot be read; send them as tool_calls`,
  );
}

export function unknownRequest(value: unknown): never {
  return cannotGrade(
    `the input is a request to a model ${shapeOf(value)}, which cannot be read; point fields.input at the question or the messages in it`,
  );
}

export function unknownResponse(value: unknown): never {
  // A path into a list of chunks would grade one fragment of the reply.
  const isList = Array.isArray(value);
  const isChunk = /chunk|delta/i.test(shapeOf(value));
  const remedy = isList || isChunk ? 'log the finished response' : 'point fields.output at the reply in it';
  const what = isList ? "a list of a model's chunks or events, the first" : "a model's response";
  return cannotGrade(`the output is ${what} ${shapeOf(isList ? value[0] : value)}, which cannot be read; ${remedy}`);
}

/** `reason` is the provider's word for what went wrong. */
export function failedCall(reason?: unknown): never {
  const named = typeof reason === 'string' && REASON.test(reason) ? ` (${reason})` : '';
  return cannotGrade(
    `the record holds the model provider's error${named} in place of a reply, so there is nothing to grade`,
  );
}
