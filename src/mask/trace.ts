import { createHmac } from 'node:crypto';
import type { ToolCall } from '../domain/interaction.ts';
import type { Labels } from '../domain/labels.ts';
import type { Masked } from '../domain/masked.ts';
import type { Fragment, Move } from '../domain/trace.ts';
import { Finder, type Place } from './finder.ts';
import { KnownValues } from './known-values.ts';
import { type Later, Masking } from './masking.ts';
import { Numbering, placeholdersIn } from './placeholders.ts';
import { type MaskedRange, rewriteRanges } from './ranges.ts';
import type { MaskSettings } from './settings.ts';
import { identityOf } from './spelling.ts';

/** 24 bits: two values of one trace are all but never confused, and a card number cannot be worked back from them. */
const TOKEN_DIGITS = 6;
const TRACES_REMEMBERED = 20_000;

type Learnt = Map<string, [kind: string, value: string]>;

/** Known values that can be listed, to be known again in the trace's next batch. */
class ListedValues extends KnownValues {
  constructor(readonly learnt: Learnt = new Map()) {
    super();
    for (const [kind, value] of learnt.values()) super.add(kind, value);
  }

  override add(kind: string, value: string): void {
    // A copy, since a piece of a string keeps the whole request in memory.
    if (!this.learnt.has(`${kind} ${value}`))
      this.learnt.set(structuredClone(`${kind} ${value}`), structuredClone([kind, value]));
    super.add(kind, value);
  }
}

/** Gives each value a kind of its own, its token, which `Masking` then writes as `[V3FA91C_1]`. */
class TokenFinder extends Finder {
  trace = { key: '', tokens: {} as Record<string, string> };

  override find(text: string, place: Place, known: KnownValues): MaskedRange[] {
    const { key, tokens } = this.trace;
    return super.find(text, place, known).map(({ kind, spelling, start, end }) => {
      const identity = identityOf(kind, spelling ?? text.slice(start, end));
      const token = `v${createHmac('sha256', key).update(`${kind} ${identity}`).digest('hex').slice(0, TOKEN_DIGITS)}`;
      tokens[token] = kind;
      return { kind: token, spelling: token, start, end };
    });
  }
}

/**
 * Masks a trace piece by piece. Counting values from 1 in each batch would give two different cards one placeholder, so
 * a value becomes a token that depends only on the value, the trace and a secret. `numberTokens` counts them at the end.
 */
export class TraceMasker {
  readonly #finder: TokenFinder;
  /** The values that stood under personal keys, by trace. They are unmasked, so they are held in memory only. */
  readonly #learnt = new Map<string, Learnt>();

  constructor(
    settings: MaskSettings,
    private readonly secret: string,
  ) {
    this.#finder = new TokenFinder(settings);
  }

  mask(traceId: string, fragments: readonly Fragment[]): Masked<Fragment>[] {
    const known = new ListedValues(this.#learnt.get(traceId));
    const trace = { key: `${this.secret} ${traceId}`, tokens: {} };
    this.#finder.trace = trace;
    const masking = new Masking(this.#finder, known);
    const masked = fragments.map((fragment) => readFragment(masking, fragment)).map((write) => write());
    if (known.learnt.size > 0) this.#learnt.set(traceId, known.learnt);
    if (this.#learnt.size > TRACES_REMEMBERED) this.forget(this.#learnt.keys().next().value ?? '');
    const hasTokens = Object.keys(trace.tokens).length > 0;
    return masked.map((fragment) => (hasTokens ? withTokens(fragment, trace.tokens) : fragment) as Masked<Fragment>);
  }

  /** Hides in the earlier spans what only a later one showed to be personal. */
  maskAgain(traceId: string, fragments: Masked<Fragment>[]): Masked<Fragment>[] {
    return this.#learnt.has(traceId) ? this.mask(traceId, fragments) : fragments;
  }

  forget(traceId: string): void {
    this.#learnt.delete(traceId);
  }
}

function withTokens(fragment: Fragment, kinds: Record<string, string>): Fragment {
  const tokens = { ...fragment.tokens };
  for (const { kind: token } of placeholdersIn(JSON.stringify(fragment))) {
    if (Object.hasOwn(kinds, token)) tokens[token] = String(kinds[token]);
  }
  return { ...fragment, tokens };
}

/** Turns tokens into the placeholders of an ordinary record, counted from 1. */
export function numberTokens<T>(value: T, kinds: Record<string, string>): T {
  const json = JSON.stringify(value);
  const numbering = new Numbering();
  numbering.reserve(json);
  return JSON.parse(
    rewriteRanges(json, placeholdersIn(json), ({ kind: token }) =>
      Object.hasOwn(kinds, token) ? numbering.placeholder(String(kinds[token]), token) : undefined,
    ),
  );
}

function readFragment(masking: Masking, fragment: Fragment): Later<Fragment> {
  const input = fragment.input?.map((move) => readMove(masking, move));
  const output = fragment.output?.map((move) => readMove(masking, move));
  const question = masking.value(fragment.question);
  const context = fragment.context?.map(({ id, text }) => ({ id: masking.value(id), text: masking.value(text) }));
  const model = fragment.model === undefined ? undefined : masking.label(fragment.model, 'version');
  const slices = readLabels(masking, fragment.slices);
  const versions = readLabels(masking, fragment.versions, 'version');
  const metrics = Object.entries(fragment.metrics ?? {}).map(([key, value]) => ({ key: masking.label(key), value }));
  return () => ({
    ...fragment,
    input: input?.map((write) => write()),
    output: output?.map((write) => write()),
    question: question(),
    context: context?.map(({ id, text }) => ({ id: id(), text: text() })),
    model: model?.(),
    slices: slices(),
    versions: versions(),
    metrics: fragment.metrics && Object.fromEntries(metrics.map(({ key, value }) => [key(), value])),
  });
}

function readLabels(masking: Masking, labels: Labels | undefined, field?: string): Later<Labels | undefined> {
  const pairs = Object.entries(labels ?? {}).map(([key, value]) => ({
    key: masking.label(key),
    value: masking.label(value, field ?? key),
  }));
  return () => labels && Object.fromEntries(pairs.map(({ key, value }) => [key(), value()]));
}

function readMove(masking: Masking, move: Move): Later<Move> {
  if ('text' in move) {
    const text = masking.value(move.text);
    return () => ({ kind: move.kind, text: text() });
  }
  const part: Partial<ToolCall> = move.kind === 'call' ? move.call : move;
  const name = masking.label(part.name ?? '');
  const input = masking.value(part.arguments, true);
  const result = masking.value(part.result, true);
  const error = masking.value(part.error, true);
  return () => {
    const outcome = { name: name(), result: result(), error: error() };
    return move.kind === 'call'
      ? { kind: 'call', id: move.id, call: { ...outcome, arguments: input() ?? {} } }
      : { kind: 'result', id: move.id, ...outcome, result: outcome.result ?? null };
  };
}
