import { randomUUID } from 'node:crypto';
import { type KafkaBroker, startKafka } from '../../test/services/support/kafka.ts';
import { withChild } from '../support/child.ts';
import { type Group, type Report, scaled, seconds } from '../support/group.ts';
import { atLeast } from '../support/target.ts';
import { batchesOf, beside, DATABASES, fullLoad, type Pace, servedPace, settingsFor } from '../support/throughput.ts';
import { WORKLOADS, type Workload } from '../support/workload.ts';

const PARTITIONS = 4;
const MODES = [
  { id: 'value', work: 'parse', ceiling: 'parsing only' },
  { id: 'key', work: 'nothing', ceiling: 'doing nothing' },
];

/** Each mode has a topic of its own, or the million would take the second one's records for duplicates. */
async function compare(broker: KafkaBroker, workload: Workload, mode: (typeof MODES)[number], report: Report) {
  const [{ brokers }, topic, lines] = [broker, randomUUID(), workload.lines(scaled(100_000))];
  const records = lines.length;
  await broker.createTopic(topic, PARTITIONS);
  const producer = broker.client.producer();
  await producer.connect();
  const messages = lines.map((value) => ({ key: JSON.parse(value).request_id, value }));
  // The broker takes up to 1 MB a partition in one request.
  for (const batch of batchesOf(messages, Math.ceil((400 * records) / scaled(100_000))))
    await producer.send({ topic, messages: batch });
  await producer.disconnect();

  const consume = () =>
    withChild('ceilings/kafka', [String(brokers[0]), topic, randomUUID(), String(records), mode.work], async (next) => {
      await next();
      return { records, rate: records / (await seconds(next)) };
    });
  // The first reading warms the broker, which would otherwise be slow for whoever came first.
  await consume();
  const bare = await consume();
  const paces: Pace[] = [];
  for (const database of DATABASES) {
    const kafka = { brokers, topics: [topic], group: randomUUID(), request_id: mode.id === 'key' ? 'key' : undefined };
    const pace = await servedPace({ ...(await settingsFor(workload, database, 0.05)), kafka }, records);
    const row = { Records: workload.name, 'Id in the': mode.id, Database: database };
    report({ ...row, ...beside(pace, mode.ceiling, bare, atLeast(0.5)) });
    paces.push(pace);
  }
  return paces;
}

export const kafka: Group = {
  about: `A backlog in ${PARTITIONS} partitions of a real broker, at 5% sampling, beside a kafkajs consumer that stores
    nothing: one round. Both clocks start once the process is up, so both include joining the group.`,
  async run(report) {
    const broker = await startKafka();
    const paces: Pace[] = [];
    try {
      for (const workload of WORKLOADS)
        for (const mode of MODES) paces.push(...(await compare(broker, workload, mode, report)));
    } finally {
      await broker.stop();
    }
    report(fullLoad('in any of these', paces));
  },
};
