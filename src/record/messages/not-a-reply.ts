import { isObject } from '../../domain/json.ts';
import { cannotGrade } from '../invalid.ts';
import { heldValue } from '../structure.ts';
import { holdsMessages, speakerOf } from './read.ts';
import { firstOf, hasAny, type Item, itemOf } from './step.ts';
import { failedCall, unknownRequest, unknownResponse } from './unreadable.ts';

/** What stands beside `error` in a provider's body. With any other key filled, it is an agent's own answer. */
const BESIDE_ERROR =
  /^(error|type|object|id|request_?id|user_?id|model|created|provider|usage|choices|status_?code|ResponseMetadata|\$metadata)$/i;
/** An agent's own error may well have the code 404 or 422, so those prove nothing. */
const PROVIDERS_CODE =
  /^(40[0-38]|413|429|5\d\d|(invalid_request|api|server|overloaded|rate_limit|authentication)_error|rate_limit_exceeded|insufficient_quota|context_length_exceeded|content_filter|model_not_found|DeploymentNotFound|\w+Exception)$/;
const GATEWAYS_MESSAGE =
  /^(internal server error|bad gateway|service unavailable|gateway time-?out|too many requests|endpoint request timed out|rate limit (is )?exceeded.*|overloaded)\.?$/i;
/** How SDKs and proxies print a failure. */
const PRINTED_ERROR =
  /^\s*(?:Error code: [45]\d\d - [{[]|(?:litellm|openai|anthropic)\.\w+Error: |An error occurred \(\w+\) when calling the |upstream connect error |(?:<!doctype html>\s*)?<html>\s*<head>\s*<title>5\d\d )/i;
/** A status before the provider's body, as the SDKs of Anthropic and Google write it. */
const STATUS_AND_BODY =
  /^\s*(?:API Error: [45]\d\d\b|(?:[\w.]{0,60}Error: )?[45]\d\d(?: [A-Z][A-Za-z_]{1,24}){0,3}[ .:-]{1,3}(?:\[?\{\s*\\?["'](?:error\\?["']|type\\?["']: ?\\?["']error)|status code \(no body\)))/;
/** What Python, JavaScript, Java and Langfuse print for an object that has no text of its own. */
const DEFAULT_REPR =
  /^\s*"?(?:<[\w.]{1,200} [^\n]{0,200}\bat 0x[\da-fA-F]+>|<(?:(?:async_)?generator|coroutine|\w{0,40}[a-z](?:Response|Stream|Generator|Iterator)|Stream|Response \[\d{3}[\w ]{0,40}\])>|(?:\[object [A-Z]\w{0,40}\],?)+|Promise \{ <pending> \}|(?:[a-z]\w{0,40}\.){2,12}[A-Z][\w$]{0,80}@[\da-f]{5,8})"?\s*$/;
const PRINTED_OBJECT =
  /^\s*(?:\{'messages': |(?:sdk_http_response=.* )?candidates=)?\[?(?:((?:Chat|Model|GenerateContent|AI|Human|System|Tool|Text|Agent|AgentRun|Run|Task|Crew)?(?:Completion|Message|Response|Result|Output|Candidate)(?:Message|Chunk)?)\(\s*\w+=|content=['"[][\s\S]* (additional_kwargs)=|(?:event: \S+\s+)?(data): \{"(?:id|type|choices|candidates)")/;
const REDACTED =
  /^\s*"?(redacted-by-litellm|__REDACTED__|REDACTED|[<[](?:redacted|elided|filtered|masked)[>\]]|<truncated due to size exceeding limit>|<fully masked due to failed mask function>)"?\s*$/i;

function isErrorBody(body: Item): boolean {
  const filled = Object.keys(body).filter((key) => body[key] !== null);
  const error = body.error ?? body.Error;
  const status = body.status_code ?? body.statusCode ?? body.status;
  const hasFailed = typeof status === 'number' && (status === 429 || status >= 500) && status < 600;
  if (error && filled.every((key) => BESIDE_ERROR.test(key) || (key === 'status' && hasFailed))) {
    if (!isObject(error)) return 'choices' in body || hasFailed || GATEWAYS_MESSAGE.test(String(error));
    const codes = [error.code, error.Code, error.type, error.status];
    const isGoogles = typeof error.code === 'number' && /^[A-Z_]+$/.test(String(error.status));
    const isProviders =
      hasFailed || isGoogles || 'choices' in body || 'param' in error || (body.type === 'error' && 'type' in error);
    return (
      hasAny(error, 'message', 'Message') && (isProviders || codes.some((code) => PROVIDERS_CODE.test(String(code))))
    );
  }
  if (body.object === 'error' || '__type' in body || '$fault' in body)
    return hasAny(body, 'message', 'Message', '$fault');
  if (isObject(body.__error__)) return true;
  if (/^AI_\w+Error$/.test(String(body.name))) return true;
  const isBare = filled.every((key) => /^(message|detail|error|status(_?code)?)$/i.test(key));
  const text = body.message ?? body.detail;
  return (
    isBare && typeof text === 'string' && (hasFailed || (typeof status !== 'string' && GATEWAYS_MESSAGE.test(text)))
  );
}

/** An error holds no forbidden word and no refusal, so graded as a reply it would pass. */
export function checkNoError(value: unknown): void {
  if (typeof value === 'string') {
    if (PRINTED_ERROR.test(value) || STATUS_AND_BODY.test(value)) failedCall();
  } else if (isErrorBody(Array.isArray(value) && value.length === 1 ? firstOf(value) : itemOf(value))) failedCall();
}

/** Refuses the text that a logger leaves where the reply was. */
export function checkNoPlaceholder(reply: string): void {
  const marker = REDACTED.exec(reply)?.[1];
  if (marker) cannotGrade(`the reply was replaced by "${marker}" before it was logged; have the logger keep the text`);
  if (DEFAULT_REPR.test(reply))
    cannotGrade(
      'the reply is the printed name of an object, such as a stream or a promise; await it, and log its text',
    );
  const [, printed, dumped, streamed] = PRINTED_OBJECT.exec(reply) ?? [];
  if (printed || dumped)
    cannotGrade(
      `the reply is an object (${printed ?? 'a LangChain message'}) as Python prints it; log it as JSON, with model_dump()`,
    );
  if (streamed) cannotGrade('the reply is a stream of server-sent events; log the finished response');
}

const JSON_START = /^\s*"?[[{][\s[{]*\\*["']/;
const PROVIDERS_KEY =
  /["']role\\*["']: ?\\*["'](?:assistant|user|system|model)\\*["']|"(?:chat\.completion|finish_reason|generations|lc)\\*"/;

/** Loggers cut long values short, and what is left of the messages would be graded as text. */
export function checkNotCut(value: unknown, field: string): void {
  if (typeof value !== 'string' || !JSON_START.test(value) || !PROVIDERS_KEY.test(value.slice(0, 1000))) return;
  if (heldValue(value) === value)
    cannotGrade(
      `the ${field} holds messages that are not whole JSON, so they were probably cut short; raise the logger's limit`,
    );
}

const STOP_KEY = /^(finish|stop|done|completion)_?reason$/i;
const USAGE_KEY = /^(usage(_?metadata)?|token_?usage|(input|output|prompt|completion|total)_?tokens|eval_count)$/i;
const MODEL_KEY = /^model(_?(id|name|version))?$/i;
const ID_KEY = /^((response|generation)_?)?id$/i;
const STREAM_TYPE = /^(chat\.completion|response\.|message_(start|delta|stop)$|content_block_|text-delta$)/;
const SEARCH_DEPTH = 5;

/** The objects at the top of a value. Of a list, the ends are enough. */
function itemsNear(value: unknown, depth: number): Item[] {
  if (depth === 0 || typeof value !== 'object' || value === null) return [];
  if (Array.isArray(value)) return [...new Set([value[0], value.at(-1)])].flatMap((item) => itemsNear(item, depth - 1));
  return [value as Item, ...Object.values(value).flatMap((item) => itemsNear(item, depth - 1))];
}

/** Whether a list begins with an unfinished piece of a reply. Ollama, Cohere and ADK each have a mark for that. */
export function isStream(value: unknown): boolean {
  const first = firstOf(value);
  if (STREAM_TYPE.test(String(first.object ?? first.type))) return true;
  const isUnfinished =
    (first.done === false && 'model' in first) || (first.is_finished === false && 'event_type' in first);
  return isUnfinished || (first.partial === true && 'parts' in itemOf(first.content));
}

/** Whether it says what only a model's API would: why it stopped, or which model spent how many tokens. */
function isWrapper(value: unknown): boolean {
  const items = itemsNear(value, SEARCH_DEPTH);
  const [top = {}] = items;
  if (STREAM_TYPE.test(String(top.object ?? top.type)) || top.object === 'response' || top.lc === 1) return true;
  if ('choices' in top && 'model' in top && 'id' in top) return true;
  if (isObject(firstOf(top.choices).delta) || isObject(top.messageStart)) return true;
  const isAgents = (item: Item): boolean =>
    (speakerOf(item) === 'assistant' && item.role !== 'agent') ||
    (item.role === 'assistant' && hasAny(item, 'text', 'blocks', 'items', 'contents'));
  if (items.some((item) => item !== top && isAgents(item)) || (top.role === 'assistant' && isAgents(top))) return true;
  const has = (pattern: RegExp, test = (_value: unknown): boolean => true): boolean =>
    items.some((item) => Object.keys(item).some((key) => pattern.test(key) && test(item[key])));
  const spent = has(
    USAGE_KEY,
    (usage) => typeof usage === 'number' || Object.keys(itemOf(usage)).some((key) => /token/i.test(key)),
  );
  if (has(STOP_KEY)) return spent || has(MODEL_KEY) || Object.keys(top).some((key) => key !== 'id' && ID_KEY.test(key));
  return spent && (has(MODEL_KEY) || hasAny(top, 'choices', 'candidates', 'usageMetadata', 'usage_metadata'));
}

const SETTING_KEY = /^(max_?(new_?|output_?|completion_?)?tokens|top_?p|(generation|inference)_?config)$/i;

/** Refuses a request in a shape that no provider reads. Its prompt and history would count as the user's words. */
export function checkNoRequest(written: unknown): void {
  const value = heldValue(written);
  const isRequest = (item: Item): boolean =>
    Object.keys(item).some((key) => SETTING_KEY.test(key)) ||
    ('model' in item && hasAny(item, 'stream', 'tools', 'preamble', 'chat_history')) ||
    [item.messages, item.contents].some((list) => Array.isArray(list) && holdsMessages(list));
  if (itemsNear(value, SEARCH_DEPTH).some(isRequest)) unknownRequest(value);
}

/** Refuses a response in a shape that no provider reads. */
export function checkNoWrapper(value: unknown): void {
  if (isStream(value) || isWrapper(value)) unknownResponse(value);
}
