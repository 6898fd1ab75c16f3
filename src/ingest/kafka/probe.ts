import type { KafkaSettings } from '../../config/kafka.ts';
import { UsageError } from '../../domain/errors.ts';
import { openClient } from './client.ts';
import { explainFailure } from './failure.ts';
import { readOffsets, unread } from './offsets.ts';

/** Looks at the topics and the group's offsets without joining the group, so a running monitor is not disturbed. */
export async function probeKafka(settings: KafkaSettings): Promise<string> {
  const { kafka, close } = openClient(settings);
  const admin = kafka.admin();
  try {
    const offsets = await readOffsets(admin, settings);
    const records = offsets.reduce((sum, partition) => sum + unread(partition), 0);
    return `${settings.topics.join(', ')}: ${offsets.length} partition(s), ${records} record(s) unread by group ${settings.group}`;
  } catch (error) {
    throw new UsageError(explainFailure(error, settings));
  } finally {
    await close(admin);
  }
}
