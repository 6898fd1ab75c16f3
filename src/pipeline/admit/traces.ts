import { setImmediate } from 'node:timers/promises';
import type { Receipt } from '../../domain/delivery.ts';
import type { Masked } from '../../domain/masked.ts';
import { isoOf, MINUTE } from '../../domain/time.ts';
import type { Fragment } from '../../domain/trace.ts';
import type { Monitor } from '../../monitor/monitor.ts';
import { OUR_FORM } from '../../record/fields.ts';
import { tooLarge } from '../../record/invalid.ts';
import { assemble } from '../../record/otlp/assemble.ts';
import { rootOf } from '../../record/otlp/tree.ts';
import { LIVE, type WaitingTrace } from '../../store/spans.ts';
import type { AdmitOptions } from './admit.ts';
import { storePrepared } from './commit.ts';
import { createPrepare, type Prepare, type PreparedBatch } from './prepare.ts';
import { traceMaskerOf } from './spans.ts';

const BATCH_TRACES = 100;
const BATCH_BYTES = 2 ** 21;

interface AssembledTrace {
  trace: WaitingTrace;
  fate: 'whole' | 'damaged' | 'no_model_call' | 'sampled_out';
  prepared: PreparedBatch;
}

/** Turns waiting traces into records, which then take the ordinary way in. */
export class Assembly {
  private readonly prepare: Prepare;

  constructor(
    private readonly monitor: Monitor,
    private readonly onStored?: AdmitOptions['onStored'],
  ) {
    this.prepare = createPrepare(monitor.reader, monitor.config);
  }

  /** Nothing could arrive while no monitor ran, so that time does not count against a trace. */
  resume(): void {
    const { store, clock, config } = this.monitor;
    store.write(() => store.spans.postpone(clock() + config.otlp.quiet, clock() + config.otlp.timeout));
  }

  /** The live traces that are due, or all those of one `replay`. */
  async run(reader: string, stop?: AbortSignal): Promise<Receipt[]> {
    const { store, clock } = this.monitor;
    const receipts: Receipt[] = [];
    const by = reader === LIVE ? clock() : Number.MAX_SAFE_INTEGER;
    while (!stop?.aborted) {
      const outcomes: AssembledTrace[] = [];
      let bytes = 0;
      const due = store.spans.due(reader, by, BATCH_TRACES);
      if (due.length === 0) break;
      for (const trace of due) {
        if (bytes >= BATCH_BYTES) break;
        bytes += trace.bytes;
        const fragments = store.spans.fragments(trace.traceId);
        if (reader === LIVE && trace.rooted && !trace.overflowed && !rootOf(fragments)) this.awaitRoot(trace.traceId);
        else outcomes.push(this.outcomeOf(trace, fragments));
      }
      if (outcomes.length > 0) receipts.push(this.commit(outcomes, reader));
      await setImmediate();
    }
    return receipts;
  }

  /** The span with a remote parent was not the agent's own, so the trace waits like any other that has no root. */
  private awaitRoot(traceId: string): void {
    const { store, clock, config } = this.monitor;
    store.writeUnsynced(() => {
      const trace = store.spans.trace(traceId);
      if (!trace) return;
      const dueAt = Math.max(trace.arrivedAt + config.otlp.timeout, clock() + config.otlp.quiet);
      store.spans.save({ ...trace, rooted: 0, dueAt }, trace);
    });
  }

  private outcomeOf(trace: WaitingTrace, stored: Masked<Fragment>[]): AssembledTrace {
    const { clock, config } = this.monitor;
    const { traceId } = trace;
    const { fragments, isPersonalId, fill } = traceMaskerOf(this.monitor).open(traceId, stored);
    const assembled = assemble(fragments, trace.overflowed === 1);
    if (!assembled) return { trace, fate: 'no_model_call', prepared: { sampled: [], sampledOut: 1, rejected: [] } };

    // The ids and labels take the ordinary way in, which samples by them. The content has been read and masked already.
    const timestamp = isoOf(assembled.end || trace.minute * MINUTE);
    const head = { ...OUR_FORM, request_id: traceId, trace_id: traceId, timestamp, ...assembled.labels, output: '' };
    const prepared = this.prepare([{ place: `trace ${traceId}`, value: head }], clock());
    const [sampled] = prepared.sampled;
    if (!sampled) return { trace, prepared, fate: prepared.sampledOut > 0 ? 'sampled_out' : 'damaged' };

    const { record, bytes, kinds } = fill(sampled.interaction, assembled.content);
    const isLarge = bytes > config.limits.record;
    if (!isLarge) sampled.interaction = record;
    sampled.ungradable = assembled.damage ?? (isLarge ? tooLarge(config.limits.record).problem : undefined);
    sampled.subjectHash = trace.subjectHash;
    const { conversation_id } = record;
    if (conversation_id && isPersonalId(conversation_id))
      sampled.personalIds = { ...sampled.personalIds, conversation_id };
    for (const kind of kinds) sampled.found[kind] = (sampled.found[kind] ?? 0) + 1;
    return { trace, prepared, fate: sampled.ungradable ? 'damaged' : 'whole' };
  }

  /** Not synced: the spans are deleted in the same commit, so after a power cut they are assembled again. */
  private commit(outcomes: AssembledTrace[], reader: string): Receipt {
    const { store, clock } = this.monitor;
    const { receipts, minutes } = store.writeUnsynced(() => {
      // Another process may have erased a trace meanwhile.
      const closed = outcomes.filter(({ trace }) => store.spans.close(trace.traceId, clock()));
      const all: PreparedBatch = {
        ofTraces: true,
        sampled: closed.flatMap(({ prepared }) => prepared.sampled),
        sampledOut: closed.reduce((sum, { prepared }) => sum + prepared.sampledOut, 0),
        rejected: closed.flatMap(({ prepared }) => prepared.rejected),
      };
      const stored = storePrepared(this.monitor, [all], reader);
      for (const { fate } of closed) store.ledger.add('traces', 1, fate);
      return stored;
    });
    for (const { trace } of outcomes) traceMaskerOf(this.monitor).forget(trace.traceId);
    if (minutes.length > 0) this.onStored?.(minutes);
    return receipts[0] as Receipt;
  }
}
