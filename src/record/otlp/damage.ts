/** Why a trace cannot be graded, and what to do about it. */
export const DAMAGE = {
  noRoot:
    "the trace's root span did not come in time, and its last model call gave no answer. Export every span, or raise otlp.timeout",
  dropped:
    "the OpenTelemetry SDK dropped some of a span's attributes. Raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT in the agent",
  cut: "a span's messages are not whole JSON, so they were probably cut short. Raise or unset OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT in the agent",
  noContent:
    'the trace lacks the text of a model call or a tool. Turn on content capture in the instrumentation; if it writes messages as logs, export those to /v1/logs',
  lostCall: 'the span of the model call that gave the answer did not come. Export every span, or raise otlp.quiet',
  failed: 'the last model call failed, so there is no answer to grade. Look up the trace id in your tracing backend',
  largeSpan: 'a span is over limits.record. Shorten its history or tool results, or raise the limit',
  largeTrace:
    'the trace is over otlp.max_spans or otlp.max_trace_size. Start a trace for each turn, or raise the limit',
};
