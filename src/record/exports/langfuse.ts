import { isObject } from '../../domain/json.ts';
import { hasAny, type Item } from '../messages/step.ts';
import { readList } from '../values.ts';
import { cellsOf, dialogueOfTrace, type ExportedRecord, exchangeOf, type Run } from './run.ts';

const TYPE = /^(GENERATION|SPAN|EVENT|AGENT|TOOL|CHAIN|RETRIEVER|EVALUATOR|EMBEDDING|GUARDRAIL)$/;
const ANSWERS = /^(SPAN|AGENT|CHAIN)$/;

/** Its wrapper of OpenAI's client logs an embedding as a generation. */
function typeOf(cell: (name: string) => unknown): string {
  const isEmbedding =
    cell('type') === 'GENERATION' && /embed/i.test(String(cell('model') ?? cell('providedModelName')));
  return isEmbedding ? 'EMBEDDING' : String(cell('type'));
}

function runOf(row: unknown): Run {
  const cell = cellsOf(row);
  const type = typeOf(cell);
  // Traces that came by OpenTelemetry may have their tools as plain spans.
  const attribute = cellsOf(cellsOf(cell('metadata'))('attributes'));
  const tool = attribute('gen_ai.tool.name') ?? attribute('tool.name') ?? attribute('ai.toolCall.name');
  return {
    id: cell('id'),
    parentId: cell('parentObservationId'),
    kind: type === 'GENERATION' ? 'model' : type === 'TOOL' || (type === 'SPAN' && tool) ? 'tool' : 'other',
    name: tool ?? cell('name'),
    start: cell('startTime'),
    input: cell('input'),
    output: cell('output'),
    error: cell('level') === 'ERROR' ? (cell('statusMessage') ?? true) : undefined,
  };
}

function isTrace(row: Item): boolean {
  if (!('id' in row && 'timestamp' in row)) return false;
  const isTagged = 'release' in row && 'tags' in row && hasAny(row, 'projectId', 'project_id', 'sessionId');
  return isTagged || hasAny(row, 'bookmarked', 'htmlPath');
}

/** A trace, alone or with its observations, or one observation: from the UI, the API or blob storage. */
export function langfuse(record: Item): ExportedRecord | undefined {
  const isDownload = isObject(record.trace) && Array.isArray(record.observations);
  const isObservation =
    hasAny(record, 'traceId', 'trace_id') &&
    hasAny(record, 'startTime', 'start_time') &&
    TYPE.test(String(record.type));
  if (!isDownload && !isObservation && !isTrace(record)) return undefined;
  const row = isDownload ? record.trace : record;
  const cell = cellsOf(row);
  const own = runOf(row);
  const rows = readList(record.observations ?? cell('observations')).filter(isObject);
  const steps = rows.map(runOf);
  // Newer traces leave their input and output to their first observation.
  const first = steps.find(({ parentId, kind }) => !parentId && kind === 'other');
  // Beside other steps it may be one that the agent got over, such as a cache that was down.
  const others = steps.filter((step) => !step.parentId && step !== first);
  const isOvercome = others.some(
    ({ kind, error, start }) =>
      own.output !== undefined || (kind === 'model' && !error && String(start) > String(first?.start)),
  );
  const root = {
    ...own,
    input: own.input ?? first?.input,
    output: own.output ?? first?.output,
    error: own.error ?? (isOvercome ? undefined : first?.error),
  };
  const type = typeOf(cell);
  const isReply =
    !isObservation || own.kind === 'model' || (!own.parentId && own.kind === 'other' && ANSWERS.test(type));
  const model = cell('model') ?? cell('providedModelName') ?? rows.findLast((step) => step.model)?.model;
  return {
    tool: 'Langfuse',
    fields: {
      ...exchangeOf(root),
      request_id: cell('id'),
      timestamp: cell('timestamp') ?? cell('startTime'),
      conversation_id: cell('sessionId') ?? cell('traceId'),
      trace_id: cell('traceId'),
      subject_id: cell('userId'),
      versions: { model, release: cell('release'), version: cell('version') },
    },
    dialogue: () => dialogueOfTrace(root, steps),
    notAReply: isReply
      ? undefined
      : `this Langfuse observation is an inner step (${type}) and not a reply; export traces, root observations or generations`,
  };
}
