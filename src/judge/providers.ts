import { z } from 'zod';
import type { JsonObject } from '../domain/json.ts';

export interface StructuredRequest {
  system: string;
  user: string;
  /** JSON Schema for an object. Some servers ignore it, so the prompt should describe the object too. */
  schema: JsonObject;
}

export interface Reply {
  text: string;
  ending: 'complete' | 'cut_off' | 'refused' | 'overflow';
  model?: string;
  inputTokens: number;
  outputTokens: number;
}

/** How one family of APIs spells a structured request and its reply. */
interface Provider {
  path(base: string): string;
  headers: Record<string, string>;
  body(request: StructuredRequest): JsonObject;
  reply: z.ZodType<Reply>;
}

const ENDINGS = new Map<unknown, Reply['ending']>([
  ['length', 'cut_off'],
  ['max_tokens', 'cut_off'],
  ['pause_turn', 'cut_off'],
  ['error', 'cut_off'],
  ['schema_enforcement_failed', 'cut_off'],
  ['content_filter', 'refused'],
  ['blacklist', 'refused'],
  ['refusal', 'refused'],
  ['model_context_window_exceeded', 'overflow'],
]);

const ANTHROPIC_MAX_TOKENS = 4096;

const tokens = z.number().min(0).catch(0);
const model = z.string().max(200).optional().catch(undefined);
const textBlocks = z
  .array(z.object({ type: z.string(), text: z.string().optional() }))
  .transform((blocks) => blocks.map((block) => (block.type === 'text' ? block.text : '')).join(''));

const choice = z.object({
  finish_reason: z.string().nullish(),
  message: z.object({ content: z.union([z.string(), textBlocks]).nullish(), refusal: z.string().nullish() }),
});

const openai: Provider = {
  path: (base) => `${base}/chat/completions`,
  headers: {},
  body: ({ system, user, schema }) => ({
    messages: [
      { role: 'system', content: system },
      { role: 'user', content: user },
    ],
    response_format: { type: 'json_schema', json_schema: { name: 'answer', strict: true, schema } },
  }),
  reply: z
    .object({
      model,
      choices: z.tuple([choice], z.unknown()),
      usage: z.object({ prompt_tokens: tokens, completion_tokens: tokens }).nullish(),
    })
    .transform(({ model, choices: [{ message, finish_reason }], usage }) => ({
      text: message.content ?? '',
      ending: message.refusal ? 'refused' : (ENDINGS.get(finish_reason) ?? 'complete'),
      model,
      inputTokens: usage?.prompt_tokens ?? 0,
      outputTokens: usage?.completion_tokens ?? 0,
    })),
};

const anthropic: Provider = {
  // Anthropic's own clients take the address without /v1, and everyone else's take it with.
  path: (base) => `${base.replace(/\/v1$/, '')}/v1/messages`,
  headers: { 'anthropic-version': '2026-10-21' },
  body: ({ system, user, schema }) => ({
    system,
    messages: [{ role: 'user', content: user }],
    max_tokens: ANTHROPIC_MAX_TOKENS,
    output_config: { format: { type: 'json_schema', schema } },
  }),
  reply: z
    .object({
      model,
      content: textBlocks,
      stop_reason: z.string().nullish(),
      usage: z
        .object({
          input_tokens: tokens,
          cache_read_input_tokens: tokens,
          cache_creation_input_tokens: tokens,
          output_tokens: tokens,
        })
        .nullish(),
    })
    .transform(({ model, content, stop_reason, usage }) => ({
      text: content,
      ending: ENDINGS.get(stop_reason) ?? 'complete',
      model,
      inputTokens: usage ? usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens : 0,
      outputTokens: usage?.output_tokens ?? 0,
    })),
};

export const PROVIDERS = { openai, anthropic };
