import { refuse } from '../../invalid.ts';
import { stepsOf } from '../../messages/read.ts';
import { requestSteps } from '../../messages/request.ts';
import { responseSteps } from '../../messages/response.ts';
import type { Step } from '../../messages/step.ts';
import { isSilent } from '../../messages/stop.ts';
import { heldValue } from '../../structure.ts';
import { isAbsent, readText } from '../../values.ts';
import { DAMAGE } from '../damage.ts';
import type { Attributes } from '../values.ts';
import { genAiEvent, MESSAGE_EVENT } from './genai-messages.ts';
import { type SpanContent, type SpanEvent, shown } from './reading.ts';

/** The attributes that hold a whole request or response, or its plain text. */
const BODIES = {
  input: ['gen_ai.prompt', 'input.value', 'langfuse.observation.input', 'traceloop.entity.input', 'request_data'],
  output: [
    'gen_ai.completion',
    'output.value',
    'langfuse.observation.output',
    'traceloop.entity.output',
    'response_data',
  ],
};
const LIKE_CONTENT =
  /^(?=[\w.]{1,80}$)(?:.*[._]|.*span)?(?:prompt|message|input|output|completion|content|request|response|event)s?$/i;

const bodyKey = (attributes: Attributes, side: 'input' | 'output'): string | undefined =>
  BODIES[side].find((name) => !isAbsent(attributes[name]));

function bodySteps(attributes: Attributes, side: 'input' | 'output'): Step[] {
  const key = bodyKey(attributes, side);
  if (key === undefined) return [];
  const value = heldValue(attributes[key]);
  const steps = (side === 'input' ? requestSteps : responseSteps)(value);
  if (steps) return steps;
  if (typeof value !== 'string') refuse('bad_field', DAMAGE.unread(key));
  if (/^\s*\[?\{"/.test(value)) refuse('bad_json', DAMAGE.cut);
  return stepsOf({ role: side === 'input' ? 'user' : 'assistant', content: value });
}

/** Fills the side of a call that its convention's own attributes lack: from the span's events, or from a whole body. */
export function filledIn(
  content: SpanContent,
  attributes: Attributes,
  events: SpanEvent[],
  isModel: boolean,
): SpanContent {
  if (content.input?.length && !isSilent(content.output ?? [])) return content;
  const messages = events.filter(({ name }) => MESSAGE_EVENT.test(name));
  // Strands spreads the details of one call over several events.
  const { several = [], single = [] } = Object.groupBy(messages, ({ name }) =>
    /\.(?:message|choice)$/.test(name) ? 'single' : 'several',
  );
  const all: Attributes = Object.assign({}, attributes, ...several.map((event) => event.attributes));
  const sender = { 'gen_ai.system': attributes['gen_ai.provider.name'] ?? attributes['gen_ai.system'] };
  const told = single.map(({ name, attributes }) => genAiEvent({ name, attributes: { ...sender, ...attributes } }));
  if (several.length > 0) told.push(genAiEvent({ name: '', attributes: all }));
  const [input, output] = (['input', 'output'] as const).map((side) => {
    if (content[side]?.length) return content[side];
    const steps = told.flatMap((event) => event[side] ?? []);
    return steps.length > 0 || !isModel ? steps : bodySteps(all, side);
  });
  // Where the messages say nothing, the whole response may say why.
  const body = isModel && output?.length && isSilent(output) ? bodyKey(all, 'output') : undefined;
  const stop = content.stop ?? told.find((event) => event.stop)?.stop;
  return { ...content, input, output: (body && responseSteps(all[body])) || output, stop };
}

/** The oldest events, as log records. */
export function bodiesIn(attributes: Attributes): SpanContent {
  return { input: bodySteps(attributes, 'input'), output: bodySteps(attributes, 'output') };
}

/** An attribute that looks as if it held the text of a call in which we found none. */
export function unreadAttribute(attributes: Attributes): string | undefined {
  return Object.keys(attributes).find((key) => {
    const value = shown(attributes[key]);
    if (!LIKE_CONTENT.test(key) || /usage|token|cost|error|exception/i.test(key)) return false;
    return (typeof value === 'object' || typeof value === 'string') && readText(value).length > 2;
  });
}
