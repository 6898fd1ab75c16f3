import type { KafkaSettings } from '../../config/kafka.ts';
import { messageOf, UsageError } from '../../domain/errors.ts';
import { isObject } from '../../domain/json.ts';

/** kafkajs wraps an error once for every layer of retries that gave up on it. */
function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause ? rootCause(error.cause) : error;
}

/** The broker's own name for an error, such as `UNKNOWN_TOPIC_OR_PARTITION`. */
export function protocolError(error: unknown): string {
  const cause = rootCause(error);
  return isObject(cause) && typeof cause.type === 'string' ? cause.type : '';
}

function remedy(error: unknown, { ssl, sasl, group }: KafkaSettings): string {
  const message = messageOf(error);
  if (/SASL/.test(message)) return 'Check the mechanism, username and password in kafka.sasl.';
  if (/certificate/i.test(message)) return "Set kafka.ssl.ca to the authority that signed the broker's certificate.";
  if (protocolError(error) === 'INVALID_SESSION_TIMEOUT')
    return "Keep kafka.session_timeout within the broker's group.min.session.timeout.ms and its max.";
  if (protocolError(error).endsWith('AUTHORIZATION_FAILED')) {
    return `Allow this user to read and describe the topics and the group "${group}".`;
  }
  return (
    'Check that the broker is up, that kafka.brokers and the addresses it advertises can be reached from here, ' +
    `and that its listener matches these settings: TLS ${ssl ? 'on' : 'off'}, SASL ${sasl ? 'on' : 'off'}.`
  );
}

/** The place, the cause and the remedy of a failure to talk to Kafka. */
export function explainFailure(error: unknown, settings: KafkaSettings): string {
  const cause = rootCause(error);
  if (cause instanceof UsageError) return cause.message;
  return `kafka ${settings.brokers.join(', ')}: ${messageOf(cause)}. ${remedy(cause, settings)}`;
}
