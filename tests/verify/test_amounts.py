from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grounding_kit.metrics.display import format_value
from grounding_kit.verify import find_amounts


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("-£1,730.00", "-1730", "GBP"),
        ("$(1,730)", "-1730", "USD"),
        ("was (1,730)", "-1730", None),
        ("EMEA ($731)", "731", "USD"),
        ("1.264.900,50 €", "1264900.5", "EUR"),
        ("CHF 1'264'900", "1264900", "CHF"),
        ("1 264 900,50", "1264900.5", None),
        ("₹12,64,900", "1264900", "INR"),
        ("Rs 4.2 crore", "42000000", "INR"),
        ("**$1.26M**", "1260000", "USD"),
        ("12,5 %", "12.5", "%"),
        ("60 bps", "0.6", "points"),
        ("250p", "2.5", "GBP"),
        ("3.5 MWh", "3.5", "MWh"),
        ("one point two million dollars", "1200000", "USD"),
        ("three hundred and forty-two", "342", None),
        ("half a million", "500000", None),
    ],
)
def test_spellings(text, value, unit):
    assert [(amount.value, amount.unit) for amount in find_amounts(text)] == [(Decimal(value), unit)]


@pytest.mark.parametrize(
    "text",
    ["1. First\n2) Second", "Q3 2026, FY26, H1", "2026-12-14T10:30:00Z", "14 March 2026", "B2B, COVID-19", "the top 3"],
)
def test_what_is_no_amount(text):
    assert find_amounts(text) == []


@pytest.mark.parametrize(
    ("text", "inside", "outside"),
    [
        ("1.26M", 1264900, 1265100),
        ("70", 70.4, 73),
        ("about 70", 73, 76),
        ("over $1.2M", 1264900, 1190000),
        ("nearly 1.3 million", 1264900, 1340000),
        ("1 million", 1040000, 1400000),
        ("0", 0, 0.4),
        ("-5%", -5, 5),
    ],
)
def test_precision(text, inside, outside):
    (amount,) = find_amounts(text)
    assert amount.matches(inside)
    assert not amount.matches(outside)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.decimals(-(10**13), 10**13, places=4), st.sampled_from([None, "USD", "GBP", "JPY", "CHF", "%", "MWh"]))
def test_whatever_the_kit_prints_is_read_back(value, unit):
    (amount,) = find_amounts(f"It was {format_value(value, unit)}.")
    assert amount.unit == unit
    assert amount.matches(value)
    assert not amount.matches(value * 2 + (3 if value >= 0 else -3))
