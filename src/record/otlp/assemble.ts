import type { Metrics } from '../../domain/interaction.ts';
import type { Fragment, Move } from '../../domain/trace.ts';
import { numberTokens } from '../../mask/trace.ts';
import { DAMAGE } from './damage.ts';
import { dialogueOf } from './dialogue.ts';
import { type SpanNode, treeOf } from './tree.ts';

export interface Assembled {
  /** When the trace ended, or 0 if no span says. */
  end: number;
  /** The fields of an ordinary record that say what kind of request it was, and those that say what happened. */
  labels: Record<string, unknown>;
  content: Record<string, unknown>;
  /** The kind of each personal value that was masked. */
  masked: string[];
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
  const root = nodes.find(({ parentId }) => parentId === '');
  const kinds: Record<string, string> = Object.assign({}, ...fragments.map(({ tokens }) => tokens));
  const numbered = <T>(value: T): T => (Object.keys(kinds).length > 0 ? numberTokens(value, kinds) : value);
  // The outermost span ends last and has the last word. Labels are numbered apart, to be the same in every record.
  const labelling = nodes.filter(({ role, inside }) => role !== 'ignored' && inside !== 'ignored');
  const merged = (group: 'slices' | 'versions' | 'metrics', ours: object): object =>
    Object.fromEntries(
      Object.entries(Object.assign(ours, ...labelling.map((node) => node[group]))).map((pair) => numbered(pair)),
    );
  const context = labelling.flatMap((node) => node.context ?? []);
  return {
    end: nodes.at(-1)?.end ?? 0,
    labels: {
      conversation_id: nodes.findLast(({ conversationId }) => conversationId)?.conversationId,
      slices: merged('slices', {}),
      versions: merged('versions', { model: last?.model }),
      metrics: merged('metrics', measure(nodes, root)),
    },
    content: numbered({
      messages: dialogue?.moves.map(chatOf),
      context: [...new Map(context.map((item) => [`${item.id} ${item.text}`, item])).values()],
    }),
    masked: Object.values(kinds),
    damage: unknown ?? dialogue?.damage ?? (root || dialogue?.answered ? undefined : DAMAGE.noRoot),
  };
}

/** An agent's span repeats the sum of its steps, so only model calls are added up. */
function measure(nodes: SpanNode[], root: SpanNode | undefined): Metrics {
  const metrics: Metrics = {};
  if (root?.start && root.end >= root.start) metrics.latency_ms = Math.round(root.end - root.start);
  for (const { role, inside, inputTokens, outputTokens } of nodes) {
    if (role !== 'model' || inside === 'model') continue;
    if (inputTokens !== undefined) metrics.input_tokens = Number(metrics.input_tokens ?? 0) + inputTokens;
    if (outputTokens !== undefined) metrics.output_tokens = Number(metrics.output_tokens ?? 0) + outputTokens;
  }
  return metrics;
}

function chatOf(move: Move): object {
  if (move.kind === 'call') return { role: 'assistant', tool_calls: [{ id: move.id, ...move.call }] };
  if (move.kind !== 'result') return { role: move.kind, content: move.text };
  return { role: 'tool', tool_call_id: move.id, name: move.name, content: move.result, error: move.error };
}
