import { createHmac, randomBytes } from 'node:crypto';
import type { Interaction } from '../domain/interaction.ts';
import type { Masked } from '../domain/masked.ts';
import type { Fragment, TraceContent } from '../domain/trace.ts';
import { Finder, type Place } from './finder.ts';
import { readFragment, valuesOfContent, valuesOfFragment } from './fragment.ts';
import { holdsKnown } from './ids.ts';
import { KnownValues } from './known-values.ts';
import { readInteraction } from './masker.ts';
import { type Later, Masking } from './masking.ts';
import { asOneSearch } from './pattern.ts';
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

export interface OpenTrace {
  /** Masked with the present rules, and with all that the trace has shown to be personal. */
  fragments: Masked<Fragment>[];
  /** Whether an id holds a value that the trace has shown to be personal. */
  isPersonalId(id: string): boolean;
  /** The record with content that was put together from those fragments, its size, and the kind of each masked value. */
  fill(
    head: Masked<Interaction>,
    content: TraceContent,
  ): { record: Masked<Interaction>; bytes: number; kinds: string[] };
}

/**
 * Masks a trace piece by piece. Counting values from 1 in each batch would give two different cards one placeholder, so
 * a value becomes a token that depends only on the value, the trace and a secret. `numberTokens` counts them at the end.
 */
export class TraceMasker {
  readonly #finder: TokenFinder;
  /** The values that stood under personal keys, by trace. They are unmasked, so they are held in memory only. */
  readonly #learnt = new Map<string, { values: Learnt; stamp: string }>();
  /** Another process may have had other rules. */
  readonly #run = randomBytes(6).toString('base64url');
  #stamps = 0;

  constructor(
    settings: MaskSettings,
    private readonly secret: string,
  ) {
    this.#finder = new TokenFinder(settings);
  }

  mask(traceId: string, fragments: readonly Fragment[]): Masked<Fragment>[] {
    const { masked, tokens } = this.#masked(traceId, (masking) => {
      const parts = fragments.map((fragment) => readFragment(masking, fragment));
      return () => parts.map((write) => write());
    });
    const [stamp, hasTokens] = [this.#stampOf(traceId), Object.keys(tokens).length > 0];
    return masked.map((each) => ({ ...(hasTokens ? withTokens(each, tokens) : each), stamp }) as Masked<Fragment>);
  }

  /**
   * For assembly. A span is masked again only if a later one showed something to be personal, or another process
   * masked it. The record is masked again only if it has a text that no span has, such as two messages joined.
   */
  open(traceId: string, stored: Masked<Fragment>[]): OpenTrace {
    const fragments = [...stored];
    for (;;) {
      const stamp = this.#stampOf(traceId);
      const stale = [...fragments.entries()].filter(([, fragment]) => fragment.stamp !== stamp);
      if (stale.length === 0) break;
      const again = this.mask(
        traceId,
        stale.map(([, fragment]) => fragment),
      );
      for (const [index, [at]] of stale.entries()) fragments[at] = again[index] as Masked<Fragment>;
    }
    const seen = new Set<unknown>([undefined, '', true, ...fragments.flatMap(valuesOfFragment)]);

    const fill: OpenTrace['fill'] = (head, given) => {
      const kinds: Record<string, string> = Object.assign({}, ...fragments.map(({ tokens }) => tokens));
      let content = given;
      if (!valuesOfContent(given).every((value) => seen.has(value))) {
        const raw = { ...given, request_id: '', timestamp: '', slices: {}, versions: {}, metrics: {} };
        const { masked, tokens } = this.#masked(traceId, (masking) => readInteraction(masking, raw));
        const { turn, system, earlier_turns, input, tool_calls, output, context } = masked;
        content = { turn, system, earlier_turns, input, tool_calls, output, context };
        Object.assign(kinds, tokens);
      }
      const json = JSON.stringify(content);
      const record = { ...head, ...JSON.parse(numbered(json, kinds)) };
      return { record, bytes: Buffer.byteLength(json), kinds: Object.values(kinds) };
    };
    const isPersonalId = (id: string): boolean => holdsKnown(id, new ListedValues(this.#learnt.get(traceId)?.values));
    return { fragments, isPersonalId, fill };
  }

  #masked<T>(traceId: string, read: (masking: Masking) => Later<T>): { masked: T; tokens: Record<string, string> } {
    const known = new ListedValues(this.#learnt.get(traceId)?.values);
    const before = known.learnt.size;
    const trace = { key: `${this.secret} ${traceId}`, tokens: {} };
    this.#finder.trace = trace;
    const masked = asOneSearch(() => read(new Masking(this.#finder, known))());
    if (known.learnt.size > before)
      this.#learnt.set(traceId, { values: known.learnt, stamp: `${this.#run} ${++this.#stamps}` });
    if (this.#learnt.size > TRACES_REMEMBERED) this.forget(this.#learnt.keys().next().value ?? '');
    return { masked, tokens: trace.tokens };
  }

  #stampOf(traceId: string): string {
    return this.#learnt.get(traceId)?.stamp ?? this.#run;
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
  return JSON.parse(numbered(JSON.stringify(value), kinds));
}

function numbered(json: string, kinds: Record<string, string>): string {
  if (Object.keys(kinds).length === 0) return json;
  const numbering = new Numbering();
  numbering.reserve(json);
  return rewriteRanges(json, placeholdersIn(json), ({ kind: token }) =>
    Object.hasOwn(kinds, token) ? numbering.placeholder(String(kinds[token]), token) : undefined,
  );
}
