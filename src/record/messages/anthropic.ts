import { isObject } from '../../domain/json.ts';
import { readToolCall } from '../tool-call.ts';
import { contentText, resultStep, type Speaker, type Step } from './step.ts';

export function isToolBlock(block: unknown): boolean {
  return isObject(block) && /tool_(use|result)$/.test(String(block.type));
}

/** Content in which calls and results stand among the text. A user message of results alone is not the user speaking. */
export function blockSteps(speaker: Speaker, blocks: unknown[]): Step[] {
  return blocks.map((block): Step => {
    if (!isObject(block) || !isToolBlock(block)) return { kind: speaker, text: contentText([block]) };
    if (String(block.type).endsWith('use')) return { kind: 'call', id: block.id, call: readToolCall(block) };
    // Anthropic's own tools report a failure by the type of their content.
    const failed = isObject(block.content) && String(block.content.type).endsWith('_tool_result_error');
    return resultStep(failed ? { is_error: true } : block, block.tool_use_id, block.content);
  });
}
