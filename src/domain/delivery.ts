/** One would-be record, as a source hands it over. */
export type Delivery = {
  /** Where its sender would look for it, such as `line 7` or `agent.interactions[2] offset 41`. */
  place: string;
  /** When the transport says that it was written. Used if the record has no timestamp. */
  sentAt?: number;
  /** The request id, where the transport carries it. It overrules the record's, and spares reading an unsampled one. */
  requestId?: string;
  /** The sampling rate of the `forward` process that passed it on. */
  forwardedRate?: number;
  /** The ids that it replaced with hashes, sealed with `forward.secret`. */
  sealedIds?: string;
} & Content;

type Content =
  /** JSON, not yet parsed. */
  | { text: string }
  /** JSON, not yet even decoded. */
  | { bytes: Buffer }
  | { value: unknown }
  /** One OTLP export request, in protobuf or JSON. It may hold parts of many interactions. */
  | { otlp: Buffer; signal: 'traces' | 'logs' }
  /** A CSV row by its headers. Every value is text, and the delimiter tells whether to expect decimal commas. */
  | { row: Record<string, string>; delimiter?: string }
  /** Why the source could not frame it. It is counted as invalid. */
  | { problem: string; code?: 'too_large' };

/** Received = invalid + sampled_out + duplicate + pending + graded, at every commit. */
export interface Counts {
  received: number;
  invalid: number;
  sampled_out: number;
  duplicate: number;
  pending: number;
  graded: number;
}

export interface Rejection {
  /** The delivery's position in its batch. */
  index: number;
  place: string;
  /** One of a few fixed causes, such as `bad_json`. */
  code: string;
  /** The cause and the remedy. It never quotes the record. */
  error: string;
}

export interface Receipt {
  stored: number;
  sampled_out: number;
  duplicate: number;
  rejected: Rejection[];
}

/**
 * The one way in. It resolves after the synced commit, so the source may then acknowledge. It rejects, with
 * `Overloaded` or a storage error, only when nothing of the batch was stored or counted.
 */
export type Admit = (deliveries: readonly Delivery[]) => Promise<Receipt>;
