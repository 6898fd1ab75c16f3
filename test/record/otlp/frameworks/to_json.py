"""Turns lines of "PATH BASE64" into OTLP JSON, with OpenTelemetry's own decoder."""

import base64
import json
import sys

from google.protobuf.json_format import MessageToDict
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

for line in sys.stdin:
    path, body = line.split()
    request = ExportLogsServiceRequest if path == "/v1/logs" else ExportTraceServiceRequest
    print(json.dumps(MessageToDict(request.FromString(base64.b64decode(body)), use_integers_for_enums=True)))
