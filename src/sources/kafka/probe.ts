import { type KafkaSections, monitorsView } from '../../config/forward.ts';
import { type KafkaSettings, topicsRead } from '../../config/kafka.ts';
import { UsageError } from '../../domain/errors.ts';
import { openClient } from './client.ts';
import { explainFailure } from './failure.ts';
import { readOffsets, unread } from './offsets.ts';

/** Looks at the topics and the group's offsets without joining the group, so a running monitor is not disturbed. */
export async function probeKafka(settings: KafkaSettings, forward?: KafkaSections['forward']): Promise<string> {
  const { kafka, close } = openClient(settings);
  const admin = kafka.admin();
  try {
    const { upstream, settings: own } = monitorsView(settings, forward);
    const summaries: string[] = [];
    for (const view of upstream?.topics.length ? [upstream, own] : [own]) {
      const offsets = await readOffsets(admin, view);
      const records = offsets.reduce((sum, partition) => sum + unread(partition), 0);
      const topics = topicsRead(view).join(', ');
      summaries.push(`${topics}: ${offsets.length} partition(s), ${records} record(s) unread by group ${view.group}`);
    }
    if (settings.dead_letter_topic) await readOffsets(admin, { ...own, topics: [settings.dead_letter_topic] });
    return summaries.join('; ');
  } catch (error) {
    throw new UsageError(explainFailure(error, settings));
  } finally {
    await close(admin);
  }
}
