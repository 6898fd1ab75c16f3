import type { Delivery } from '../domain/delivery.ts';
import type { Interaction, Turn, Unit } from '../domain/interaction.ts';
import { isObject, openJson } from '../domain/json.ts';
import type { Labels } from '../domain/labels.ts';
import { utf8 } from '../domain/text.ts';
import { createFieldMapper, type Fields, OUR_FORM } from './fields.ts';
import { readInteraction } from './interaction.ts';
import { type Invalid, orInvalid, refuse, tooLarge } from './invalid.ts';
import { foldSteps } from './messages/fold.ts';
import { stepsOf } from './messages/read.ts';
import type { RecordSettings } from './settings.ts';
import { quoteLongIntegers } from './structure.ts';
import { formatReader, fromEpoch, isAmbiguous, parseTime } from './time.ts';
import { hasReply, readDialogue } from './turns.ts';
import { isAbsent, readGroupId, readId, readLabels } from './values.ts';

export type { Invalid } from './invalid.ts';
export { messagesOf } from './messages/write.ts';
export { parseTime } from './time.ts';

export interface DecodedRecord {
  interaction: Interaction;
  time: number;
  subjectId?: string;
  /** The record as it was sent, for the masker to learn from. */
  source: Record<string, unknown>;
  /** Why it cannot be graded, if it logs a failed call in place of a reply. */
  ungradable?: string;
}

/** What sampling needs to know. Most records are dropped unopened. */
export interface DecodedHead {
  requestId: string;
  slices: Labels;
  open(): DecodedRecord | Invalid;
}

export type Decoder = (delivery: Delivery, arrivedAt: number) => DecodedHead | Invalid;
export type DecoderSettings = RecordSettings & { gradedMetrics?: readonly string[]; maxBytes: number; unit?: Unit };

/** What a language prints for a missing value. */
const NO_ID = /^(undefined|null|None|nil|<nil>|NaN|nan|\[object Object\])$/;

export function createDecoder(settings: DecoderSettings): Decoder {
  const { fields: mapping = {}, maxBytes, unit } = settings;
  const mapper = createFieldMapper(mapping);
  const readTime = timeReader(settings);
  const where = (field: string): string =>
    mapping[field]
      ? `nothing is at "${mapping[field]}"; correct fields.${field} in the config`
      : `send ${field}, or say where it is under fields in the config`;

  function checkSize(text: string): void {
    // No UTF-16 unit takes more than three bytes, so most records need no counting.
    if (text.length * 3 > maxBytes && Buffer.byteLength(text) > maxBytes)
      refuse('too_large', tooLarge(maxBytes).problem);
  }

  function sourceOf(delivery: Delivery): Record<string, unknown> {
    if ('text' in delivery) {
      checkSize(delivery.text);
      return asRecord(parseJson(delivery.text));
    }
    if ('row' in delivery) {
      checkSize(Object.values(delivery.row).join());
      return delivery.row;
    }
    if ('problem' in delivery) refuse(delivery.code ?? 'unreadable', delivery.problem);
    if (!('value' in delivery))
      refuse('unreadable', 'this is an OTLP export, which holds spans and not records; give it to `replay` or `init`');
    checkSize(JSON.stringify(asRecord(delivery.value)));
    return asRecord(delivery.value);
  }

  /** The record read again, if the first reading rounded an integer. */
  function unrounded(delivery: Delivery): Fields | undefined {
    if (!('text' in delivery)) return undefined;
    const exact = quoteLongIntegers(delivery.text);
    return exact === delivery.text ? undefined : fieldsOf(delivery, asRecord(parseJson(exact)));
  }

  function fieldsOf(delivery: Delivery, source: Record<string, unknown>): Fields {
    if ('row' in delivery) return mapper.fromRow(delivery.row);
    // What a forwarder of 0.1.0 left in its topic is marked by its header alone.
    return mapper.fromJson(delivery.forwardedRate === undefined ? source : { ...source, ...OUR_FORM });
  }

  function headOf(delivery: Delivery, arrivedAt: number): DecodedHead {
    const source = sourceOf(delivery);
    const fields = fieldsOf(delivery, source);
    const requestId =
      readId(delivery.requestId ?? fields.request_id, 'request_id') ??
      refuse('bad_id', `the record has no id: ${where('request_id')}`);
    if (NO_ID.test(requestId))
      refuse(
        'bad_id',
        'request_id is the word for a missing value, which all such records would share; send the real id',
      );
    if (!hasReply(fields)) {
      refuse(
        'nothing_to_grade',
        `the record has no reply, tool call or assistant message to grade: ${where(mapping.messages ? 'messages' : 'output')}`,
      );
    }
    // A misspelt path would otherwise file a whole history under the present minute.
    if (mapping.timestamp && fields.timestamp === undefined)
      refuse('bad_timestamp', `the record has no time: ${where('timestamp')}`);
    const time = readTime(fields.timestamp) ?? fromEpoch(delivery.sentAt ?? 0) ?? arrivedAt;
    readGroupId(fields.conversation_id, 'conversation_id');

    const open = (): DecodedRecord => {
      const subjectId = readGroupId(fields.subject_id, 'subject_id');
      const semicolons = 'delimiter' in delivery && delivery.delimiter === ';';
      const separator = settings.decimal_separator ?? (semicolons ? 'likely comma' : undefined);
      const exact = unrounded(delivery) ?? fields;
      const dialogue = readDialogue(exact);
      const interaction = readInteraction(exact, dialogue, requestId, time, {
        unit,
        separator,
        gradedMetrics: settings.gradedMetrics,
      });
      return {
        interaction,
        time,
        subjectId,
        source: 'row' in delivery ? withJsonCells(delivery.row) : source,
        ungradable: forwardedFault(delivery, source) ?? dialogue.ungradable,
      };
    };
    return { requestId, slices: readLabels(fields.slices, 'slices'), open: () => orInvalid(open) };
  }

  return (delivery, arrivedAt) => orInvalid(() => headOf('bytes' in delivery ? asText(delivery) : delivery, arrivedAt));
}

/** A forwarder's record no longer holds what could not be read. From anyone else the key would be unmasked text. */
function forwardedFault(delivery: Delivery, { ungradable }: Record<string, unknown>): string | undefined {
  return delivery.forwardedRate !== undefined && typeof ungradable === 'string' ? ungradable : undefined;
}

/** A cell can hold an object only as text. */
function withJsonCells(row: Record<string, string>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(row).map(([column, cell]) => [column, openJson(cell)]));
}

function asText({ bytes, ...transport }: Delivery & { bytes: Buffer }): Delivery {
  return {
    ...transport,
    text: utf8(bytes) ?? refuse('unreadable', 'the record is not UTF-8 text; send JSON in UTF-8'),
  };
}

/** A grader's example: a record under our own names, in which every field is optional. */
export function exampleInteraction(example: unknown): Interaction | Invalid {
  return orInvalid(() => {
    const fields: Fields = asRecord(example);
    const dialogue = readDialogue(fields);
    if (dialogue.ungradable) refuse('bad_field', dialogue.ungradable);
    return readInteraction(
      fields,
      dialogue,
      readId(fields.request_id, 'request_id') ?? 'example',
      timeReader({})(fields.timestamp) ?? 0,
      {},
    );
  });
}

/** A history as its system prompt and its turns. A last question with no answer is a turn with an empty reply. */
export function turnsOf(messages: readonly unknown[]): { system?: string; turns: Turn[] } | Invalid {
  return orInvalid(() => {
    const { system, turns, unanswered } = foldSteps(messages.flatMap(stepsOf));
    if (unanswered !== undefined) turns.push({ input: unanswered, tool_calls: [], output: '' });
    return system === '' ? { turns } : { system, turns };
  });
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.charCodeAt(0) === 0xfeff ? text.slice(1) : text);
  } catch (error) {
    // The parser's message may quote the text, so only a position at its very end is passed on.
    const position = / JSON at position (\d+)(?: \(line \d+ column \d+\))?$/.exec(String(error))?.[1];
    const near = position ? ` at character ${Number(position) + 1}` : '';
    return refuse(
      'bad_json',
      `not valid JSON${near}; send each record as one complete JSON object, with null in place of NaN`,
    );
  }
}

function asRecord(value: unknown): Record<string, unknown> {
  return isObject(value)
    ? value
    : refuse('bad_json', 'the record is not a JSON object; send {"request_id": …, "output": …}');
}

function timeReader({ timestamp_format }: RecordSettings): (value: unknown) => number | undefined {
  const readFormat = timestamp_format === undefined ? undefined : formatReader(timestamp_format);
  return (value) => {
    if (isAbsent(value) || value === '') return undefined;
    if (typeof value === 'number' && !readFormat) return fromEpoch(value) ?? refuseTime(String(value));
    const text = typeof value === 'object' ? '' : String(value);
    if (!readFormat) return parseTime(text) ?? refuseTime(text);
    // Beside a stated format only ISO 8601 and epoch numbers are read: a guess could contradict it.
    const time = readFormat(text) ?? (/^(\d{4}-\d\d-\d\dT|\d+(\.\d+)?$)/.test(text) ? parseTime(text) : undefined);
    return (
      time ??
      refuse('bad_timestamp', `timestamp does not fit timestamp_format "${timestamp_format}"; correct one of them`)
    );
  };
}

function refuseTime(text: string): never {
  const error = isAmbiguous(text)
    ? "timestamp could have its day or its month first; set timestamp_format in the config, such as 'dd/MM/yyyy HH:mm:ss' or 'MM/dd/yyyy HH:mm:ss'"
    : 'timestamp is unreadable; send ISO 8601 (2027-01-04T10:15:00Z) or an epoch number, or set timestamp_format in the config';
  return refuse('bad_timestamp', error);
}
