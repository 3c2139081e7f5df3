"""What the structured outputs refuse."""

import pytest
from pydantic import ValidationError

from portfolio.outputs import InvestmentAnalysis, RiskAssessment, SettlementMessage, TradeOrder

VALID = {
    InvestmentAnalysis: {
        "ticker": "VOLT.SYN",
        "price": 187.42,
        "target_price": 215,
        "recommendation": "buy",
        "confidence": 0.6,
        "reasoning": "It trades below its target.",
    },
    RiskAssessment: {
        "account": "Growth",
        "market_value": 237_416,
        "risk_level": "critical",
        "risk_score": 90,
        "concerns": ["Concentrated in one sector."],
        "approved": False,
    },
    TradeOrder: {"ticker": "VOLT.SYN", "side": "buy", "quantity": 10, "order_type": "limit", "limit_price": 180},
    SettlementMessage: {
        "sender_bic": "SYNTUS30",
        "receiver_bic": "SYNTDEF0XXX",
        "currency": "EUR",
        "amount": "48250.75",
        "value_date": "2026-07-02",
    },
}


@pytest.mark.parametrize(
    ("model", "change", "message"),
    [
        (InvestmentAnalysis, {"confidence": 60}, "less than or equal to 1"),
        (RiskAssessment, {"approved": True}, "critical risk cannot be approved"),
        (TradeOrder, {"limit_price": None}, "needs limit_price"),
        (TradeOrder, {"order_type": "stop"}, "needs stop_price"),
        (TradeOrder, {"order_type": "stop_limit"}, "needs stop_price"),
        (TradeOrder, {"order_type": "market"}, "takes no limit_price"),
        (SettlementMessage, {"sender_bic": "SYNTUS30X"}, "8 or 11"),
        (SettlementMessage, {"receiver_bic": "SYNTQQ30"}, "not a country"),
        (SettlementMessage, {"currency": "EUO"}, "not a settlement currency"),
        (SettlementMessage, {"currency": "JPY"}, "at most 0 decimals"),
    ],
)
def test_one_change_makes_a_valid_output_invalid(model, change, message):
    model(**VALID[model])
    with pytest.raises(ValidationError, match=message):
        model(**VALID[model] | change)
