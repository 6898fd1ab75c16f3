import bank
from strands import Agent, tool
from strands.models.openai import OpenAIModel

agent = Agent(
    name="bank",
    model=OpenAIModel(model_id="fake-1", client_args={"base_url": bank.MODEL_URL, "api_key": "none"}),
    system_prompt=bank.SYSTEM,
    tools=[tool(bank.get_fee), tool(bank.get_balance), tool(bank.refund)],
    trace_attributes={"session.id": "talk"},
    callback_handler=None,
)
for question in bank.QUESTIONS:
    agent(question)
