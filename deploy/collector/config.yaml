# An OpenTelemetry Collector in front of shadoweval. To use your own, add the exporter to its pipelines.
receivers:
  otlp:
    protocols:
      grpc: { endpoint: "127.0.0.1:${env:OTLP_GRPC_PORT:-4317}" }
      http: { endpoint: "127.0.0.1:${env:OTLP_HTTP_PORT:-4318}" }

exporters:
  otlp_http/shadoweval:
    endpoint: ${env:SHADOWEVAL_URL:-http://127.0.0.1:8470}
    headers: { Authorization: "Bearer ${env:INGEST_TOKEN}" }
    timeout: 60s
    # By default a batch is dropped after five minutes of retries.
    retry_on_failure: { max_elapsed_time: 0s, max_interval: 5s }
    sending_queue:
      sizer: bytes
      queue_size: 500_000_000
      # One sender keeps a trace's spans in order, so that its root does not overtake them after an outage.
      num_consumers: 1
      # A request over limits.body is refused and never sent again, so batches are cut by their bytes.
      batch: { sizer: bytes, min_size: 1_000_000, max_size: 8_000_000, flush_timeout: 1s }

service:
  telemetry: { metrics: { level: none } }
  pipelines:
    traces: { receivers: [otlp], exporters: [otlp_http/shadoweval] }
    # For the instrumentations that write messages as logs.
    logs: { receivers: [otlp], exporters: [otlp_http/shadoweval] }
