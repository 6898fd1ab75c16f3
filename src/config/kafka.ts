import { z } from 'zod';
import { duration, size } from '../domain/quantity.ts';

const broker = z.string().regex(/^[^\s:/,]+:\d{1,5}$/, 'expected one host and port, such as localhost:9092');
export const topic = z
  .string()
  .regex(/^[\w.-]{1,249}$/, 'expected a topic name: letters, digits, dots, dashes and underscores');
const topics = z.array(topic).default([]);
const pemFile = z.string().min(1);

const tlsFiles = z
  .strictObject({ ca: pemFile.optional(), cert: pemFile.optional(), key: pemFile.optional() })
  .refine(({ cert, key }) => (cert === undefined) === (key === undefined), 'give cert and key together, or neither');

export const kafkaSettings = z.strictObject({
  brokers: z.array(broker).min(1),
  /** Topics that hold interaction records. */
  topics,
  /** Topics that hold OTLP export requests, as a collector's Kafka exporter writes them. */
  otlp: z.strictObject({ traces: topics, logs: topics }).prefault({}),
  /** Where the request id is, if not in the value. An unsampled record is then never decoded. */
  request_id: z
    .union([z.literal('key'), z.strictObject({ header: z.string().min(1) })], {
      error: 'expected key, or { header: NAME }',
    })
    .optional(),
  dead_letter_topic: topic.optional(),
  /** Left empty, it is named after the service when the config is loaded. */
  group: z.string().default(''),
  client_id: z.string().min(1).default('shadoweval'),
  /** Whether to read what a topic already holds when the group first meets it. */
  from_beginning: z.boolean().default(true),
  /** How long a dead member keeps its partitions. */
  session_timeout: duration.pipe(z.number().min(1000, 'expected at least 1s')).prefault('15s'),
  /** `true` trusts the system's authorities. The object names PEM files. */
  ssl: z.union([z.boolean(), tlsFiles]).default(false),
  sasl: z
    .strictObject({
      mechanism: z.enum(['plain', 'scram-sha-256', 'scram-sha-512']),
      username: z.string().min(1),
      password: z.string().min(1),
    })
    .optional(),
  /** The most that one compressed batch may grow to. */
  max_batch_size: size.prefault('64MB'),
});

export type KafkaSettings = z.output<typeof kafkaSettings>;

export function topicsRead({ topics, otlp }: KafkaSettings): string[] {
  return [...topics, ...otlp.traces, ...otlp.logs];
}
