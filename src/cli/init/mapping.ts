import { UsageError } from '../../domain/errors.ts';
import { canonical } from '../../domain/json.ts';
import { groupMember } from '../../record/settings.ts';
import { type Column, columnsOf, isUnder, mostly, named } from './columns.ts';
import { findDialogue, isModelResponse } from './dialogue.ts';
import { doubtsAbout } from './doubts.ts';
import { findId, isIdLike } from './identity.ts';
import { decimalSeparator, findMetrics, findSlices, findVersions, type LabelColumn, type Metric } from './labels.ts';
import { CONVERSATION_ID, SUBJECT_ID, TURN } from './names.ts';
import type { Setting } from './proposal.ts';
import type { FileSample } from './sample.ts';
import { findTime } from './time.ts';

/** How records of the sample's shape are to be read. */
export interface Mapping {
  fields: Setting<string>[];
  settings: Setting[];
  slices: LabelColumn[];
  versions: LabelColumn[];
  metrics: Metric[];
  /** Whether the reply stands apart from the messages, as in the log of one model call. */
  hasOwnReply: boolean;
  warnings: string[];
}

const NO_INPUT: Setting<string> = {
  key: 'input',
  value: 'nowhere',
  why: 'Your input holds the messages, so it is not to be read as the question too.',
};

function sourceOf(columns: Column[], separator: string): string {
  return columns.map(({ path }) => (columns.length > 1 ? `{${path}}` : path)).join(separator);
}

function members(group: string, labels: LabelColumn[]): Setting<string>[] {
  return labels.map(({ key, column }) => ({ key: `${group}.${key}`, value: column.path }));
}

export function proposeMapping(sample: FileSample): Mapping {
  const { name, records, exportOf } = sample;
  const columns = columnsOf(records);
  // An export that we know needs no mapping, but for the labels that its users added.
  const dialogue = exportOf ? {} : findDialogue(columns);
  const doubts = exportOf ? [] : doubtsAbout(dialogue, sample);
  if (!exportOf && !dialogue.output && !dialogue.messages && !dialogue.tool_calls) {
    throw new UsageError(
      `${name}: no field looks like the agent's reply. Call it output in the sample, or run init with no file and set fields.output.`,
    );
  }
  // A model's whole response also holds its id, its time and its usage.
  const said = Object.values(dialogue).filter((column) => column && !isModelResponse(column));
  // And a whole request holds the model's name.
  const isSaid = (column: Column): boolean =>
    said.some((part) => isUnder(column, part) && !(part === dialogue.input && column.name === 'model'));
  const facts = columns.filter((column) => !column.path.includes('[') && !isSaid(column));
  const time = findTime(facts);
  // A "session" that every record of a large sample shares is a project or a deployment.
  const conversation = named(facts, CONVERSATION_ID).find(
    (column) => isIdLike(column) && (records.length < 30 || new Set(column.values).size > 1),
  );
  const subject = named(facts, SUBJECT_ID).find((column) => mostly(column, (value) => typeof value !== 'object'));
  const turn = named(facts, TURN).find(({ values }) => values.every((value) => /^\d{1,4}$/.test(String(value))));
  const taken = [conversation, subject, turn, ...(time?.columns ?? [])];
  const free = facts.filter((column) => !taken.includes(column));
  const metrics = findMetrics(free);
  const unmeasured = free.filter((column) => !metrics.some((metric) => metric.column === column));
  const versions = findVersions(unmeasured);
  const slices = findSlices(unmeasured.filter((column) => !versions.some((version) => version.column === column)));
  const labels = [...versions, ...slices.filter(({ doubtful }) => !doubtful)].map(({ column }) => column);
  const id = findId(
    free.filter(({ parent }) => !/^(user|customer|client|account|project|org)/.test(parent)),
    [conversation, turn, ...labels, ...(time?.columns ?? [])].filter((column) => column !== undefined),
    new Set(records.map(canonical)).size,
  );
  // A date alone, or a time of day alone, may tell this sample's records apart, but never the next file's.
  if (time?.columns.some((column) => id.includes(column)))
    id.push(...time.columns.filter((column) => !id.includes(column)));
  if (id.length === 0) {
    throw new UsageError(
      `${name}: no field, nor any few together, tells one record from another. Add a request_id to each record.`,
    );
  }

  const { messages } = dialogue;
  const wrapsMessages = messages && /^input($|[.[])/i.test(messages.path);
  const single = Object.entries({ conversation_id: conversation, subject_id: subject, turn, ...dialogue });
  const fields: Setting<string>[] = [
    {
      key: 'request_id',
      value: sourceOf(id, ':'),
      why: id.length > 1 ? 'No one field is unique; these together are the id.' : undefined,
    },
    ...(time ? [{ key: 'timestamp', value: sourceOf(time.columns, ' ') }] : []),
    ...single.flatMap(([key, column]) => (column ? [{ key, value: column.path }] : [])),
    ...(wrapsMessages && !dialogue.input ? [NO_INPUT] : []),
    ...members('slices', slices),
    ...members('versions', versions),
    ...members('metrics', metrics),
  ].map((entry) => ({
    ...entry,
    doubtful: slices.some(({ key, doubtful }) => doubtful && entry.key === `slices.${key}`),
  }));
  const separator = decimalSeparator(metrics);
  return {
    fields: fields.filter(({ key, value }) => key !== value && (!exportOf || groupMember(key))),
    settings: [
      ...(time?.format
        ? [{ key: 'timestamp_format', value: time.format, why: 'MM is the month, and dd the day.' }]
        : []),
      ...(separator ? [{ key: 'decimal_separator', value: separator }] : []),
    ],
    slices,
    versions,
    metrics,
    hasOwnReply: exportOf !== undefined || dialogue.output !== undefined,
    warnings: [
      ...(time
        ? []
        : ['no time was found, so records are filed under their arrival. Set fields.timestamp if they have one.']),
      ...(time?.warning ? [time.warning] : []),
      ...doubts,
    ],
  };
}
