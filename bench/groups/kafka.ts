import { randomUUID } from 'node:crypto';
import { startKafka } from '../../test/services/support/kafka.ts';
import { withCeiling } from '../support/ceiling.ts';
import { type Group, seconds } from '../support/group.ts';
import { untilGraded, withServer } from '../support/product.ts';
import { againstCeiling } from '../support/throughput.ts';

const PARTITIONS = 4;

/** Both clocks start once the process is up, so both include joining the group. */
export const kafka: Group = {
  about: `a backlog in ${PARTITIONS} partitions of a real broker, beside a kafkajs consumer that only parses it`,
  async run() {
    const broker = await startKafka();
    const { brokers } = broker;
    return againstCeiling(async (lines) => {
      const topic = randomUUID();
      await broker.createTopic(topic, PARTITIONS);
      await broker.produce(topic, lines);
      return {
        product: (settings) =>
          withServer({ ...settings, kafka: { brokers, topics: [topic], group: randomUUID() } }, (url) =>
            seconds(() => untilGraded(url, lines.length)),
          ),
        ceiling: () =>
          withCeiling('kafka', [String(brokers[0]), topic, randomUUID(), String(lines.length)], async (next) => {
            await next();
            return seconds(next);
          }),
      };
    }).finally(() => broker.stop());
  },
};
