from decimal import Decimal

import pytest

from grounding_kit.verify import verify_fields
from tests.verify.corpus import EVIDENCE

NOTE = {
    "ticker": "NVDA",
    "currency": "USD",
    "price": Decimal("181.46"),
    "prior_close": "177.82",
    "change_percent": 2.05,
    "as_of": "2026-12-11",
    "stop_level": 176.95,
    "summary": "It rose 2% on the day.",
    "confidence": 0.7,
    "risks": [{"name": "Demand", "score": 4}],
}


def failed(data, name, **options):
    return [claim.field for claim in verify_fields(data, EVIDENCE[name], **options).failures]


def test_judgement_is_skipped_only_where_declared():
    assert failed(NOTE, "quote", skip=["confidence", "risks.score"]) == []
    assert failed(NOTE, "quote") == ["confidence", "risks.0.score"]


@pytest.mark.parametrize(
    "wrong",
    [
        {"price": 177.82},
        {"price": 262.1},
        {"prior_close": 181.46},
        {"change_percent": -2.05},
        {"as_of": "2026-12-12"},
        {"stop_level": 170},
        {"summary": "It fell 2% on the day."},
    ],
)
def test_a_value_is_bound_to_its_field_and_siblings(wrong):
    assert set(failed(NOTE | wrong, "quote", skip=["confidence", "score"])) == set(wrong)


def test_rows_are_bound_to_their_labels():
    rows = [{"region": region, "revenue": 401250} for region in ("Asia", "Europe", "Mars")]
    report = {"period": "Q3 2026", "total_revenue": 2480300.75, "regions": rows, "by_region": {"Africa": 115800}}
    assert failed(report, "regions") == ["regions.1.revenue", "regions.2.revenue"]
    assert "total_revenue" in failed(report | {"period": "Q2 2026"}, "regions")
