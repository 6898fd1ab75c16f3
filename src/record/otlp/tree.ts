import type { Fragment } from '../../domain/trace.ts';

export interface SpanNode extends Fragment {
  parent?: SpanNode;
  /** Whether it ran under an ignored span, a tool or a model call. */
  inside?: (typeof ENCLOSING)[number];
}

/** Under several, the first of these counts. */
const ENCLOSING = ['ignored', 'tool', 'model'] as const;

/** The spans in the order in which they ended, each with its message events and its parent. */
export function treeOf(fragments: readonly Fragment[]): SpanNode[] {
  const nodes = new Map<string, SpanNode>();
  for (const span of fragments) if (span.parentId !== undefined) nodes.set(span.spanId, { ...span });
  const events = new Map<string, Fragment[]>();
  for (const event of fragments.filter(({ parentId }) => parentId === undefined).sort((a, b) => a.start - b.start)) {
    events.getOrInsert(event.spanId, []).push(event);
  }
  for (const [spanId, own] of events) {
    const node: SpanNode = nodes.get(spanId) ?? { spanId, start: own[0]?.start ?? 0, end: own.at(-1)?.end ?? 0 };
    node.role ??= 'model';
    node.input ??= own.flatMap(({ input }) => input ?? []);
    node.output ??= own.flatMap(({ output }) => output ?? []);
    node.damage ??= own.find(({ damage }) => damage)?.damage;
    nodes.set(spanId, node);
  }

  // Downwards from the tops, so that spans which name each other as parents are linked to nothing.
  const children = Map.groupBy(nodes.values(), (node) => node.parentId);
  const reached = [...nodes.values()].filter(({ parentId }) => !nodes.has(parentId ?? ''));
  for (const parent of reached) {
    for (const child of children.get(parent.spanId) ?? []) {
      child.parent = parent;
      child.inside = ENCLOSING.find((role) => role === parent.inside || role === parent.role);
      reached.push(child);
    }
  }
  return [...nodes.values()].sort((a, b) => a.end - b.end || a.start - b.start || (a.spanId < b.spanId ? -1 : 1));
}

/** From the top down to the node's parent. */
export function ancestorsOf(node: SpanNode): SpanNode[] {
  const ancestors: SpanNode[] = [];
  for (let above = node.parent; above; above = above.parent) ancestors.push(above);
  return ancestors.reverse();
}
