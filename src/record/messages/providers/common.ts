import { attachmentPart, hasAny, type Provider, textPart } from '../step.ts';

const TEXT = /^(text|input_text|output_text|refusal)$/;
const MEDIA = /^(?:input_|output_)?(image|audio|video|file|document|media)(?:[-_](?:url|data|id|file-id|reference))?$/;
const THOUGHT = /^(thinking|redacted[-_]thinking|thought|(?:redacted-)?reasoning(?:[-_](?:content|text|file))?)$/;

/** What most providers spell alike. */
export const common: Provider = {
  part(part, type) {
    if (THOUGHT.test(type) || (part.thought === true && hasAny(part, 'text', 'content'))) return [];
    if (TEXT.test(type)) {
      const isPiece = Array.isArray(part.citations) && part.citations.length > 0;
      return textPart(part.text ?? part.refusal ?? part.content, isPiece);
    }
    const media = MEDIA.exec(type)?.[1];
    if (!media) return undefined;
    return attachmentPart(/file|media/.test(media) ? (part.mediaType ?? part.mimeType ?? part.mime_type) : media);
  },

  request(body) {
    const system = body.system ?? body.instructions ?? body.system_prompt;
    if ('messages' in body) return { system, messages: body.messages };
    // These names are also an agent's own, so they count only beside a model's settings.
    const prompt = body.input ?? body.prompt;
    const isToModel = hasAny(body, 'model', 'system', 'instructions', 'max_tokens', 'max_gen_len', 'temperature');
    return Array.isArray(prompt) || (prompt !== undefined && isToModel) ? { system, messages: prompt } : undefined;
  },
};
