import type { Batch } from 'kafkajs';
import type { Delivery, Rejection } from '../../domain/delivery.ts';
import { parseIfJson } from '../../domain/json.ts';
import { utf8 } from '../../domain/text.ts';
import type { Masker } from '../../mask/masker.ts';
import type { Portion } from './deliveries.ts';
import type { Outgoing, TopicWriter } from './writer.ts';

type Content = { value: string; form: 'masked' | 'outline' | 'omitted' };

const OMITTED: Content = { value: '', form: 'omitted' };

/** Any part of an invalid record may be a tool's result, which is searched more closely than other text. */
function maskedAsToolResult(result: string, masker: Masker): string {
  const blank = { request_id: '', timestamp: '', input: '', output: '', slices: {}, versions: {}, metrics: {} };
  const tool_calls = [{ name: '', arguments: null, result }];
  return String(
    masker.interaction({ ...blank, earlier_turns: [], context: [], tool_calls }, {}).masked.tool_calls[0]?.result,
  );
}

/** A key, a string or a number, in valid JSON. */
const JSON_TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.e+-]*)(\s*:)?/gi;
const LONGEST_ID = 512;

/** Nothing says which fields of an invalid record are its ids, so any single word may be one. */
function withoutIds(json: string, masker: Masker): string {
  let key = '';
  return json.replace(JSON_TOKEN, (token, value: string, colon?: string) => {
    if (colon) key = value;
    if (colon || value.length > LONGEST_ID || /\s|^-?\d+\./.test(value)) return token;
    return key === '"subject_id"' || masker.isPersonalId(value.replace(/^"|"$/g, '')) ? '"[ID_1]"' : token;
  });
}

function contentOf(delivery: Delivery | undefined, { code }: Rejection, masker: Masker): Content {
  if (!delivery || code === 'too_large' || code === 'too_deep') return OMITTED;
  const text = 'text' in delivery ? delivery.text : 'bytes' in delivery ? utf8(delivery.bytes) : undefined;
  if (text === undefined) return OMITTED;
  if (parseIfJson(text) !== text)
    return { value: withoutIds(maskedAsToolResult(text, masker), masker), form: 'masked' };
  // In broken JSON the masker could neither read escapes nor tell which key a value stands under.
  return { value: text.replace(/[^{}[\]:,"'\\ \n]/g, '*'), form: 'outline' };
}

/** The source's key and headers are left out, as nothing says what they hold. */
export function deadLettersOf(
  { topic, partition }: Batch,
  { deliveries, offsets }: Portion,
  rejected: Rejection[],
  masker: Masker,
): Outgoing[] {
  return rejected.map((rejection) => {
    const { value, form } = contentOf(deliveries[rejection.index], rejection, masker);
    const offset = String(offsets[rejection.index]);
    return {
      key: rejection.place,
      value,
      headers: {
        'shadoweval-cause': rejection.code,
        'shadoweval-error': rejection.error,
        'shadoweval-topic': topic,
        'shadoweval-partition': String(partition),
        'shadoweval-offset': offset,
        'shadoweval-value': form,
      },
    };
  });
}

/** A letter that the topic finds too large goes without its value, so that it cannot hold up its partition. */
export async function postDeadLetters(writer: TopicWriter, letters: Outgoing[]): Promise<void> {
  const tooLarge = await writer.write(letters);
  await writer.write(
    tooLarge.map(({ key, headers }) => ({
      key,
      value: OMITTED.value,
      headers: { ...headers, 'shadoweval-value': OMITTED.form },
    })),
  );
}
