import type { Admin } from 'kafkajs';
import { type KafkaSettings, topicsRead } from '../../config/kafka.ts';
import { inTime } from '../../domain/async.ts';
import { UsageError } from '../../domain/errors.ts';
import { SECOND } from '../../domain/time.ts';
import { protocolError } from './failure.ts';

/** kafkajs would wait minutes for a broker that accepts connections and says nothing. */
const PATIENCE = 8 * SECOND;

export interface PartitionOffsets {
  topic: string;
  partition: number;
  /** The offset after the last readable record. */
  end: number;
  /** The next offset that the group will read. Everything before it was admitted, or is gone from the broker. */
  position: number;
  /** Whether the group has ever committed here. */
  committed: boolean;
}

export function unread({ end, position }: PartitionOffsets): number {
  return Math.max(0, end - position);
}

async function readTopic(admin: Admin, topic: string, groupId: string): Promise<PartitionOffsets[]> {
  const ranges = await admin.fetchTopicOffsets(topic).catch((error: unknown) => {
    if (protocolError(error) !== 'UNKNOWN_TOPIC_OR_PARTITION') throw error;
    throw new UsageError(`kafka: there is no topic "${topic}". Create it, or correct the name.`);
  });
  const [group] = await admin.fetchOffsets({ groupId, topics: [topic] });
  const commits = new Map(group?.partitions.map(({ partition, offset }) => [partition, Number(offset)]));
  return ranges
    .map(({ partition, low, high }) => {
      const commit = commits.get(partition) ?? -1;
      return { topic, partition, end: Number(high), position: Math.max(commit, Number(low)), committed: commit >= 0 };
    })
    .sort((a, b) => a.partition - b.partition);
}

/** Asks the brokers, not the consumer, so that idle partitions and those of other members are covered too. */
export async function readOffsets(admin: Admin, settings: KafkaSettings): Promise<PartitionOffsets[]> {
  const offsets: PartitionOffsets[] = [];
  await inTime(admin.connect(), PATIENCE);
  for (const topic of new Set(topicsRead(settings)))
    offsets.push(...(await inTime(readTopic(admin, topic, settings.group), PATIENCE)));
  return offsets;
}
