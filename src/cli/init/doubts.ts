import { UsageError } from '../../domain/errors.ts';
import { isObject, openJson, parsePath, valueAt } from '../../domain/json.ts';
import { splitAdvice } from '../../record/exports/known.ts';
import { type Column, mostly } from './columns.ts';
import { type DialogueColumns, isModelResponse } from './dialogue.ts';
import { OUTPUT, VAGUE_OUTPUT } from './names.ts';
import type { FileSample } from './sample.ts';

type Sample = Pick<FileSample, 'name' | 'records'>;

/** The list of which a column takes only the last item, if some record has more. */
function cutList({ path }: Column, { records }: Sample): string | undefined {
  const lists = [...path.matchAll(/\[-1\]/g)].map(({ index }) => path.slice(0, index));
  return lists.find((list) =>
    records.some((record) => {
      const items = openJson(valueAt(record, parsePath(list)));
      return Array.isArray(items) && items.length > 1;
    }),
  );
}

function doubtAboutReply(output: Column): string | undefined {
  if (isModelResponse(output)) return undefined;
  const remedy = "If it is not the agent's reply, correct fields.output.";
  if (mostly(output, (value) => isObject(openJson(value)) || Array.isArray(openJson(value))))
    return `${output.path} is graded whole, as a structured reply. ${remedy}`;
  const isNamed = [output.name, output.parent].some(
    (name) => OUTPUT.some((pattern) => pattern.test(name)) && !VAGUE_OUTPUT.test(name),
  );
  return isNamed ? undefined : `${output.path} is only a guess at the reply. ${remedy}`;
}

/** What a person must check about the chosen columns. A file that is one list of many records is refused. */
export function doubtsAbout({ messages, input, output, tool_calls }: DialogueColumns, sample: Sample): string[] {
  const doubts = new Set<string | undefined>([output && doubtAboutReply(output)]);
  for (const column of [messages, output, input, tool_calls]) {
    const list = column && cutList(column, sample);
    if (!list) continue;
    if (sample.records.length === 1 && (column === messages || column === output))
      throw new UsageError(
        `${sample.name}: this is one object with its records in the list "${list}"; ${splitAdvice(list)}.`,
      );
    doubts.add(`only the last item of each record's ${list} is read. If each item is a record, ${splitAdvice(list)}.`);
  }
  if (!output && !messages)
    doubts.add('only tool calls were found, and no reply. Set fields.output if the records have it.');
  if (!input && !messages) doubts.add("the user's question was not found. Set fields.input if the records have it.");
  return [...doubts].filter((doubt) => doubt !== undefined);
}
