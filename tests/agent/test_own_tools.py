"""What the embedded model may write for a project's own tools. A stand-in records the grammar that it is given."""

import json

import pytest

from grounding_kit import Agent, Project
from grounding_kit.agent.embedded.runtime import Completion

TOOLS = '''
from pydantic import BaseModel
from grounding_kit import tool

STAMP = {"as_of": "2026-03-31", "data_source": "ledger"}

@tool
def get_balance(account: str) -> dict:
    """An account's balance."""
    return STAMP | {"account": account, "balance": 1250.5, "summary": f"{account} holds a balance of 1,250.50."}

@tool
def get_rate(years: int) -> dict:
    """The interest rate for a term."""
    return STAMP | {"rate_percent": 3.5}

@tool(read_only=False)
def transfer_money(account: str, amount: float) -> dict:
    """Moves money into an account."""
    return STAMP

class Statement(BaseModel):
    account: str
    balance: float
'''
CONFIG = """
version: 1
name: bank
agents:
  teller: {tools: [get_balance, get_rate, transfer_money]}
  statement: {tools: [get_balance], output: Statement}
"""
BALANCE = '[{"get_balance": {"account": "Savings"}}]'


@pytest.fixture
def ask(tmp_path, monkeypatch):
    (tmp_path / "tools.py").write_text(TOOLS)
    (tmp_path / "grounding.yaml").write_text(CONFIG)

    def ask(question, *replies, agent=None):
        schemas, left = [], list(replies)

        class StandIn:
            name = "stand-in"

            def fill(self, messages, temperature, max_tokens, schema):
                schemas.append(schema)
                return self.write(messages, temperature, max_tokens)

            def write(self, messages, temperature, max_tokens):
                return Completion(left.pop(0), False, 1, 1)

        monkeypatch.setattr("grounding_kit.agent.agent.load_runtime", lambda name: StandIn())
        answer = Agent(Project.open(tmp_path), agent).ask(question)
        offered = {name: call for each in schemas[0]["items"]["anyOf"] for name, call in each["properties"].items()}
        return answer, offered, schemas

    return ask


def test_a_tool_that_acts_is_not_offered_for_a_question_and_a_summary_is_the_answer(ask):
    answer, offered, _ = ask("What is in the Savings account?", BALANCE)
    assert list(offered) == ["get_balance"]
    assert {"Savings", "Savings account"} <= set(offered["get_balance"]["properties"]["account"]["enum"])
    assert (answer.body, answer.written_by) == ("Savings holds a balance of 1,250.50.", "code")


def test_numbers_come_from_the_question_and_prose_passes_the_gate(ask):
    call = '[{"get_rate": {"years": 5}}]'
    answer, offered, _ = ask("Interest rate for 5 years?", call, "The rate is 4.5%.", "The rate is 3.5%.")
    assert offered["get_rate"]["properties"]["years"] == {"enum": [5]}
    assert (answer.body, len(answer.stopped_drafts)) == ("The rate is 3.5%.", 1)


def test_an_output_field_takes_only_the_payloads_values(ask):
    filled = json.dumps({"account": "Savings", "balance": 1250.5})
    answer, _, schemas = ask("Balance of Savings", BALANCE, filled, agent="statement")
    assert schemas[1]["properties"] == {"account": {"enum": ["Savings"]}, "balance": {"enum": [1250.5]}}
    assert answer.output.balance == 1250.5
