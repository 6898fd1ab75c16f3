import type { Fragment, Move } from '../../domain/trace.ts';
import { DAMAGE, isHidden } from './damage.ts';

export interface SpanNode extends Fragment {
  parent?: SpanNode;
  /** Whether it ran under an ignored span, a tool or a model call. */
  inside?: (typeof ENCLOSING)[number];
}

/** Under several, the first of these counts. */
const ENCLOSING = ['ignored', 'tool', 'model'] as const;

export function hasText(move: Move): boolean {
  const text = 'text' in move ? move.text : move.kind === 'result' ? move.result : '';
  return text !== '' && !isHidden(text);
}

const isWhole = ({ input, output, damage }: SpanNode): boolean =>
  !damage && input?.some(hasText) === true && output?.some((move) => move.kind === 'call' || hasText(move)) === true;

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
    if (!node.input || !node.output) node.damage ??= own.find(({ damage }) => damage)?.damage;
    node.stop ??= own.find(({ stop }) => stop)?.stop;
    node.input ??= own.flatMap(({ input }) => input ?? []);
    node.output ??= own.flatMap(({ output }) => output ?? []);
    nodes.set(spanId, node);
  }

  // Downwards from the tops, so that spans which name each other as parents are linked to nothing.
  const children = Map.groupBy(nodes.values(), (node) => node.parentId);
  const reached = [...nodes.values()].filter(({ parentId }) => !nodes.has(parentId ?? ''));
  for (const parent of reached) {
    for (const child of children.get(parent.spanId) ?? []) {
      child.parent = parent;
      reached.push(child);
    }
  }
  for (const node of reached) if (node.role === 'model' && node.parent) replaceWrappers(node);

  const ends = new Map<SpanNode, number>();
  for (const node of reached) {
    const { parent } = node;
    node.inside = parent && ENCLOSING.find((role) => role === parent.inside || role === parent.role);
    if (node.role !== 'agent' || node.inside !== 'model') continue;
    // Early versions of ADK keep a call's span open while the agent that it handed over to is at work.
    node.inside = undefined;
    for (const above of ancestorsOf(node)) if (above.role === 'model' && !ends.has(above)) ends.set(above, node.start);
  }
  const endOf = (node: SpanNode): number => ends.get(node) ?? node.end;
  return [...nodes.values()].sort((a, b) => endOf(a) - endOf(b) || a.start - b.start || (a.spanId < b.spanId ? -1 : 1));
}

/** Two instrumentations may each trace one call. The outer span counts, unless only the inner one has the text. */
function replaceWrappers(inner: SpanNode): void {
  if (inner.parent?.role === 'model') inner.parent.stop ??= inner.stop;
  if (!isWhole(inner)) return;
  for (let outer = inner.parent; outer && (outer.role ?? 'model') === 'model'; outer = outer.parent) {
    if (!outer.role) continue;
    if (isWhole(outer) || outer.damage === DAMAGE.failed) return;
    inner.model ??= outer.model;
    inner.inputTokens ??= outer.inputTokens;
    inner.outputTokens ??= outer.outputTokens;
    Object.assign(outer, { role: undefined, damage: undefined });
  }
}

/**
 * The span at which the agent's work began. One whose parent is in another process is that only if nothing else lacks
 * its parent, and a model was called: otherwise it may be a service that the agent called, and the agent still at work.
 */
export function rootOf(spans: readonly Fragment[]): Fragment | undefined {
  const root = spans.find(({ parentId }) => parentId === '');
  if (root) return root;
  const ids = new Set(spans.filter(({ parentId }) => parentId !== undefined).map(({ spanId }) => spanId));
  const tops = spans.filter(({ spanId, parentId }) => !ids.has(parentId ?? spanId));
  const isCalled = spans.some(({ role }) => role === 'model' || role === 'agent' || role === 'ignored');
  return isCalled && tops.every(({ isEntry }) => isEntry) ? tops.toSorted((a, b) => a.end - b.end).at(-1) : undefined;
}

/** From the top down to the node's parent. */
export function ancestorsOf(node: SpanNode): SpanNode[] {
  const ancestors: SpanNode[] = [];
  for (let above = node.parent; above; above = above.parent) ancestors.push(above);
  return ancestors.reverse();
}
