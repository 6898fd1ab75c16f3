import { cannotGrade, orInvalid } from '../invalid.ts';
import { responseSteps } from '../messages/response.ts';
import { hasAny, type Item, itemOf } from '../messages/step.ts';
import { failedCall, unknownResponse } from '../messages/unreadable.ts';
import { heldValue } from '../structure.ts';
import { readDialogue } from '../turns.ts';
import { cellsOf, type ExportedRecord } from './run.ts';

const IN_S3 = 'Bedrock left a body of over 100 KB in S3, and logged only its path; put the body into the record';
const NO_TEXT = 'this Bedrock log holds no reply; turn on text delivery, and leave out embeddings and images';

/** One line of Bedrock's model invocation log. */
export function bedrockLog(record: Item): ExportedRecord | undefined {
  if ((record.schemaType ?? record.schematype) !== 'ModelInvocationLog') return undefined;
  const cell = cellsOf(record);
  // A table may have a column for each nested key.
  const sideOf = (side: string, key: string): unknown =>
    cellsOf(cell(side))(side + key) ?? cell(`${side}.${side}${key}`);
  const [body, output] = [sideOf('input', 'BodyJson'), heldValue(sideOf('output', 'BodyJson'))];
  // Llama's and Mistral's requests need nothing but the prompt.
  const input = itemOf(heldValue(body)).prompt ?? body;
  const isInS3 = sideOf('input', 'BodyS3Path') ?? sideOf('output', 'BodyS3Path');
  const metadata = cellsOf(cell('requestMetadata'));
  const check = (): undefined => {
    if (cell('errorCode')) failedCall(cell('errorCode'));
    if (isInS3) cannotGrade(IN_S3);
    // A body is always the model's own, and never an agent's structured reply.
    if (!responseSteps(output)) unknownResponse(output);
  };
  const hasText = output !== undefined && !hasAny(itemOf(output), 'embedding', 'embeddings', 'images', 'artifacts');
  return {
    tool: 'Bedrock',
    fields: {
      input,
      output,
      request_id: cell('requestId'),
      timestamp: cell('timestamp'),
      conversation_id: metadata('conversationId') ?? metadata('sessionId'),
      subject_id: metadata('userId'),
      versions: { model: cell('modelId') },
    },
    dialogue() {
      const dialogue = readDialogue({ input, output: output ?? '' });
      return { ...dialogue, ungradable: orInvalid(check)?.error ?? dialogue.ungradable };
    },
    notAReply: hasText || isInS3 || cell('errorCode') ? undefined : NO_TEXT,
  };
}
