"""Ways in which market tools have gone wrong in use, and replies of odd shapes."""

from datetime import date

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from grounding_kit.verify import verify
from tests.examples.yahoo import chart, stamp


@pytest.fixture
def quote(market, yahoo):
    def of(reply):
        yahoo.replies["ACME"] = reply
        return market("get_quote", ticker="ACME")

    return of


@pytest.fixture
def history(market, yahoo):
    def of(reply):
        yahoo.replies["ACME"] = reply
        return market("get_price_history", ticker="ACME", range="1mo")

    return of


@pytest.mark.parametrize(
    "zone", [{"exchangeTimezoneName": "Australia/Sydney"}, {"exchangeTimezoneName": None, "gmtoffset": 39600}]
)
def test_a_sydney_bar_has_its_sydney_date(history, zone):
    assert history(chart([70], stamps=[1736722800], **zone))["bars"] == [{"date": "2025-01-13", "close": 70}]


def test_the_prior_close_is_the_bar_before_and_not_the_close_before_the_range(quote):
    payload = quote(chart([100, 102, 104, 105], live=True, chartPreviousClose=80))
    assert (payload["prior_close"], payload["prior_close_date"]) == (104, "2025-03-12")
    assert (payload["change"], payload["change_percent"]) == (1, 0.96)


def test_the_live_price_need_not_have_a_bar(quote):
    payload = quote(chart([100, 102, 104], regularMarketPrice=105, regularMarketTime=stamp(date(2025, 3, 14), 12)))
    assert (payload["price"], payload["prior_close"], payload["prior_close_date"]) == (105, 104, "2025-03-13")


@pytest.mark.parametrize("placeholder", [None, 0])
def test_a_placeholder_prior_bar_gives_no_change(quote, placeholder):
    payload = quote(chart([100, 102, placeholder, 105], live=True, chartPreviousClose=80))
    assert payload["price"] == 105
    assert not {"prior_close", "change", "change_percent"} & set(payload)
    assert any("unavailable" in note for note in payload["notes"])


@pytest.mark.parametrize(("minor", "major"), [("GBp", "GBP"), ("GBX", "GBP"), ("ZAc", "ZAR"), ("ILA", "ILS")])
def test_minor_units_are_converted(quote, minor, major):
    payload = quote(chart([240, 250], currency=minor, regularMarketDayHigh=255))
    assert (payload["price"], payload["prior_close"], payload["day_high"]) == (2.5, 2.4, 2.55)
    assert payload["currency"] == major


@pytest.mark.parametrize(("price", "accepted"), [("250p", True), ("£2.50", True), ("£250", False)])
def test_pence_are_not_pounds(quote, price, accepted):
    assert verify(f"ACME trades at {price}.", [quote(chart([240, 250], currency="GBp"))]).verified is accepted


def test_a_rate_limit_and_an_outage_are_different_errors_with_no_price(quote, yahoo):
    limited = quote((429, "Too Many Requests"))
    assert len(yahoo.requests) == 3
    down = quote((503, "<html>Will be right back</html>"))
    assert (limited["status"], limited["reason"]) == ("error", "rate_limited")
    assert (down["status"], down["reason"]) == ("error", "source_unreachable")
    assert "price" not in limited | down


def test_an_open_session_is_provisional(quote, history):
    reply = chart([100, 102, 104, 105], live=True)
    payload = history(reply)
    assert payload["bars"][-2:] == [
        {"date": "2025-03-12", "close": 104},
        {"date": "2025-03-13", "close": 105, "provisional": True},
    ]
    assert (payload["last_close"], payload["last_close_date"]) == (104, "2025-03-12")
    assert quote(reply)["provisional"]
    assert "provisional" not in quote(chart([100, 102, 104, 105]))


def test_a_null_latest_close_is_reported(quote, history):
    payload = history(chart([50, 51, None]))
    assert (payload["as_of"], payload["missing_bars"]) == ("2025-03-12", 1)
    payload = quote(chart([50, 51, None]))
    assert (payload["as_of"], payload["price"], payload["prior_close"]) == ("2025-03-12", 51, 50)


def test_a_switch_from_pence_to_pounds_is_suspect(quote, history):
    reply = chart([410, 412, 4.15], currency="GBp")
    for payload in (quote(reply), history(reply)):
        assert any(note.startswith("Suspect data") for note in payload["notes"])
        assert not {"change_percent", "return_percent", "max_drawdown_percent", "low"} & set(payload)
        assert not verify("ACME fell 99%.", [payload]).verified


def test_a_split_that_was_not_adjusted_for_is_suspect(history):
    events = {"splits": {"a": {"date": stamp(date(2025, 3, 13), 9), "numerator": 4, "denominator": 1}}}
    assert history(chart([400, 404, 102], events=events))["suspect_data"]
    assert history(chart([100, 101, 102], events=events))["return_percent"] == 2


@pytest.mark.parametrize(
    ("adjusted", "expected"),
    [([88, 95, 110], (25, "adjusted closes")), ([88, 95, None], (25, "adjusted closes")), ([], (10, "closes"))],
)
def test_the_return_says_what_it_is_on(history, adjusted, expected):
    payload = history(chart([100, 105, 110], adjusted=adjusted))
    assert (payload["return_percent"], payload["return_basis"]) == expected


def test_a_repeated_date_is_one_bar(quote, history):
    stamps = [stamp(date(2025, 3, 12), 9), stamp(date(2025, 3, 13), 9), stamp(date(2025, 3, 13), 16)]
    reply = chart([100, 101, 102], stamps=stamps)
    assert [bar["close"] for bar in history(reply)["bars"]] == [100, 102]
    assert quote(reply)["prior_close"] == 100


def test_weekly_bars_are_known_by_their_spacing(quote):
    stamps = [stamp(date(2025, 2, 24), 0), stamp(date(2025, 3, 3), 0), stamp(date(2025, 3, 10), 0)]
    assert "prior_close" not in quote(chart([100, 101, 102], stamps=stamps, dataGranularity=None))


def test_a_reply_with_no_meta_is_read_from_its_bars(quote):
    reply = chart([100, 102])
    reply["chart"]["result"][0]["meta"] = None
    payload = quote(reply)
    assert (payload["price"], payload["as_of"], payload["prior_close"]) == (102, "2025-03-13", 100)


@pytest.mark.parametrize("reply", [(200, "<html>Accept cookies?</html>"), {"finance": {}}, (404, "No such page")])
def test_a_reply_that_is_no_chart_is_an_error(quote, reply):
    assert quote(reply)["reason"] == "invalid_data"


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.sampled_from([None, 0, -37.63, 0.00001234, 99.5, 101, 712345.0]), min_size=1, max_size=6), st.booleans()
)
def test_any_closes_give_bars_or_a_reason(quote, history, closes, live):
    reply, real = chart(closes, live=live), list(filter(None, closes))
    assert [bar["close"] for bar in history(reply).get("bars", [])] == real
    payload = quote(reply)
    assert (payload["status"], payload.get("price")) == (("ok", real[-1]) if real else ("not_found", None))
