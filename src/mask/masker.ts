import type { ContextItem, Interaction, Metrics, ToolCall, Turn } from '../domain/interaction.ts';
import type { JsonObject } from '../domain/json.ts';
import { isVersionKey } from '../domain/labels.ts';
import type { Masked } from '../domain/masked.ts';
import { Finder } from './finder.ts';
import { createIdCheck, ID_FIELDS, type PersonalIds, withoutPersonalNumbers } from './ids.ts';
import { NO_FIELD } from './keys.ts';
import { KnownValues } from './known-values.ts';
import { keySeparator, type Later, Masking } from './masking.ts';
import { asOneSearch } from './pattern.ts';
import type { MaskedRange } from './ranges.ts';
import type { MaskSettings } from './settings.ts';

export { placeholdersIn } from './placeholders.ts';

export interface MaskResult {
  masked: Masked<Interaction>;
  /** The distinct values that the producer failed to mask, counted by kind. */
  found: Record<string, number>;
  /** The ids that hold personal data, which in `masked` are placeholders. The store puts their hashes there. */
  personalIds?: PersonalIds;
  /** Masks a text about this record, knowing every personal value that the record holds. */
  maskText(text: string): Masked<string>;
}

export interface Masker {
  /**
   * `source` is the record as it was sent: a field that is not kept, such as `customer_name`, says what to hide. So
   * does `origin`, the interaction that `raw` was built from.
   */
  interaction(raw: Interaction, source: Record<string, unknown>, origin?: Interaction): MaskResult;
  text(text: string): Masked<string>;
  /** Any plain data. Keys that are undefined are dropped. */
  json<T>(value: T): Masked<T>;
  /** The value of a slice, or of a version under its `versionKey`. */
  label(key: string, value: string): string;
  metrics(metrics: Metrics): Metrics;
  isPersonalId(id: string): boolean;
  /** The personal values in a plain text, in order. */
  find(text: string): Omit<MaskedRange, 'spelling'>[];
  /** What a fingerprint must cover. */
  rules: JsonObject;
}

export function createMasker(settings: MaskSettings): Masker {
  const finder = new Finder(settings);
  const isPersonalId = createIdCheck(finder, settings.patterns);
  return {
    interaction(raw, source, origin = raw) {
      const known = new KnownValues();
      const masking = new Masking(finder, known);
      const masked = asOneSearch(() => {
        masking.learnFrom(source);
        if (origin !== raw) readInteraction(masking, origin);
        return readInteraction(masking, raw)() as Masked<Interaction>;
      });
      const found = Object.fromEntries(masking.found);
      const personal = ID_FIELDS.filter((field) => raw[field] && isPersonalId(raw[field], known));
      const personalIds = personal.length > 0 ? Object.fromEntries(personal.map((id) => [id, raw[id]])) : undefined;
      for (const [at, field] of personal.entries()) masked[field] = `[ID_${at + 1}]`;
      if (personalIds) found.id = personal.length;
      const metrics = withoutPersonalNumbers(masked.metrics, finder, known);
      if (metrics !== masked.metrics) found.metric = Object.keys(masked.metrics).length - Object.keys(metrics).length;
      masked.metrics = metrics;
      const maskText = (text: string) => masking.value(text)() as Masked<string>;
      return { masked, found, personalIds, maskText };
    },
    text: (text) => new Masking(finder).value(text)() as Masked<string>,
    json: <T>(value: T) => new Masking(finder).value(JSON.parse(JSON.stringify(value)))() as Masked<T>,
    label: (key, value) => new Masking(finder).label(value, isVersionKey(key) ? 'version' : key)(),
    metrics: (metrics) => withoutPersonalNumbers(metrics, finder),
    isPersonalId: (id) => isPersonalId(id),
    find(text) {
      const known = new KnownValues();
      const place = finder.learn(text, { field: NO_FIELD }, false, known);
      return finder.find(text, place, known).map(({ kind, start, end }) => ({ kind, start, end }));
    },
    // A grader's own fingerprint covers its phrases.
    rules: { keys: settings.keys, patterns: settings.patterns, allow: settings.allow },
  };
}

/** Every key is required, so a field added to a domain type does not compile until it is masked here. */
type Parts<T> = { [K in keyof Required<T>]: Later<T[K]> };

function whole<T>(parts: Parts<T>): Later<T> {
  return () => {
    const built: Partial<T> = {};
    for (const key in parts) {
      const value = parts[key]();
      if (value !== undefined) built[key] = value;
    }
    return built as T;
  };
}

function list<T>(items: readonly T[], read: (item: T) => Later<T>): Later<T[]> {
  const parts = items.map(read);
  return () => parts.map((part) => part());
}

function kept<T>(value: T): Later<T> {
  return () => value;
}

export function readInteraction(masking: Masking, raw: Interaction): Later<Interaction> {
  return whole<Interaction>({
    request_id: kept(raw.request_id),
    timestamp: kept(raw.timestamp),
    conversation_id: kept(raw.conversation_id),
    trace_id: kept(raw.trace_id),
    turn: kept(raw.turn),
    system: masking.standing(raw.system),
    earlier_turns: list(raw.earlier_turns, (turn) => whole<Turn>(turnParts(masking, turn))),
    ...turnParts(masking, raw),
    context: list(raw.context, ({ id, text }) =>
      whole<ContextItem>({ id: masking.value(id), text: masking.value(text) }),
    ),
    slices: readNamed(masking, raw.slices, (value, key) => masking.label(value, key)),
    // Under the word "version", 10.2.0.1 is not an IP address.
    versions: readNamed(masking, raw.versions, (value) => masking.label(value, 'version')),
    metrics: readNamed(masking, raw.metrics, kept),
    reference: masking.value(raw.reference),
  });
}

function turnParts(masking: Masking, turn: Turn): Parts<Turn> {
  return {
    input: masking.value(turn.input),
    tool_calls: list(turn.tool_calls, (call) =>
      whole<ToolCall>({
        name: masking.label(call.name),
        said: masking.value(call.said),
        arguments: masking.value(call.arguments, true),
        result: masking.value(call.result, true),
        error: masking.value(call.error, true),
      }),
    ),
    output: masking.value(turn.output),
  };
}

function readNamed<T>(
  masking: Masking,
  values: Readonly<Record<string, T>>,
  read: (value: T, key: string) => Later<T>,
): Later<Record<string, T>> {
  const entries = Object.entries(values).map(([key, value]) => ({ key: masking.label(key), value: read(value, key) }));
  return () => {
    const separate = keySeparator();
    return Object.fromEntries(entries.map(({ key, value }) => [separate(key()), value()]));
  };
}
