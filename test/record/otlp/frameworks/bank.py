"""What the Python agents share: the conversation, the tools, and the exporters."""

import os

from opentelemetry import _logs, trace
from opentelemetry.exporter.otlp.proto.http._log_exporter import OTLPLogExporter
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk._logs import LoggerProvider
from opentelemetry.sdk._logs.export import BatchLogRecordProcessor
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

MODEL_URL = os.environ["MODEL_URL"]
SYSTEM = "You work for a bank."
QUESTIONS = ["What was my fee in January?", "Refund it, and show my balance.", "Order me a card."]

tracer_provider = TracerProvider()
tracer_provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
trace.set_tracer_provider(tracer_provider)
logger_provider = LoggerProvider()
logger_provider.add_log_record_processor(BatchLogRecordProcessor(OTLPLogExporter()))
_logs.set_logger_provider(logger_provider)


def get_fee(month: str) -> dict:
    """The fee for a month."""
    return {"amount": 199}


def get_balance() -> dict:
    """The balance."""
    return {"balance": 50}


def refund(amount: int) -> dict:
    """Refunds a fee."""
    raise RuntimeError("billing is down")
