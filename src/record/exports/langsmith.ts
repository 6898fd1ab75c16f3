import { isObject } from '../../domain/json.ts';
import type { Item } from '../messages/step.ts';
import { readList } from '../values.ts';
import { cellsOf, dialogueOfTrace, type ExportedRecord, exchangeOf, type Run } from './run.ts';

const TYPE = /^(llm|chain|tool|retriever|embedding|prompt|parser)$/;
const HIDDEN = 'the exported run has no outputs; unset LANGSMITH_HIDE_OUTPUTS, and export runs that have ended';

function runOf(row: Item): Run {
  const cell = cellsOf(row);
  const type = cell('run_type');
  return {
    id: cell('id'),
    parentId: cell('parent_run_id'),
    kind: type === 'llm' ? 'model' : type === 'tool' ? 'tool' : 'other',
    name: cell('name'),
    start: cell('start_time'),
    input: cell('inputs'),
    output: cell('outputs'),
    error: cell('error'),
  };
}

/** What a tool runs inside itself is not the agent's doing. */
function stepsUnder(row: Item): Run[] {
  const children = readList(row.child_runs).filter(isObject);
  return children.flatMap((child) => [runOf(child), ...(child.run_type === 'tool' ? [] : stepsUnder(child))]);
}

/** One run, with any child runs that were loaded into it. */
export function langSmith(record: Item): ExportedRecord | undefined {
  if (!('run_type' in record && 'inputs' in record && TYPE.test(String(record.run_type)))) return undefined;
  const cell = cellsOf(record);
  const root = runOf(record);
  const metadata = cellsOf(cellsOf(cell('extra'))('metadata') ?? cell('metadata'));
  const isReply = root.kind === 'model' || (record.run_type === 'chain' && !root.parentId);
  const isHidden = !root.error && /^("?\{\}"?|undefined)$/.test(String(JSON.stringify(root.output)));
  const inner = `this LangSmith run is an inner step (${record.run_type}) and not a reply; export root runs or LLM runs`;
  return {
    tool: 'LangSmith',
    fields: {
      ...exchangeOf(root),
      request_id: root.id ?? cell('run_id'),
      timestamp: root.start,
      // A run's own `session_id` is its project.
      conversation_id:
        metadata('thread_id') ?? metadata('session_id') ?? metadata('conversation_id') ?? cell('trace_id'),
      trace_id: cell('trace_id'),
      subject_id: metadata('user_id'),
      versions: { model: metadata('ls_model_name'), revision: metadata('revision_id') },
    },
    dialogue: () => dialogueOfTrace(root, stepsUnder(record)),
    notAReply: isReply ? (isHidden ? HIDDEN : undefined) : inner,
  };
}
