import { carryOverBaseline } from '../baseline/upgrade.ts';
import { monitorsView } from '../config/forward.ts';
import { messageOf, UsageError } from '../domain/errors.ts';
import { largestRate } from '../domain/sample-rates.ts';
import { gradersStamp, type Monitor } from '../monitor/monitor.ts';
import { createAdmit } from '../pipeline/admit/admit.ts';
import { Pipeline } from '../pipeline/pipeline.ts';
import { ProcessLock } from '../store/lock.ts';
import { drain, listen } from './listener.ts';
import { createServer } from './routes.ts';

export interface App {
  url: string;
  /** Stops taking records, lets commits that are under way finish, and frees the database for another owner. */
  stop(): Promise<void>;
}

/** A command that looks for a running `serve` holds its lock for an instant. */
const PROBE_MS = 500;

/** Starts the sidecar: the sources, the loops behind them, and the server. */
export async function startApp(monitor: Monitor): Promise<App> {
  const { config, store, masker, log, clock } = monitor;
  const stopping = new AbortController();
  const readUpTo = (): number => kafka?.readUpTo() ?? clock();
  const pipeline = new Pipeline(monitor, readUpTo);
  const admit = createAdmit(monitor, { source: 'live', onStored: () => pipeline.wake() });
  const server = createServer(monitor, {
    admit,
    readUpTo,
    lag: () => kafka?.lag() ?? [],
    obstacles: () => [
      ...(pipeline.running
        ? []
        : ['Another command is grading in this database. The monitor takes over when it ends.']),
      ...(kafka?.ready() === false ? ['Kafka is not being read. The log has the cause.'] : []),
    ],
  });

  const serving = new ProcessLock(store.path, 'serve');
  if (!serving.acquire(PROBE_MS))
    throw new UsageError(`${store.path}: another \`serve\` is using this database. Stop it first.`);
  store.write(() => store.ledger.setFact('served_graders', gradersStamp(monitor)));
  // Loaded only when it is used, as kafkajs is slow to load and holds on to memory.
  const kafkaModule = config.kafka && (await import('../sources/kafka/source.ts'));
  const onForwarder = (rate: number): void => {
    if (rate < largestRate(config.sample, Object.values(config.graders)))
      store.write(() => store.ledger.setFact('low_forwarder_at', clock()));
  };
  const topics = config.kafka && monitorsView(config.kafka, config.forward);
  const kafka = topics && kafkaModule?.startKafkaSource({ ...topics, admit, masker, log, clock, onForwarder });
  const looping = pipeline.run(stopping.signal);
  const upgrading = carryOverBaseline(monitor, stopping.signal).catch(
    (error) =>
      stopping.signal.aborted || log.error({ error: messageOf(error) }, 'the baseline could not be measured again'),
  );

  const stop = async (): Promise<void> => {
    stopping.abort();
    await Promise.all([drain(server), kafka?.stop(), looping, upgrading]);
    serving.release();
  };

  return listen(server, config.http, stop);
}
