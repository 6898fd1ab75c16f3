import { setImmediate } from 'node:timers/promises';
import type { Receipt } from '../../domain/delivery.ts';
import { isoOf, MINUTE } from '../../domain/time.ts';
import type { Monitor } from '../../monitor/monitor.ts';
import { OUR_FORM } from '../../record/fields.ts';
import { assemble } from '../../record/otlp/assemble.ts';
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
      for (const trace of store.spans.due(reader, by, BATCH_TRACES)) {
        if (bytes < BATCH_BYTES) outcomes.push(this.outcomeOf(trace));
        bytes += trace.bytes;
      }
      if (outcomes.length === 0) break;
      receipts.push(this.commit(outcomes, reader));
      await setImmediate();
    }
    return receipts;
  }

  private outcomeOf(trace: WaitingTrace): AssembledTrace {
    const { store, clock } = this.monitor;
    const { traceId } = trace;
    const fragments = traceMaskerOf(this.monitor).maskAgain(traceId, store.spans.fragments(traceId));
    const assembled = assemble(fragments, trace.overflowed === 1);
    if (!assembled) return { trace, fate: 'no_model_call', prepared: { sampled: [], sampledOut: 1, rejected: [] } };

    const head = {
      ...OUR_FORM,
      request_id: traceId,
      trace_id: traceId,
      timestamp: isoOf(assembled.end || trace.minute * MINUTE),
    };
    const prepare = (content: object): PreparedBatch =>
      this.prepare([{ place: `trace ${traceId}`, value: { ...head, ...assembled.labels, ...content } }], clock());
    let prepared = prepare(assembled.content);
    const ungradable = assembled.damage ?? prepared.rejected[0]?.error;
    if (prepared.rejected.length > 0) prepared = prepare({ output: '' });
    for (const sampled of prepared.sampled) {
      sampled.ungradable = ungradable ?? sampled.ungradable;
      sampled.subjectHash = trace.subjectHash;
      for (const kind of assembled.masked) sampled.found[kind] = (sampled.found[kind] ?? 0) + 1;
    }
    return { trace, prepared, fate: prepared.sampledOut > 0 ? 'sampled_out' : ungradable ? 'damaged' : 'whole' };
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
