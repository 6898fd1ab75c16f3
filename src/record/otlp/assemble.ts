import type { Metrics } from '../../domain/interaction.ts';
import { type Json, textOf } from '../../domain/json.ts';
import type { Fragment, Move, TraceContent } from '../../domain/trace.ts';
import { numberTokens } from '../../mask/trace.ts';
import { orInvalid } from '../invalid.ts';
import { foldSteps } from '../messages/fold.ts';
import { checkNoError, checkNoPlaceholder } from '../messages/not-a-reply.ts';
import type { Step } from '../messages/step.ts';
import { heldValue } from '../structure.ts';
import { DAMAGE } from './damage.ts';
import { dialogueOf } from './dialogue.ts';
import { ancestorsOf, rootOf, type SpanNode, treeOf } from './tree.ts';

export interface Assembled {
  /** When the trace ended, or 0 if no span says. */
  end: number;
  /** The fields of an ordinary record that say what kind of request it was. */
  labels: Record<string, unknown>;
  /** What happened, with a token for each personal value. */
  content: TraceContent;
  damage?: string;
}

/** One record from a trace's masked fragments, whatever their order. Nothing, if no model was called. */
export function assemble(fragments: readonly Fragment[], overflowed: boolean): Assembled | undefined {
  const nodes = treeOf(fragments);
  // A model inside a tool is not the agent speaking, and one inside a model call is the same call, seen twice.
  const own = nodes.filter(({ inside, role }) => !inside || (inside === 'model' && role !== 'model'));
  const withRole = (role: SpanNode['role']): SpanNode[] => own.filter((node) => node.role === role);
  const calls = withRole('model').length > 0 ? withRole('model') : withRole('agent').filter(({ input }) => input);
  const last = calls.at(-1);
  // A span too damaged to show its role may have been the answer.
  const unknown =
    own.find(({ role, damage }) => damage && !role)?.damage ?? (overflowed ? DAMAGE.largeTrace : undefined);
  if (!last && !unknown) return undefined;

  const dialogue = last && dialogueOf(calls, last, withRole('tool'));
  const root = rootOf(fragments);
  const kinds: Record<string, string> = Object.assign({}, ...fragments.map(({ tokens }) => tokens));
  const numbered = <T>(value: T): T => (Object.keys(kinds).length > 0 ? numberTokens(value, kinds) : value);
  // The outermost span ends last and has the last word. Labels are numbered apart, to be the same in every record.
  const labelling = nodes.filter(({ role, inside }) => role !== 'ignored' && inside !== 'ignored');
  const merged = (group: 'slices' | 'versions' | 'metrics', ours: object): object =>
    Object.fromEntries(
      Object.entries(Object.assign(ours, ...labelling.map((node) => node[group]))).map((pair) => numbered(pair)),
    );
  const context = labelling.flatMap((node) => node.context ?? []);
  const turns = turnsOf(dialogue?.moves ?? []);
  // A run may end well on a call, to wait for approval. One that ends there by an exception has failed.
  const above = last && turns.output === '' ? [root, ...ancestorsOf(last)] : [];
  const aborted = above.find((span) => span?.aborted)?.aborted;
  return {
    end: nodes.at(-1)?.end ?? 0,
    labels: {
      conversation_id: nodes.findLast(({ conversationId }) => conversationId)?.conversationId,
      slices: merged('slices', {}),
      versions: merged('versions', { model: last?.model }),
      metrics: merged('metrics', measure(nodes, root)),
    },
    content: { ...turns, context: [...new Map(context.map((item) => [`${item.id} ${item.text}`, item])).values()] },
    damage:
      unknown ??
      dialogue?.damage ??
      aborted ??
      faultOf(turns.output) ??
      (root || dialogue?.answered ? undefined : DAMAGE.noRoot),
  };
}

/** An agent's span repeats the sum of its steps, so only model calls are added up. */
function measure(nodes: SpanNode[], root: Fragment | undefined): Metrics {
  const metrics: Metrics = {};
  if (root?.start && root.end >= root.start) metrics.latency_ms = Math.round(root.end - root.start);
  for (const { role, inside, inputTokens, outputTokens } of nodes) {
    if (role !== 'model' || inside === 'model') continue;
    if (inputTokens !== undefined) metrics.input_tokens = Number(metrics.input_tokens ?? 0) + inputTokens;
    if (outputTokens !== undefined) metrics.output_tokens = Number(metrics.output_tokens ?? 0) + outputTokens;
  }
  return metrics;
}

/** Why a reply is none, such as a gateway's error that was passed on as the model's text. */
function faultOf(reply: Json): string | undefined {
  return orInvalid(() => {
    checkNoPlaceholder(textOf(reply));
    checkNoError(heldValue(reply));
    return undefined;
  })?.error;
}

function turnsOf(moves: Move[]): Omit<TraceContent, 'context'> {
  const { system, turns } = foldSteps(moves as Step[]);
  const last = turns.pop() ?? { input: '', tool_calls: [], output: '' };
  const asked = turns.filter(({ input }) => input !== '').length;
  return { turn: asked > 0 ? asked + 1 : undefined, system: system || undefined, earlier_turns: turns, ...last };
}
