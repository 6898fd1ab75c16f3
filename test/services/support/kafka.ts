import { execFile } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import kafkajs, { type Admin, type Kafka, type Message } from 'kafkajs';
import { freePort, startDaemon } from './daemon.ts';
import { programPath } from './install.ts';

const run = promisify(execFile);
const JDK = 'default-jre-headless';
const PASSWORD = 'test-password';

export interface KafkaBroker {
  brokers: string[];
  /** A second listener, which demands SASL over TLS. These are settings, as a user would write them. */
  secure: { brokers: string[]; ssl: { ca: string }; sasl: { mechanism: 'plain'; username: string; password: string } };
  client: Kafka;
  admin<T>(use: (admin: Admin) => Promise<T>): Promise<T>;
  createTopic(topic: string, partitions?: number, settings?: Record<string, string>): Promise<void>;
  produce(topic: string, messages: (string | Message)[]): Promise<void>;
  /** All that a topic holds, apart from forwarders' announcements. It must have no transactions. */
  contents(topic: string): Promise<{ key?: string; value: string; headers: Record<string, string> }[]>;
  /** Writes one record a line with Apache's own console producer. */
  produceWithJava(topic: string, lines: string[], codec: 'none' | 'gzip' | 'snappy' | 'lz4' | 'zstd'): Promise<void>;
  /** Kills the broker, runs `whileDown`, and starts it again with the same ports and data. */
  restart(whileDown?: () => Promise<unknown>): Promise<void>;
  stop(): Promise<void>;
}

/** The jars named by kafka-pom.xml, fetched once from Maven Central. */
async function installJars(): Promise<string> {
  const pom = fileURLToPath(new URL('kafka-pom.xml', import.meta.url));
  const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'shadoweval-tests');
  const jars = join(cache, `kafka-${createHash('sha256').update(readFileSync(pom)).digest('hex').slice(0, 12)}`);
  if (existsSync(jars)) return jars;
  mkdirSync(cache, { recursive: true });
  const partial = mkdtempSync(`${jars}-partial-`);
  const goal = ['dependency:copy-dependencies', `-DoutputDirectory=${partial}`];
  // Maven's own cache is not safe for two test files at once.
  await run('flock', [cache, programPath('mvn', 'maven'), '-B', '-q', '-f', pom, ...goal]).catch((error) => {
    throw new Error(`Maven could not fetch Apache Kafka:\n${error.stdout}${error.stderr}`);
  });
  if (existsSync(jars)) rmSync(partial, { recursive: true });
  else renameSync(partial, jars);
  return jars;
}

async function makeCertificate(keystore: string, pem: string): Promise<void> {
  const keytool = (args: string, ...more: string[]) =>
    run(programPath('keytool', JDK), [...args.split(' '), '-keystore', keystore, '-storepass', PASSWORD, ...more]);
  await keytool('-genkeypair -keyalg EC -dname CN=test-broker -ext san=ip:127.0.0.1');
  await keytool('-exportcert -rfc', '-file', pem);
}

function serverProperties(folder: string, plain: string, secure: string, controller: string): string {
  return `
    process.roles=broker,controller
    node.id=1
    log.dirs=${folder}/data
    listeners=PLAINTEXT://${plain},SASL_SSL://${secure},CONTROLLER://${controller}
    advertised.listeners=PLAINTEXT://${plain},SASL_SSL://${secure},CONTROLLER://${controller}
    listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT
    controller.listener.names=CONTROLLER
    controller.quorum.bootstrap.servers=${controller}
    ssl.keystore.location=${folder}/broker.p12
    ssl.keystore.password=${PASSWORD}
    sasl.enabled.mechanisms=PLAIN
    listener.name.sasl_ssl.plain.sasl.jaas.config=\\
      org.apache.kafka.common.security.plain.PlainLoginModule required user_monitor="${PASSWORD}";
    auto.create.topics.enable=false
    broker.heartbeat.interval.ms=500
    broker.session.timeout.ms=4000
    group.initial.rebalance.delay.ms=0
    group.min.session.timeout.ms=1000
    log.cleaner.dedupe.buffer.size=4194304
    offsets.topic.num.partitions=1
    offsets.topic.replication.factor=1
    transaction.state.log.num.partitions=1
    transaction.state.log.replication.factor=1
    transaction.state.log.min.isr=1`;
}

/** A real Apache Kafka: one node in KRaft mode, on free loopback ports. */
export async function startKafka(): Promise<KafkaBroker> {
  const java = programPath('java', JDK);
  const jvm = ['-Xmx512m', '-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1', '-cp', `${await installJars()}/*`];
  const folder = mkdtempSync(join(tmpdir(), 'shadoweval-kafka-'));
  const address = async () => `127.0.0.1:${await freePort()}`;
  const [plain, secure, controller] = await Promise.all([address(), address(), address()]);
  const [properties, ca] = [join(folder, 'server.properties'), join(folder, 'ca.pem')];
  writeFileSync(properties, serverProperties(folder, plain, secure, controller));
  const format = ['format', '--standalone', '-t', `k${randomBytes(16).toString('base64url').slice(1)}`];
  await Promise.all([
    makeCertificate(join(folder, 'broker.p12'), ca),
    run(java, [...jvm, 'kafka.tools.StorageTool', ...format, '-c', properties]),
  ]);
  const boot = () =>
    startDaemon(java, [...jvm, 'kafka.Kafka', properties], (output) => output.includes('Kafka Server started'));
  let halt = await boot();

  const retry = { retries: 30, initialRetryTime: 100, maxRetryTime: 1000 };
  const client = new kafkajs.Kafka({ brokers: [plain], logLevel: kafkajs.logLevel.NOTHING, retry });
  const admin: KafkaBroker['admin'] = async (use) => {
    const connection = client.admin();
    await connection.connect();
    return use(connection).finally(() => connection.disconnect());
  };

  return {
    brokers: [plain],
    secure: { brokers: [secure], ssl: { ca }, sasl: { mechanism: 'plain', username: 'monitor', password: PASSWORD } },
    client,
    admin,
    createTopic: (topic, numPartitions = 1, settings = {}) =>
      admin(async (connection) => {
        const configEntries = Object.entries(settings).map(([name, value]) => ({ name, value }));
        // A new topic reaches the broker a moment after the controller, and kafkajs's own wait fails in that moment.
        await connection.createTopics({ topics: [{ topic, numPartitions, configEntries }], waitForLeaders: false });
        for (let tries = 1; ; tries++) {
          try {
            await connection.fetchTopicOffsets(topic);
            return;
          } catch (error) {
            if (tries === 100) throw error;
            await sleep(100);
          }
        }
      }),
    async produce(topic, messages) {
      const producer = client.producer();
      await producer.connect();
      try {
        for (let from = 0; from < messages.length; from += 100) {
          const part = messages.slice(from, from + 100).map((value) => (typeof value === 'string' ? { value } : value));
          await producer.send({ topic, messages: part });
        }
      } finally {
        await producer.disconnect();
      }
    },
    async contents(topic) {
      const ends = await admin((connection) => connection.fetchTopicOffsets(topic));
      const total = ends.reduce((sum, { high }) => sum + Number(high), 0);
      const messages = [];
      const consumer = client.consumer({ groupId: randomBytes(8).toString('hex'), maxWaitTimeInMs: 50 });
      await consumer.subscribe({ topic, fromBeginning: true });
      await consumer.run({ eachMessage: async ({ message }) => void messages.push(message) });
      while (messages.length < total) await sleep(20);
      await consumer.disconnect();
      return messages
        .filter(({ value }) => value !== null)
        .map(({ key, value, headers }) => ({
          key: key?.toString(),
          value: value.toString(),
          headers: Object.fromEntries(Object.entries(headers).map(([name, text]) => [name, String(text)])),
        }));
    },
    async produceWithJava(topic, lines, codec) {
      const producer = run(java, [
        ...jvm,
        '-Dfile.encoding=UTF-8',
        '-Dorg.slf4j.simpleLogger.defaultLogLevel=error',
        'org.apache.kafka.tools.ConsoleProducer',
        ...['--bootstrap-server', plain, '--topic', topic, '--compression-codec', codec, '--batch-size', '262144'],
      ]);
      producer.child.stdin?.end(`${lines.join('\n')}\n`);
      await producer;
    },
    async restart(whileDown) {
      await halt();
      try {
        await whileDown?.();
      } finally {
        halt = await boot();
      }
    },
    async stop() {
      await halt();
      rmSync(folder, { recursive: true });
    },
  };
}
