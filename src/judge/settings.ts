import { z } from 'zod';
import { duration, size } from '../domain/quantity.ts';
import { HOUR } from '../domain/time.ts';

const OUR_PARAMETERS = ['model', 'messages', 'system', 'stream'];

// Checked here because fetch, given a bad header, quotes it in its error.
const headerValue = z
  .string()
  .trim()
  .regex(/^[ -~]*$/, 'expected one line of ASCII characters');

const endpoint = z.strictObject({
  base_url: z
    .url({ protocol: /^https?$/, error: "expected the address of the judge's API, such as http://localhost:8000/v1" })
    .refine((url) => !/^\w+:\/\/[^/?#]*@/.test(url), 'move the credentials out of the URL, to api_key or headers'),
  model: z.string().min(1),
  api_key: headerValue.optional(),
  provider: z.enum(['openai', 'anthropic']).default('openai'),
  headers: z.record(z.string().regex(/^[\w-]+$/), headerValue).default({}),
  parameters: z
    .record(z.string(), z.json())
    .refine(
      (parameters) => !OUR_PARAMETERS.some((name) => name in parameters),
      `remove ${OUR_PARAMETERS.join(', ')} from parameters: shadoweval decides them`,
    )
    .default({}),
  concurrency: z.int().min(1).default(8),
  timeout: duration.refine((time) => time > 0 && time <= HOUR, 'expected a time above 0, up to 1h').prefault('60s'),
  retries: z.int().min(0).max(10).default(3),
  price_per_million: z.strictObject({ input: z.number().min(0), output: z.number().min(0) }).optional(),
});

export const judgeSettings = endpoint.extend({
  max_transcript: size.refine((bytes) => bytes >= 1024, 'expected at least 1KB').prefault('100KB'),
  min_kappa: z.number().min(0).max(1).default(0.6),
  anchors: z
    .strictObject({ count: z.int().min(0).max(10_000).default(100), every: duration.prefault('24h') })
    .prefault({}),
  daily_budget: z
    .strictObject({
      calls: z.int().positive().optional(),
      tokens: z.int().positive().optional(),
      cost: z.number().positive().optional(),
    })
    .optional(),
  // A member inherits nothing, so that one vendor's key never goes to another.
  panel: z.array(endpoint).default([]),
});

export type EndpointSettings = z.output<typeof endpoint>;
export type JudgeSettings = z.output<typeof judgeSettings>;
