/** Why a trace cannot be graded, and what to do about it. */
export const DAMAGE = {
  noRoot:
    "the trace's root span did not come in time, and its last model call gave no answer. Export every span, or raise otlp.timeout",
  dropped:
    "the OpenTelemetry SDK dropped some of a span's attributes or events. Raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT and OTEL_SPAN_EVENT_COUNT_LIMIT in the agent",
  cut: "a span's messages are not whole JSON, so they were probably cut short. Raise or unset OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT in the agent",
  noContent:
    "no model call in the trace holds any text. If the instrumentation writes messages as logs, export those to /v1/logs; otherwise turn on content capture (docs/opentelemetry.md has each framework's switch)",
  hidden:
    'the instrumentation wrote a placeholder where the text should be. Turn off its redaction, or turn on content capture where that is what it stands for',
  lacks: (side: 'input' | 'output') =>
    `the last model call lacks its ${side}, though the trace has other text. Look for a setting that hides it, a stream that was not read to its end, a call that another instrumentation traced, or logs that came after otlp.quiet`,
  unread: (attribute: string) =>
    `a model call has its text in the attribute ${attribute}, in a form that cannot be read. Use a convention that docs/opentelemetry.md lists`,
  bareTool:
    "a tool's span has neither arguments nor a result, and the model's messages do not mention the call. Record them on the span, or set shadoweval.ignore on it",
  unmarkedThought:
    "the answer has several texts, and ADK does not say which are the model's thoughts. Set ADK_EXPERIMENTAL_TELEMETRY_FEATURES=reasoning in the agent, or ADK_TELEMETRY_SCHEMA_VERSION_OPT_IN=1",
  scratchpad:
    "the last model call holds the agent's working, and no span says what it answered. Export the agent's own span, with its output",
  lostCall: 'the span of the model call that gave the answer did not come. Export every span, or raise otlp.quiet',
  failed: 'the last model call failed, so there is no answer to grade. Look up the trace id in your tracing backend',
  aborted: (exception?: string) =>
    `the run failed${exception ? ` (${exception})` : ''} before the agent replied, so there is no answer to grade. Look up the trace id in your tracing backend`,
  largeSpan: 'a span is over limits.record. Shorten its history or tool results, or raise the limit',
  largeTrace:
    'the trace is over otlp.max_spans or otlp.max_trace_size. Start a trace for each turn, or raise the limit',
};

/** What OpenInference, Strands and ADK write in place of text that they were told to hide. */
export function isHidden(value: unknown): boolean {
  return value === '__REDACTED__' || value === '[REDACTED]' || value === '<elided>';
}
