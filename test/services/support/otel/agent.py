# The turn of agent.cjs, with its spans written by hand in the GenAI conventions.
import json
import sys
from urllib.request import urlopen

import tracing  # noqa: F401
from opentelemetry import trace

tracer = trace.get_tracer("agent")
history = [{"role": "user", "parts": [{"type": "text", "content": "What was my fee in January?"}]}]


def chat():
    with tracer.start_as_current_span("chat", attributes={"gen_ai.operation.name": "chat"}) as span:
        span.set_attribute("gen_ai.system_instructions", "You work for a bank.")
        span.set_attribute("gen_ai.input.messages", json.dumps(history))
        reply = json.load(urlopen(f"{sys.argv[1]}/chat/completions", json.dumps({"messages": history}).encode()))
        message = reply["choices"][0]["message"]
        parts = [{"type": "tool_call", "id": call["id"], **call["function"]} for call in message.get("tool_calls", [])]
        history.append({"role": "assistant", "parts": parts or [{"type": "text", "content": message["content"]}]})
        span.set_attribute("gen_ai.output.messages", json.dumps(history[-1:]))
        span.set_attribute("gen_ai.response.model", reply["model"])
        span.set_attribute("gen_ai.usage.input_tokens", reply["usage"]["prompt_tokens"])
        return parts


with tracer.start_as_current_span("turn") as turn:
    [call] = chat()
    history.append({"role": "tool", "parts": [{"type": "tool_call_response", "id": call["id"], "response": {"amount": 199}}]})
    chat()
    print(format(turn.get_span_context().trace_id, "032x"), end="")
