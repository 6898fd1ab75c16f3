import { z } from 'zod';
import { type KafkaSettings, topic, topicsRead } from './kafka.ts';

const NO_SECRET =
  'expected 16 or more random characters, the same for the forwarders and the monitor. Ids are hashed with it in the topic';

export const forwardSettings = z.strictObject({
  /** Where `forward` writes. The monitor then reads it in place of `kafka.topics`. */
  topic,
  /** Shared by the forwarders and the monitor. Personal ids cross the topic hashed and sealed with it. */
  secret: z.string({ error: NO_SECRET }).min(16, NO_SECRET),
});

export interface KafkaSections {
  kafka?: KafkaSettings;
  forward?: z.output<typeof forwardSettings>;
}

/** What the forwarders read. Traces are left to the monitor, since assembling one takes a database. */
export function forwardersView(kafka: KafkaSettings): KafkaSettings {
  return { ...kafka, otlp: { traces: [], logs: [] }, group: `${kafka.group}-forward` };
}

/** What the monitor reads, and what the forwarders read before it. */
export function monitorsView(
  kafka: KafkaSettings,
  forward: KafkaSections['forward'],
): { settings: KafkaSettings; upstream?: KafkaSettings } {
  if (!forward) return { settings: kafka };
  return { settings: { ...kafka, topics: [forward.topic], request_id: undefined }, upstream: forwardersView(kafka) };
}

/** A topic that is both written and read would feed itself without end. */
export function checkTopics(
  { kafka, forward }: KafkaSections,
  refuse: (path: PropertyKey[], message: string) => void,
): void {
  if (!kafka) {
    if (forward) refuse(['forward'], 'forwarders write to Kafka. Add a section: kafka: { brokers: […] }');
    return;
  }
  const read = topicsRead(kafka);
  if (read.length === 0 && !forward) refuse(['kafka', 'topics'], 'nothing would be read. Name a topic');
  const { traces, logs } = kafka.otlp;
  const twice = [...traces, ...logs].find((name) => read.indexOf(name) !== read.lastIndexOf(name));
  if (twice) refuse(['kafka', 'otlp'], `"${twice}" is named twice. A topic holds records, traces or logs`);
  if (forward && read.includes(forward.topic))
    refuse(['forward', 'topic'], `"${forward.topic}" is also a source under kafka. Use another topic`);
  const letters = kafka.dead_letter_topic;
  if (letters && [...read, forward?.topic].includes(letters))
    refuse(['kafka', 'dead_letter_topic'], `"${letters}" is also read as a source. Use another topic`);
}
