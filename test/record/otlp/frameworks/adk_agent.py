import asyncio
import os

import bank
from google.adk.agents import Agent
from google.adk.agents.run_config import RunConfig, StreamingMode
from google.adk.models import Gemini
from google.adk.runners import InMemoryRunner
from google.genai import Client, types


class LocalGemini(Gemini):
    @property
    def api_client(self):
        return client


client = Client(api_key="none", http_options=types.HttpOptions(base_url=bank.MODEL_URL))
model = LocalGemini(model="fake-1")
agent = Agent(
    name="bank",
    model=model,
    instruction=bank.SYSTEM,
    tools=[bank.get_fee, bank.get_balance, bank.refund],
    # Without this, an exception in a tool ends the run.
    on_tool_error_callback=lambda tool, args, tool_context, error: {"error": str(error)},
)
if "HAND_OVER" in os.environ:
    agent = Agent(name="reception", model=model, instruction="Hand over.", sub_agents=[agent])


async def main():
    runner = InMemoryRunner(agent)
    await runner.session_service.create_session(app_name=runner.app_name, user_id="u-7", session_id="talk")
    config = RunConfig(streaming_mode=StreamingMode.SSE if "STREAM" in os.environ else StreamingMode.NONE)
    for question in bank.QUESTIONS:
        message = types.UserContent(question)
        async for _ in runner.run_async(user_id="u-7", session_id="talk", new_message=message, run_config=config):
            pass


asyncio.run(main())
