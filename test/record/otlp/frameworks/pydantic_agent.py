import os

import bank
from pydantic import BaseModel
from pydantic_ai import Agent, ModelRetry
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider


class Answer(BaseModel):
    reply: str


def refund(amount: int) -> dict:
    """Refunds a fee. Any other exception would end the run."""
    raise ModelRetry("billing is down")


Agent.instrument_all()
agent = Agent(
    OpenAIChatModel("fake-1", provider=OpenAIProvider(base_url=bank.MODEL_URL, api_key="none")),
    name="bank",
    instructions=bank.SYSTEM,
    tools=[bank.get_fee, bank.get_balance, refund],
    output_type=Answer if "OUTPUT_TYPE" in os.environ else str,
)
history = []
for question in bank.QUESTIONS:
    history = agent.run_sync(question, message_history=history, conversation_id="talk").all_messages()
