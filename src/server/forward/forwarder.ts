import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { isSeq } from 'yaml';
import { forwardersView } from '../../config/forward.ts';
import { IDLE_JUDGE, loadConfig } from '../../config/load.ts';
import type { Config } from '../../config/schema.ts';
import { YamlFile } from '../../config/yaml-file.ts';
import { pause } from '../../domain/async.ts';
import type { Admit } from '../../domain/delivery.ts';
import { messageOf, UsageError } from '../../domain/errors.ts';
import { isObject } from '../../domain/json.ts';
import type { Log } from '../../domain/log.ts';
import { type Clock, MINUTE, SECOND } from '../../domain/time.ts';
import { IdKey } from '../../mask/ids.ts';
import { routeBatches } from '../../sources/http/records.ts';
import { startKafkaSource } from '../../sources/kafka/source.ts';
import { TopicWriter } from '../../sources/kafka/writer.ts';
import { createBareServer, drain, type Listening, listen } from '../listener.ts';
import { Tokens } from '../tokens.ts';
import { scrapeForwarder } from './metrics.ts';
import { Relay } from './relay.ts';

const UNUSED = { database: null, gate: null, judge: IDLE_JUDGE };

/** As written, with their variables not yet looked up. */
function ingestTokens(path: string): unknown[] {
  const file = existsSync(path) ? new YamlFile(path).document : undefined;
  const tokens = file?.getIn(['auth', 'tokens']);
  const written: unknown[] = file && isSeq(tokens) ? tokens.toJS(file) : [];
  return written.filter((token) => isObject(token) && Array.isArray(token.roles) && token.roles.includes('ingest'));
}

/** The monitor's own file, read so that a pod needs neither the judge's key nor the tokens of people. */
export function loadForwarderConfig(path: string): Config {
  const tokens = ingestTokens(path);
  // Were the others dropped with none left, the route would be open to all.
  return loadConfig(path, process.env, tokens.length > 0 ? { ...UNUSED, auth: { tokens } } : UNUSED);
}

/** Starts a forwarder: HTTP, and `kafka.topics` if there are any, in; `forward.topic` out. */
export async function startForwarder(config: Config, log: Log, clock: Clock): Promise<Listening> {
  const { kafka, forward } = config;
  if (!kafka || !forward)
    throw new UsageError('The config does not say where to forward. Add a section: forward: { topic: …, secret: … }');
  const settings = forwardersView(kafka);
  const writer = new TopicWriter(settings, forward.topic, log);
  const relay = new Relay(config, new IdKey(forward.secret), writer, clock);
  const stopping = new AbortController();
  let writable = false;

  const fail = (error: unknown): void => {
    writable = false;
    if (!stopping.signal.aborted) log.error({ part: 'writer' }, messageOf(error));
  };
  const admit: Admit = async (deliveries) => {
    const receipt = await relay.admit(deliveries).catch((error: unknown) => {
      fail(error);
      throw error;
    });
    const [invalid] = receipt.rejected;
    if (invalid) log.warn({ place: invalid.place, code: invalid.code, error: invalid.error }, 'a record is invalid');
    return receipt;
  };

  /** An announcement is also the proof that the topic can be written, so one is tried every second while it cannot. */
  async function keepAnnouncing(): Promise<void> {
    for (let announcedAt = 0; !stopping.signal.aborted; await pause(SECOND, stopping.signal)) {
      if (writable && clock() - announcedAt < MINUTE) continue;
      announcedAt = clock();
      await relay.announce().then(() => (writable = true), fail);
    }
  }

  const obstacles = (): string[] => [
    ...(writable ? [] : ['forward.topic is not being written. The log has the cause.']),
    ...(source?.ready() === false ? ['Kafka is not being read. The log has the cause.'] : []),
  ];
  const server = createBareServer(config, log, new Tokens(config.auth.tokens, randomUUID(), clock), {
    obstacles,
    metrics: () => scrapeForwarder(config.service, relay, obstacles().length === 0, source?.lag() ?? []),
    onRefusal: (_route, status) => relay.noteRefusal(status),
  });
  routeBatches(server, config, { '/v1/interactions': admit });
  const source =
    settings.topics.length > 0 ? startKafkaSource({ settings, admit, masker: relay.masker, log, clock }) : undefined;
  const announcing = keepAnnouncing();

  return listen(server, config.http, async () => {
    stopping.abort();
    await Promise.all([drain(server), source?.stop()]);
    await writer.close();
    await announcing;
  });
}
