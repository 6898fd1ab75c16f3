import type { Delivery } from '../domain/delivery.ts';
import type { Interaction, Turn, Unit } from '../domain/interaction.ts';
import { openJson } from '../domain/json.ts';
import type { Labels } from '../domain/labels.ts';
import { PAYLOAD_MARK } from './attachments.ts';
import { exportedRecord, heldRecords, otherExport } from './exports/known.ts';
import type { ExportedRecord } from './exports/run.ts';
import { failedRequest } from './failed-request.ts';
import { createFieldMapper, type Fields, isInOurForm, OUR_FORM } from './fields.ts';
import { readInteraction } from './interaction.ts';
import { type Invalid, orInvalid, refuse, tooLarge } from './invalid.ts';
import { foldSteps } from './messages/fold.ts';
import { stepsOf } from './messages/read.ts';
import type { RecordSettings } from './settings.ts';
import { asRecord, parseJson, type Source, sourceOf } from './source.ts';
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

const DIALOGUE_FIELDS = ['input', 'output', 'messages', 'tool_calls', 'system', 'earlier_turns'];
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

  // Whoever says where the reply is has the last word, even on an export that we know.
  const mapsDialogue = DIALOGUE_FIELDS.some((field) => field in mapping);

  function read(delivery: Delivery, { record, isRow }: Source): { fields: Fields; exported?: ExportedRecord } {
    // What a forwarder of 0.1.0 left in its topic is marked by its header alone.
    if (delivery.forwardedRate !== undefined) return { fields: { ...record, ...OUR_FORM } };
    const exported = exportedRecord(record);
    const known = exported && mapping.messages ? { ...exported.fields, input: null, output: null } : exported?.fields;
    const fields = isRow ? mapper.fromRow(record as Record<string, string>, known) : mapper.fromJson(record, known);
    return { fields, exported: mapsDialogue ? undefined : exported };
  }

  /** The record read again, if the first reading rounded an integer. */
  function unrounded({ text, isRow }: Source): Source | undefined {
    const exact = isRow ? text : quoteLongIntegers(text);
    return exact === text ? undefined : { record: asRecord(parseJson(exact)), text };
  }

  function refuseNoId({ record, text, isRow }: Source): never {
    const advice = otherExport(isRow ? JSON.stringify(Object.keys(record)) : text) ?? heldRecords(record);
    return refuse('bad_id', advice ?? `the record has no id: ${where('request_id')}`);
  }

  function headOf(delivery: Delivery, arrivedAt: number): DecodedHead {
    const source = sourceOf(delivery, maxBytes);
    const reading = read(delivery, source);
    const { fields, exported } = reading;
    const requestId = readId(delivery.requestId ?? fields.request_id, 'request_id') ?? refuseNoId(source);
    if (NO_ID.test(requestId))
      refuse(
        'bad_id',
        'request_id is the word for a missing value, which all such records would share; send the real id',
      );
    if (exported?.notAReply) refuse('nothing_to_grade', exported.notAReply);
    if (!exported && !hasReply(fields)) {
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
      const again = 'value' in delivery ? undefined : unrounded(source);
      const exact = again ? read(delivery, again) : reading;
      const dialogue = exact.exported?.dialogue() ?? readDialogue(exact.fields);
      const interaction = readInteraction(exact.fields, dialogue, requestId, time, {
        unit,
        separator,
        gradedMetrics: settings.gradedMetrics,
      });
      if (source.text.includes(PAYLOAD_MARK) && JSON.stringify(interaction).includes(PAYLOAD_MARK))
        refuse('too_large', tooLarge(maxBytes).problem);
      const hasOutput = 'output' in fields && !exported && !isInOurForm(fields);
      const mayHaveFailed = hasOutput && dialogue.last.tool_calls.length === 0;
      const failure = mayHaveFailed ? failedRequest(source.record, fields.output) : undefined;
      return {
        interaction,
        time,
        subjectId,
        source: source.isRow ? withJsonCells(source.record) : source.record,
        ungradable: forwardedFault(delivery, source.record) ?? dialogue.ungradable ?? failure,
      };
    };
    return { requestId, slices: readLabels(fields.slices, 'slices'), open: () => orInvalid(open) };
  }

  return (delivery, arrivedAt) => orInvalid(() => headOf(delivery, arrivedAt));
}

/** A forwarder's record no longer holds what could not be read. From anyone else the key would be unmasked text. */
function forwardedFault(delivery: Delivery, { ungradable }: Record<string, unknown>): string | undefined {
  return delivery.forwardedRate !== undefined && typeof ungradable === 'string' ? ungradable : undefined;
}

/** A cell can hold an object only as text. */
function withJsonCells(row: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(row).map(([column, cell]) => [column, openJson(cell)]));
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
