import type { Provider } from '../step.ts';
import { anthropic } from './anthropic.ts';
import { bedrock } from './bedrock.ts';
import { common } from './common.ts';
import { gemini } from './gemini.ts';
import { genAi } from './genai.ts';
import { langChain } from './langchain.ts';
import { openAiChat } from './openai-chat.ts';
import { openAiResponses } from './openai-responses.ts';
import { vercel } from './vercel.ts';

/** Logs mix the shapes, even within one message, so each piece is offered to these in turn. */
const PROVIDERS = [common, openAiChat, anthropic, genAi, langChain, openAiResponses, bedrock, gemini, vercel];

/** What the first provider that knows the shape makes of it. */
export function readByAny<T>(read: (provider: Provider) => T | undefined): T | undefined {
  for (const provider of PROVIDERS) {
    const reading = read(provider);
    if (reading !== undefined) return reading;
  }
  return undefined;
}
