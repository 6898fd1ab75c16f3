import { isAbsent, readList, readText } from '../values.ts';
import { streamedResponse } from './providers/anthropic.ts';
import { camelCased } from './providers/gemini.ts';
import { unwrapped } from './providers/langchain.ts';
import { firstOf, hasAny, type Item, itemOf, type ModelResponse, stopIn } from './step.ts';
import { failedCall } from './unreadable.ts';

/** What one chunk adds. The pieces of one call share an `index`. */
interface Chunk {
  parts: unknown[];
  calls?: Item[];
  stop?: unknown;
}

function openAiChunk(chunk: Item): Chunk | undefined {
  if (!Array.isArray(chunk.choices)) return undefined;
  const choice = itemOf(chunk.choices.find((each) => !itemOf(each).index));
  if (!('delta' in choice)) return hasAny(choice, 'message', 'text') || !chunk.id ? undefined : { parts: [] };
  const { content, refusal, tool_calls, toolCalls, function_call } = itemOf(choice.delta);
  const calls = readList(tool_calls ?? toolCalls).map((call) => ({
    ...itemOf(call),
    ...itemOf(itemOf(call).function),
  }));
  if (function_call) calls.push({ index: 0, ...itemOf(function_call) });
  return { parts: [content, refusal].flat(), calls, stop: stopIn(choice) };
}

function geminiChunk(written: Item): Chunk | undefined {
  const chunk = camelCased(written);
  const blocked = camelCased(chunk.promptFeedback).blockReason;
  if (blocked) failedCall(blocked);
  const candidate = firstOf(chunk.candidates);
  const [{ parts }, stop] = [itemOf(candidate.content), stopIn(candidate)];
  const isChunk = parts || stop || (chunk.usageMetadata && !chunk.content);
  return isChunk ? { parts: readList(parts), stop } : undefined;
}

/** ConverseStream's events, which are Nova's too. */
function converseChunk(event: Item): Chunk | undefined {
  if (!Object.keys(event).some((key) => /^(message(Start|Stop)|contentBlock(Start|Delta|Stop))$/.test(key)))
    return undefined;
  const { contentBlockIndex: index, start, delta } = itemOf(event.contentBlockStart ?? event.contentBlockDelta);
  const { toolUse, citation, ...part } = itemOf(start ?? delta);
  const { toolUseId: id, name, input } = itemOf(toolUse);
  const calls = toolUse ? [{ index, id, name, arguments: input }] : [];
  return { parts: [part], calls, stop: stopIn(itemOf(event.messageStop)) };
}

/** Llama's, Titan's and Mistral's chunks on Bedrock. */
function textChunk(written: Item): Chunk | undefined {
  const chunk = 'outputs' in written ? firstOf(written.outputs) : written;
  const text = chunk === written ? (chunk.generation ?? chunk.outputText) : chunk.text;
  const isChunk = typeof text === 'string' && hasAny(chunk, 'stop_reason', 'completionReason');
  return isChunk ? { parts: [text], stop: chunk.stop_reason ?? chunk.completionReason } : undefined;
}

function langChainChunk(message: Item): Chunk | undefined {
  const [type, fields] = unwrapped(message);
  if (type !== 'AIMessageChunk') return undefined;
  const pieces = readList(fields.tool_call_chunks);
  const calls = (pieces.length > 0 ? pieces : readList(fields.tool_calls)).map(itemOf);
  // The content repeats the pieces of the calls.
  const isCall = (part: unknown): boolean => /tool_use|json_delta|_call/.test(String(itemOf(part).type));
  return {
    parts: [fields.content].flat().filter((part) => calls.length === 0 || !isCall(part)),
    calls: calls.map((call) => ({ ...call, arguments: call.args })),
    stop: stopIn(fields),
  };
}

function joined(chunks: Chunk[]): ModelResponse {
  const calls = new Map<unknown, Item>();
  for (const piece of chunks.flatMap((chunk) => chunk.calls ?? [])) {
    const key = piece.index ?? piece;
    const call = calls.get(key) ?? {};
    const text = `${call.arguments ?? ''}${readText(piece.arguments ?? '')}`;
    calls.set(key, { id: call.id || piece.id, name: call.name || piece.name, arguments: text || undefined });
  }
  const parts = chunks.flatMap((chunk) => chunk.parts).filter((part) => !isAbsent(part));
  // The texts of the role `model` are joined with nothing between them.
  const message = { role: 'model', parts, tool_calls: [...calls.values()] };
  return { messages: [message], stop: chunks.findLast(({ stop }) => stop)?.stop };
}

/** The response that a logged list of chunks adds up to. Nothing, for any other list. */
export function joinedStream(list: unknown[]): ModelResponse | undefined {
  const events = streamedResponse(list);
  if (events) return events;
  // Converse ends with its token counts.
  const items = list.map(itemOf).filter((item, at) => at === 0 || !('usage' in itemOf(item.metadata)));
  const read = [openAiChunk, geminiChunk, converseChunk, textChunk, langChainChunk].find((each) =>
    each(items[0] ?? {}),
  );
  const chunks = read ? items.flatMap((item) => read(item) ?? []) : [];
  if (chunks.length < items.length || !chunks.some(({ parts, stop }) => parts.length > 0 || stop)) return undefined;
  const response = joined(chunks);
  // A stream with no reason to stop was cut off. LangChain need not pass the reason on.
  if (read !== langChainChunk)
    return { ...response, stop: response.stop ?? 'error', continues: read === converseChunk };
  // A whole message that was added up from chunks keeps their type, and has an id of its own.
  const ids = new Set(items.map((item) => unwrapped(item)[1].id).filter(Boolean));
  return ids.size > 1 || items.length === 1 ? undefined : response;
}
