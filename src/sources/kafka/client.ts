import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import net, { type Socket } from 'node:net';
import tls, { type ConnectionOptions } from 'node:tls';
import kafkajs, { type Kafka, type LogEntry, type SASLOptions } from 'kafkajs';
import type { KafkaSettings } from '../../config/kafka.ts';
import { inTime } from '../../domain/async.ts';
import { messageOf, UsageError } from '../../domain/errors.ts';
import type { Log } from '../../domain/log.ts';
import { MINUTE, SECOND } from '../../domain/time.ts';

/** Short, because whoever uses a client starts again with a new one when it fails. */
export const RETRY = { retries: 4, initialRetryTime: 100, maxRetryTime: SECOND, factor: 0.2, multiplier: 2 };
const GOODBYE_TIME = 3 * SECOND;

interface RequestQueue {
  pending: unknown[];
  scheduleCheckPendingRequests(this: RequestQueue): void;
}

// kafkajs 2.2.4 re-arms this timer with a negative delay when nothing is queued, waking every millisecond for good.
const queue: RequestQueue = createRequire(import.meta.url)('kafkajs/src/network/requestQueue').prototype;
const scheduleCheck = queue.scheduleCheckPendingRequests;
queue.scheduleCheckPendingRequests = function () {
  if (this.pending.length > 0) scheduleCheck.call(this);
};

function tlsOptions(ssl: KafkaSettings['ssl']): ConnectionOptions | boolean {
  if (typeof ssl === 'boolean') return ssl;
  const read = (name: keyof typeof ssl) => {
    try {
      return ssl[name] && readFileSync(ssl[name]);
    } catch (error) {
      throw new UsageError(`kafka.ssl.${name}: ${messageOf(error)}. Give the path of a readable PEM file.`);
    }
  };
  return { ca: read('ca'), cert: read('cert'), key: read('key') };
}

/** These report every single attempt. The failure that ends the attempts is thrown, and logged once with its remedy. */
const CHATTY = /^(Connection|BrokerPool|Cluster|Consumer$|SASL|SCRAM)/;

function forward(log: Log, { namespace, level, log: { message, topic, partition } }: LogEntry): void {
  // The other fields, and the lower levels, may hold payloads.
  if (level <= kafkajs.logLevel.WARN && !CHATTY.test(namespace)) log.warn({ topic, partition }, `kafka: ${message}`);
}

export interface Client {
  kafka: Kafka;
  /** Gives a consumer or an admin a moment to say goodbye, then cuts whatever is still connected. */
  close(user: { disconnect(): Promise<void> }): Promise<void>;
}

/** kafkajs cannot cancel a request, and a silent broker would hold a shutdown for a minute. So we keep the sockets. */
export function openClient(settings: KafkaSettings, log?: Log): Client {
  const sockets = new Set<Socket>();
  let closed = false;
  const cut = (socket: Socket) => socket.destroy(new Error('the client was closed'));

  const kafka = new kafkajs.Kafka({
    brokers: settings.brokers,
    clientId: settings.client_id,
    ssl: tlsOptions(settings.ssl),
    sasl: settings.sasl as SASLOptions | undefined,
    connectionTimeout: 5 * SECOND,
    retry: RETRY,
    logLevel: kafkajs.logLevel.WARN,
    logCreator: () => (entry) => log && !closed && forward(log, entry),
    socketFactory({ host, port, ssl, onConnect }) {
      const socket = ssl
        ? tls.connect({ host, port, servername: net.isIP(host) ? undefined : host, ...ssl }, onConnect)
        : net.connect({ host, port }, onConnect);
      sockets.add(socket.setKeepAlive(true, MINUTE).once('close', () => sockets.delete(socket)));
      return closed ? cut(socket) : socket;
    },
  });

  return {
    kafka,
    async close(user) {
      await inTime(user.disconnect(), GOODBYE_TIME).catch(() => {});
      closed = true;
      sockets.forEach(cut);
    },
  };
}
