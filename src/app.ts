import { messageOf, UsageError } from './domain/errors.ts';
import { createAdmit } from './pipeline/admit.ts';
import { Loops } from './pipeline/loops.ts';
import { gradersStamp, type Monitor } from './pipeline/monitor.ts';
import { ProcessLock } from './store/lock.ts';
import { createServer } from './web/server.ts';

export interface App {
  url: string;
  /** Stops taking records, lets commits that are under way finish, and frees the database for another owner. */
  stop(): Promise<void>;
}

/** How long open requests are given to finish once `stop` is called. */
const GRACE_MS = 5000;
/** A command that looks for a running `serve` holds its lock for an instant. */
const PROBE_MS = 500;

/** Starts the sidecar: the sources, the loops behind them, and the server. */
export async function startApp(monitor: Monitor): Promise<App> {
  const { config, store, log, clock } = monitor;
  const stopping = new AbortController();
  const readUpTo = (): number => kafka?.readUpTo() ?? clock();
  const loops = new Loops(monitor, readUpTo);
  const admit = createAdmit(monitor, { source: 'live', onStored: () => loops.wake() });
  const server = createServer(monitor, {
    admit,
    readUpTo,
    lag: () => kafka?.lag() ?? [],
    obstacles: () => [
      ...(loops.running ? [] : ['Another command is grading in this database. The monitor takes over when it ends.']),
      ...(kafka?.ready() === false ? ['Kafka is not being read. The log has the cause.'] : []),
    ],
  });

  const serving = new ProcessLock(store.path, 'serve');
  if (!serving.acquire(PROBE_MS))
    throw new UsageError(`${store.path}: another \`serve\` is using this database. Stop it first.`);
  store.write(() => store.ledger.setFact('served_graders', gradersStamp(monitor)));
  // Loaded only when it is used, as kafkajs is slow to load and holds on to memory.
  const kafkaModule = config.kafka && (await import('./ingest/kafka/source.ts'));
  const kafka = config.kafka && kafkaModule?.startKafkaSource({ settings: config.kafka, admit, log, clock });
  const looping = loops.run(stopping.signal);

  const stop = async (): Promise<void> => {
    const deadline = setTimeout(() => server.server.closeAllConnections(), GRACE_MS);
    stopping.abort();
    await Promise.all([server.close(), kafka?.stop(), looping]);
    clearTimeout(deadline);
    serving.release();
  };

  try {
    return { url: await server.listen({ host: config.http.host, port: config.http.port }), stop };
  } catch (error) {
    await stop();
    throw new UsageError(
      `Cannot listen on ${config.http.host}:${config.http.port}: ${messageOf(error)}. Choose another port.`,
    );
  }
}
