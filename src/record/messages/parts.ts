import { isObject, type Json, openJson } from '../../domain/json.ts';
import { orInvalid } from '../invalid.ts';
import { losslessJson, unquoted } from '../structure.ts';
import { isAbsent, readText } from '../values.ts';
import { readByAny } from './providers/all.ts';
import { hasAny, type Item, itemOf, type Part } from './step.ts';
import { unknownPart } from './unreadable.ts';

/** Nothing, if no provider has such a part. */
export function knownPart(part: unknown): Part[] | undefined {
  if (!isObject(part)) return undefined;
  const type = typeof part.type === 'string' ? part.type : '';
  return readByAny((provider) => provider.part?.(part, type));
}

/** `{ "text": … }` is a part to Gemini and Bedrock, and data to everyone else. */
export function isSurePart(part: unknown): boolean {
  const parts = knownPart(part);
  return parts !== undefined && ('type' in itemOf(part) || parts[0]?.kind !== 'text');
}

/** A list in which nothing is named by a type, or by its only key, is a structured reply. */
function isData(item: unknown): boolean {
  if (!isObject(item)) return true;
  const values = Object.values(item).filter((value) => value !== null);
  return (
    !hasAny(item, 'type', 'kind', 'part_kind') && !(values.length === 1 && isObject(values[0])) && !knownPart(item)
  );
}

/** Flattened logs write a list of parts as JSON text. Any other JSON is the message's own text. */
function opened(text: string): unknown {
  const list = /^\s*["[]/.test(text) ? openJson(text) : undefined;
  const isParts = Array.isArray(list) && list.some(isSaidOrCalled) && list.every(knownPart);
  return isParts ? list : unquoted(text);
}

/** An agent's own list may well have items of type `image` or `source`, so those prove nothing. */
export function isSaidOrCalled(part: unknown): boolean {
  return isSurePart(part) && knownPart(part)?.some(({ kind }) => kind !== 'attachment') === true;
}

/** The parts of a message's content. One that no provider has makes the record ungradable. */
export function partsOf(written: unknown, isList = false): Part[] {
  const content = typeof written === 'string' ? opened(written) : written;
  const asText = (value: unknown): Part[] => [{ kind: 'text', text: readText(value) }];
  if (!Array.isArray(content)) {
    if (isAbsent(content)) return [];
    return (isSurePart(content) && knownPart(content)) || asText(content);
  }
  if (!isList && content.every(isData)) return content.flatMap(asText);
  return content.flatMap((part) => (isObject(part) ? (knownPart(part) ?? unknown(part)) : asText(part)));
}

/** Gemini ends some answers with a part that holds nothing. */
function unknown(part: Item): Part[] {
  return Object.values(part).every(isAbsent) ? [] : unknownPart(part);
}

/** What the reader of some parts saw. An attachment is only named. */
export function textOfParts(parts: Part[]): string {
  const isCut = parts.some((part) => part.kind === 'text' && part.isPiece);
  const shown = parts.flatMap((part) => ('text' in part && part.text !== '' ? [part] : []));
  const runsOn = (at: number): boolean =>
    at === 0 || (isCut && shown[at]?.kind === 'text' && shown[at - 1]?.kind === 'text');
  return shown.map(({ text }, at) => (runsOn(at) ? text : `\n${text}`)).join('');
}

/** The text of a system prompt or a question, which may be a list of parts or a whole message. */
export function contentText(content: unknown): string {
  const { parts } = itemOf(content);
  return textOfParts(Array.isArray(parts) ? partsOf(parts, true) : partsOf(content));
}

const PAYLOAD = ['image_url', 'file_data', 'data', 'base64', 'inlineData', 'inline_data'];

/** A tool may return a list of its own, which is data and not a list of parts. */
export function resultOf(content: unknown): Json {
  const list: unknown[] = Array.isArray(content) ? content : [];
  const isAttachment = (part: unknown): boolean =>
    (isObject(itemOf(part).source) || hasAny(itemOf(part), ...PAYLOAD) || !('type' in itemOf(part))) &&
    shownPart(part)?.[0]?.kind === 'attachment';
  const isText = (part: unknown): boolean => 'type' in itemOf(part) && shownPart(part)?.[0]?.kind === 'text';
  const isParts = list.every(shownPart) && (list.some(isText) || (list.length > 0 && list.every(isAttachment)));
  if (isParts) return losslessJson(textOfParts(list.flatMap((part) => shownPart(part) ?? [])));
  return isAttachment(content) ? textOfParts(shownPart(content) ?? []) : losslessJson(content ?? '');
}

/** A part that is no call and no result. A tool's data that only looks like a broken call is none either. */
function shownPart(part: unknown): Part[] | undefined {
  const parts = orInvalid(() => knownPart(part));
  return Array.isArray(parts) && parts.every((piece) => 'text' in piece) ? parts : undefined;
}
