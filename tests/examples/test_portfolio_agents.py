"""The portfolio's structured outputs, through the agent. Its tools are tested in the example's own tests."""

import pytest

from grounding_kit import Agent
from tests.examples.scripted import scripted

TRADE = {"ticker": "VOLT.SYN", "side": "buy", "quantity": 10, "limit_price": 180}
RISK = {
    "account": "Growth",
    "market_value": 237416,
    "risk_level": "critical",
    "risk_score": 88,
    "concerns": ["Technology is far above its target."],
    "approved": False,
}
ANALYSIS = {
    "ticker": "VOLT.SYN",
    "price": 187.42,
    "target_price": 215,
    "recommendation": "buy",
    "confidence": 0.6,
    "reasoning": "Analysts see upside.",
}
PAYMENT = {
    "sender_bic": "SYNTUS30",
    "receiver_bic": "SYNTDEF0XXX",
    "currency": "EUR",
    "amount": 48250.75,
    "value_date": "2026-07-02",
}


@pytest.fixture(scope="module")
def portfolio(open_example):
    return open_example("portfolio")


@pytest.mark.parametrize(
    ("agent", "call", "output", "fault"),
    [
        ("analysis", ("get_recommendations", {"sector": "Technology"}), ANALYSIS, {"target_price": 270}),
        ("risk", ("get_holdings", {"account": "Growth"}), RISK, {"approved": True}),
        ("order", ("propose_trade", TRADE | {"account": "Growth"}), TRADE | {"order_type": "limit"}, {"quantity": 99}),
        ("settlement", ("get_settlement", {"reference": "PAY-A"}), PAYMENT, {"amount": 48520.75}),
    ],
)
def test_a_faulty_output_is_sent_back_and_the_sound_one_delivered(portfolio, agent, call, output, fault):
    model = scripted(call, output | fault, output)
    answer = Agent(portfolio, agent, model=model).ask("Go ahead.")
    assert answer.output is not None, answer.stopped_drafts
    assert answer.output == type(answer.output)(**output)
    assert len(model.asked) == 3
