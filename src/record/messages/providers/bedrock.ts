import { isObject } from '../../../domain/json.ts';
import {
  attachmentPart,
  callPart,
  firstOf,
  hasAny,
  itemOf,
  type Provider,
  resultPart,
  said,
  textPart,
} from '../step.ts';

const MEDIA = ['image', 'audio', 'video', 'document'];

/** A result is a list of blocks, of which `json` is found nowhere else. */
function resultContent(blocks: unknown): unknown {
  if (!Array.isArray(blocks) || blocks.length === 0) return Array.isArray(blocks) ? '' : blocks;
  if (blocks.length === 1 && 'json' in firstOf(blocks)) return firstOf(blocks).json;
  return blocks.map((block) => {
    const { json, text = JSON.stringify(json) } = itemOf(block);
    return text === undefined ? block : { type: 'text', text };
  });
}

/** Converse, whose blocks are named by their one key, and the bodies of InvokeModel that no other provider has. */
export const bedrock: Provider = {
  part(block, type) {
    if (type !== '') return undefined;
    const { toolUse, toolResult, guardContent, citationsContent, searchResult } = block;
    if (isObject(toolUse)) return callPart(toolUse.toolUseId, toolUse);
    if (isObject(toolResult)) return resultPart(toolResult.toolUseId, resultContent(toolResult.content), toolResult);
    if (isObject(guardContent)) return textPart(itemOf(guardContent.text).text) ?? attachmentPart('image');
    const { content } = itemOf(citationsContent ?? searchResult);
    if (Array.isArray(content)) return content.flatMap((item) => textPart(itemOf(item).text, !searchResult) ?? []);
    const media = MEDIA.find((key) => 'source' in itemOf(block[key]));
    if (media) return attachmentPart(media);
    return hasAny(block, 'reasoningContent', 'cachePoint', 'toolAddition', 'toolRemoval') ? [] : undefined;
  },

  request: (body) => (typeof body.inputText === 'string' ? { messages: body.inputText } : undefined),

  response(body) {
    const { message } = itemOf(body.output);
    if (itemOf(message).role === 'assistant') return { messages: [message], stop: body.stopReason, continues: true };
    const [titan, mistral] = [firstOf(body.results), firstOf(body.outputs)];
    if ('outputText' in titan && 'completionReason' in titan)
      return { messages: [said(titan.outputText)], stop: titan.completionReason };
    if ('text' in mistral && 'stop_reason' in mistral)
      return { messages: [said(mistral.text)], stop: mistral.stop_reason };
    const isLlama = 'generation' in body && hasAny(body, 'stop_reason', 'generation_token_count');
    return isLlama ? { messages: [said(body.generation)], stop: body.stop_reason } : undefined;
  },
};
