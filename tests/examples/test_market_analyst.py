"""The analyst's other tools, its offline and replayed markets, and its agents."""

import sys
from datetime import date

import pytest
from ddgs.exceptions import DDGSException

from grounding_kit import Agent, Caller
from grounding_kit.verify import verify
from tests.examples.scripted import scripted
from tests.examples.yahoo import chart

RISING, FALLING = [100 + day for day in range(63)], [200 - day for day in range(63)]
PULLBACK, RECOVERING = [*RISING[:-1], 145], [*FALLING[:-1], 190]


def serve_macro(yahoo, volatility=14, rise_in_yield=0):
    yahoo.replies["^VIX"] = chart([volatility] * 63, instrumentType="INDEX")
    yahoo.replies["^TNX"] = chart([4] * 62 + [4 + rise_in_yield], instrumentType="INDEX")
    yahoo.replies["DX-Y.NYB"] = chart([103.5] * 63, last=date(2025, 3, 12), instrumentType="INDEX")


def test_the_request(market, yahoo):
    assert market("get_price_history", ticker=" ^vix ", range="1y")["reason"] == "unknown_value"
    [(path, headers)] = yahoo.requests
    assert path.startswith("/v8/finance/chart/%5EVIX?range=1y&interval=1d")
    assert headers["User-Agent"].startswith("Mozilla/5.0")


@pytest.mark.parametrize("arguments", [{"ticker": "../quote"}, {"ticker": ""}, {"ticker": "ACME", "range": "5y"}])
def test_bad_arguments_send_no_request(market, yahoo, arguments):
    assert market("get_price_history", **arguments)["reason"] == "invalid_arguments"
    assert not yahoo.requests


def test_each_gauge_has_its_own_date(market, yahoo):
    serve_macro(yahoo)
    macro = market("get_macro")
    assert (macro["volatility_index"]["as_of"][:10], macro["dollar_index"]["as_of"][:10]) == (
        "2025-03-13",
        "2025-03-12",
    )
    assert macro["as_of"] == "2025-03-12"
    assert verify(macro["summary"], [macro]).verified
    assert not verify("^VIX is at $14.00.", [macro]).verified


def test_a_missing_gauge_leaves_the_others(market, yahoo):
    serve_macro(yahoo)
    del yahoo.replies["^TNX"]
    macro = market("get_macro")
    assert (macro["volatility_index"]["level"], macro["reading"]) == (14, "unknown")
    assert "DATA_NOT_FOUND" in macro["treasury_yield"]["error"]


@pytest.mark.parametrize(
    ("closes", "macro", "verdict", "level"),
    [
        (RISING, {}, "STRONG BUY", 137.5),
        (RISING, {"volatility": 18}, "TACTICAL BUY", 137.5),
        (PULLBACK, {}, "ACCUMULATE", 137.16),
        (RISING, {"rise_in_yield": 0.5}, "BUY WITH CAUTION", 137.5),
        (RISING, {"volatility": 35}, "NO EDGE", None),
        (RECOVERING, {}, "NO EDGE", 190),
        (FALLING, {}, "SELL", 162.5),
    ],
)
def test_history_sets_the_level_and_macro_scales_or_vetoes(market, yahoo, closes, macro, verdict, level):
    serve_macro(yahoo, **macro)
    yahoo.replies["ACME"] = chart(closes)
    payload = market("get_verdict", ticker="ACME")
    assert (payload["verdict"], payload.get("reversal_level")) == (verdict, level)
    checked = verify(payload["summary"], [payload])
    assert checked.verified, checked.failures


def test_a_gauge_has_no_verdict(market, yahoo):
    serve_macro(yahoo)
    payload = market("get_verdict", ticker="^TNX")
    assert (payload["price"], payload["unit"], payload.get("verdict")) == (4, "%", None)


def test_with_no_network_it_points_to_offline(market):
    payload = market("get_quote", ticker="NVDA")
    assert payload["reason"] == "source_unreachable"
    assert "--offline" in payload["error"]


@pytest.mark.parametrize("ticker", ["NVDA", "^VIX"])
def test_offline_a_real_ticker_gets_no_price(market, monkeypatch, ticker):
    monkeypatch.setenv("GROUNDING_OFFLINE", "1")
    assert market("get_quote", ticker=ticker)["status"] == "not_found"
    assert ticker not in str(market("get_macro"))


def test_a_replay_keeps_its_as_of(market, yahoo, monkeypatch, tmp_path):
    yahoo.replies["ACME"] = chart([100, 102], live=True)
    monkeypatch.setenv("MARKET_RECORD", str(tmp_path))
    recorded = market("get_quote", ticker="ACME")
    monkeypatch.delenv("MARKET_RECORD")
    monkeypatch.setenv("MARKET_REPLAY", str(tmp_path))
    assert market("get_quote", ticker="ACME") == recorded | {"data_source": "Yahoo Finance (replayed)"}
    assert market("get_quote", ticker="OTHER")["status"] == "error"
    assert len(yahoo.requests) == 1


@pytest.fixture
def hits(market, web):
    story = {"title": "Acme opens a second plant", "href": "https://www.news.example/plant", "body": "Shares hit $412."}
    web.results = [story] + [story | {"href": f"https://wire.example/{page}"} for page in range(7)]
    return market("search_web", query="Acme")


def test_a_search_gives_five_hits_with_their_domains(hits):
    assert [hit["domain"] for hit in hits["hits"]] == ["news.example"] + ["wire.example"] * 4


@pytest.mark.parametrize(
    ("text", "accepted"),
    [
        ('"Acme opens a second plant" (news.example).', True),
        ('"Acme is under investigation for fraud" (news.example).', False),
        ("See https://news.example/invented for more.", False),
        ("Acme trades at $412 (news.example).", False),
    ],
)
def test_only_real_hits_can_be_cited_and_never_for_a_price(hits, text, accepted):
    assert verify(text, [hits]).verified is accepted


def test_search_failures(market, web, monkeypatch):
    web.results = DDGSException("No results found.")
    assert market("search_web", query="Acme")["status"] == "not_found"
    web.results = DDGSException("connection refused")
    assert market("search_web", query="Acme")["reason"] == "source_unreachable"
    monkeypatch.setitem(sys.modules, "ddgs", None)
    assert "pip install ddgs" in market("search_web", query="Acme")["error"]


@pytest.fixture
def acme(yahoo):
    serve_macro(yahoo)
    yahoo.replies["ACME"] = chart(RISING)
    return ("get_verdict", {"ticker": "ACME"})


def test_tools_agree_on_the_price_within_a_question(analyst, yahoo, acme):
    toolbox, caller = analyst.toolbox(), Caller(question="Is ACME a buy?")
    assert toolbox.call(*acme, caller).price == 162
    yahoo.replies["ACME"] = chart([162, 163])
    assert toolbox.call("get_quote", {"ticker": "ACME"}, caller).price == 162
    assert toolbox.call("get_quote", {"ticker": "ACME"}).price == 163


def test_a_sound_briefing_reaches_the_reader(analyst, acme):
    text = (
        "ACME is at $162.00 as of 2025-03-13, up 62% over the last three months. "
        "STRONG BUY; a close below $137.50 would reverse it."
    )
    answer = Agent(analyst, model=scripted(acme, text), today=date(2025, 3, 13)).ask("Is ACME a buy today?")
    assert answer.body == text, answer.stopped_drafts
    assert answer.text.endswith("not financial advice.")


def test_an_invented_level_does_not(analyst, acme):
    answer = Agent(analyst, model=scripted(acme, "STRONG BUY unless it closes below $151.30.")).ask("Is ACME a buy?")
    assert "151.30" not in answer.text
    assert "STRONG BUY, reversed if it closes below 137.50 USD" in answer.text


@pytest.mark.parametrize(("question", "expanded"), [("NVDA", True), ("^VIX", True), ("7203.T", True), ("hi", False)])
def test_a_bare_ticker_asks_for_a_research_note(analyst, question, expanded):
    model = scripted("DATA_NOT_FOUND")
    Agent(analyst, "bare", model=model).ask(question)
    assert question in model.asked[0]
    assert ("research note" in model.asked[0]) is expanded


@pytest.mark.parametrize(("price", "accepted"), [(162, True), (171.4, False)])
def test_the_briefing_as_a_model(analyst, acme, price, accepted):
    briefing = {
        "ticker": "ACME",
        "price": price,
        "currency": "USD",
        "as_of": "2025-03-13",
        "return_percent": 62,
        "verdict": "STRONG BUY",
        "reversal_level": 137.5,
        "reversal": None,
    }
    answer = Agent(analyst, "briefing", model=scripted(acme, briefing)).ask("Brief me on ACME.")
    assert (answer.output is not None) is accepted, answer.stopped_drafts
    assert "171.4" not in answer.text
