"""Real replies from Yahoo, served from loopback. The expected values were read from the recordings."""

import csv
import json
import statistics
from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

from grounding_kit.verify import verify
from tests.examples.yahoo import chart, stamp
from tests.support import SAMPLES, needs_samples

pytestmark = needs_samples

QUOTES = {
    "AAPL_6mo": ("2025-10-29T16:00:01-04:00", 269.7, "USD", 269.0, "2025-10-28", 0.26),
    "MSFT_6mo": ("2025-10-29T16:00:01-04:00", 541.55, "USD", 542.07, "2025-10-28", -0.1),
    "ALL.AX_3mo": ("2022-01-13T16:10:07+11:00", 44.05, "AUD", 44.15, "2022-01-12", -0.23),
    # In the rest, the bars are too old or too long to hold the session before the quote.
    "NVDA_1y_split": ("2025-02-21T16:00:01-05:00", 134.43, "USD", None, None, None),
    "MUV2.DE_null": ("2020-10-16T17:35:07+02:00", 210.0, "EUR", None, None, None),
    "OCDO.L_pence": ("2025-02-20T11:32:23+00:00", 3.053, "GBP", None, None, None),
    "AAPL_1mo_live_bar": ("2024-10-11T16:00:01-04:00", 227.55, "USD", None, None, None),
    "DX-Y.NYB_max_quarterly": ("2026-05-26T21:16:46-04:00", 99.089, "USD", None, None, None),
}


@pytest.fixture
def serve(yahoo):
    def serve_recording(name):
        reply = json.loads((SAMPLES / "yahoo" / f"{name}.json").read_text("utf-8"))
        result = reply["chart"]["result"][0]
        yahoo.replies[result["meta"]["symbol"]] = reply
        return result["meta"]["symbol"], result

    return serve_recording


def test_every_recording_is_covered():
    assert {path.stem for path in (SAMPLES / "yahoo").glob("*.json")} == {*QUOTES, "CAPIO.ST_no_bars"}


@pytest.mark.parametrize("name", QUOTES)
def test_quote(market, serve, name):
    quote = market("get_quote", ticker=serve(name)[0])
    fields = ("as_of", "price", "currency", "prior_close", "prior_close_date", "change_percent")
    assert tuple(map(quote.get, fields)) == QUOTES[name]
    assert "Quotes may be delayed." in quote["notes"]


@pytest.mark.parametrize("name", QUOTES)
def test_bars_return_and_extremes(market, serve, name):
    ticker, result = serve(name)
    zone, scale = ZoneInfo(result["meta"]["exchangeTimezoneName"]), 100 if "pence" in name else 1
    raw = zip(result["timestamp"], result["indicators"]["quote"][0]["close"], strict=True)
    closes = {str(datetime.fromtimestamp(moment, zone).date()): close / scale for moment, close in raw if close}
    adjusted = list(filter(None, result["indicators"]["adjclose"][0]["adjclose"]))

    history = market("get_price_history", ticker=ticker, range="6mo")

    assert {bar["date"]: bar["close"] for bar in history["bars"]} == pytest.approx(closes)
    assert history["as_of"] == max(closes)
    assert (history["high"], history["low"]) == pytest.approx((max(closes.values()), min(closes.values())))
    if len(closes) == 1:
        assert "return_percent" not in history
        return
    worst = min(later / earlier for row, earlier in enumerate(adjusted) for later in adjusted[row:])
    assert history["return_percent"] == pytest.approx((adjusted[-1] / adjusted[0] - 1) * 100, abs=0.006)
    assert history["max_drawdown_percent"] == pytest.approx((worst - 1) * 100, abs=0.006)
    assert history["return_basis"] == "adjusted closes"


@pytest.mark.parametrize("name", QUOTES)
@pytest.mark.parametrize("tool", ["get_quote", "get_price_history", "get_verdict"])
def test_what_code_writes_passes_the_verifier(market, serve, name, tool):
    payload = market(tool, ticker=serve(name)[0])
    verdict = verify(payload["summary"], [payload])
    assert verdict.verified, verdict.failures


def test_day_range_and_volume_come_from_the_bar_in_an_older_reply(market, serve):
    fields = ("day_low", "day_high", "volume")
    assert tuple(map(market("get_quote", ticker=serve("AAPL_6mo")[0]).get, fields)) == (267.11, 271.41, 43332154)
    assert tuple(map(market("get_quote", ticker=serve("ALL.AX_3mo")[0]).get, fields)) == (43.72, 44.38, 848539)


def test_levels(market, serve):
    ticker, result = serve("NVDA_1y_split")
    closes = result["indicators"]["quote"][0]["close"]
    history = market("get_price_history", ticker=ticker, range="1y")
    for sessions in (20, 50, 200):
        assert history[f"moving_average_{sessions}"] == pytest.approx(statistics.mean(closes[-sessions:]), abs=0.005)
    assert (history["support"], history["resistance"]) == pytest.approx((min(closes[-20:]), max(closes[-20:])))
    assert history["trend"] == "downtrend"
    assert "The shares were split on 2021-07-20." in history["notes"]


def test_old_bars_give_no_verdict_on_a_new_price(market, serve):
    verdict = market("get_verdict", ticker=serve("NVDA_1y_split")[0])
    assert verdict["price"] == 134.43
    assert "verdict" not in verdict
    assert "DATA_NOT_FOUND" in verdict["summary"]


@pytest.mark.parametrize("name", ["AAPL_1mo_live_bar", "DX-Y.NYB_max_quarterly"])
def test_longer_bars_give_no_daily_averages(market, serve, name):
    history = market("get_price_history", ticker=serve(name)[0], range="1y")
    assert not {"moving_average_20", "support", "trend"} & set(history)
    assert any("not the range asked for" in note for note in history["notes"])


@pytest.mark.parametrize("tool", ["get_quote", "get_price_history", "get_verdict"])
def test_a_listing_with_no_prices_is_not_found(market, serve, tool):
    payload = market(tool, ticker=serve("CAPIO.ST_no_bars")[0])
    assert (payload["status"], payload["reason"]) == ("not_found", "no_rows")


def test_the_models_view_of_a_year_is_short(analyst, serve):
    toolbox = analyst.toolbox()
    payload = toolbox.call("get_price_history", {"ticker": serve("NVDA_1y_split")[0], "range": "1y"})
    assert len(payload.bars) == 252
    assert len(toolbox.view("get_price_history", payload)) < 250


def test_macro_in_the_crash_of_april_2025(market, yahoo):
    for symbol, name in {"^TNX": "TNX", "DX-Y.NYB": "DX-Y.NYB", "^VIX": "VIX"}.items():
        with (SAMPLES / "yahoo" / f"{name}.csv").open() as file:
            rows = [row for row in csv.DictReader(file) if "2025-01-08" <= row["date"] <= "2025-04-08"]
        stamps = [stamp(date.fromisoformat(row["date"]), 9) for row in rows]
        yahoo.replies[symbol] = chart([float(row["close"]) for row in rows], last=date(2025, 4, 8), stamps=stamps)
    macro = market("get_macro")
    assert (macro["volatility_index"]["level"], macro["treasury_yield"]["level"]) == (52.33, 4.262)
    assert macro["reading"] == "hostile"
