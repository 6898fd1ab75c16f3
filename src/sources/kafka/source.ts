import type { KafkaSettings } from '../../config/kafka.ts';
import { backOff, pause, unlessAborted } from '../../domain/async.ts';
import { type Clock, SECOND } from '../../domain/time.ts';
import { openClient } from './client.ts';
import { registerCodecs } from './codecs.ts';
import { consume, type Reader } from './consume.ts';
import { explainFailure } from './failure.ts';
import { readOffsets } from './offsets.ts';
import { type PartitionLag, ReadProgress } from './progress.ts';

const SURVEY_INTERVAL = SECOND;
const LONGEST_BACK_OFF = 10 * SECOND;

export interface KafkaSource {
  /** Whether the consumer is fetching and the brokers answer. */
  ready(): boolean;
  /**
   * A time before which everything in every partition has been admitted: a second or two ago when caught up. It is 0
   * until the backlog found at the start has been read, since nothing says how old that backlog is.
   */
  readUpTo(): number;
  /** As last seen; empty until the brokers have answered once. */
  lag(): PartitionLag[];
  /** Once this resolves, `admit` is not running and is not called again. */
  stop(): Promise<void>;
}

interface SourceOptions extends Reader {
  clock: Clock;
  /** What the forwarders read. A record that they have yet to pass on is not read either. */
  upstream?: KafkaSettings;
}

/** Returns at once, and keeps trying for as long as it takes. */
export function startKafkaSource(options: SourceOptions): KafkaSource {
  const { settings, upstream, log, clock } = options;
  const stopping = new AbortController();
  const { signal } = stopping;
  const progress = new ReadProgress();
  const forwarded = new ReadProgress();
  const working = { consumer: false, offsets: false };
  registerCodecs(settings.max_batch_size);

  async function keepRunning(part: keyof typeof working, run: (onSuccess: () => void) => Promise<never>) {
    for (let failures = 0; !signal.aborted; failures++) {
      await run(() => {
        if (!working[part]) log.info({ part, group: settings.group }, 'kafka: connected');
        working[part] = true;
        failures = 0;
      }).catch((error: unknown) => signal.aborted || log.error({ part }, explainFailure(error, settings)));
      working[part] = false;
      await backOff(failures, LONGEST_BACK_OFF, signal);
    }
  }

  /** Apart from the consumer, so that lag keeps growing in plain sight while the consumer is stuck. */
  async function survey(onSuccess: () => void): Promise<never> {
    const { kafka, close } = openClient(settings, log);
    const admin = kafka.admin();
    try {
      for (;;) {
        signal.throwIfAborted();
        const at = clock();
        if (upstream) forwarded.note(at, await unlessAborted(readOffsets(admin, upstream), signal));
        // Whatever the forwarders have passed by now lies before the ends that are read next.
        progress.note(upstream ? forwarded.readUpTo : at, await unlessAborted(readOffsets(admin, settings), signal));
        onSuccess();
        await pause(SURVEY_INTERVAL, signal);
      }
    } finally {
      await close(admin);
    }
  }

  const finished = Promise.all([
    keepRunning('consumer', (onSuccess) => consume(options, signal, onSuccess)),
    keepRunning('offsets', survey),
  ]);

  return {
    ready: () => working.consumer && working.offsets && !signal.aborted,
    readUpTo: () => progress.readUpTo,
    lag: () => [...forwarded.lag, ...progress.lag],
    async stop() {
      stopping.abort();
      await finished;
    },
  };
}
