"""These run on the synthetic market, with no network and no model."""

from decimal import Decimal
from pathlib import Path

import pytest
from grounding_kit import Project


@pytest.fixture
def project(monkeypatch):
    monkeypatch.setenv("GROUNDING_OFFLINE", "1")
    return Project.open(Path(__file__).parent.parent)


def test_the_project_passes_its_check(project):
    report = project.check()
    assert report.ok, report


def test_a_quote_is_dated_and_says_that_it_is_synthetic(project):
    quote = project.toolbox().call("get_quote", {"ticker": "VOLT.SYN"})
    assert (quote.price, quote.as_of) == (Decimal("187.42"), "2026-06-30T16:00:00-04:00")
    assert "synthetic" in quote.data_source


def test_ranges_agree_on_the_dates_they_share(project):
    month, year = (
        project.toolbox().call("get_price_history", {"ticker": "PEAR.SYN", "range": span}).bars
        for span in ("1mo", "1y")
    )
    assert year[-len(month) :] == month


def test_a_falling_price_is_a_sell_until_it_regains_its_average(project):
    verdict = project.toolbox().call("get_verdict", {"ticker": "MOSS.SYN"})
    history = project.toolbox().call("get_price_history", {"ticker": "MOSS.SYN"})
    assert (verdict.verdict, verdict.reversal_level) == ("SELL", history.moving_average_50)


def test_a_real_ticker_gets_no_invented_price(project):
    assert project.toolbox().call("get_quote", {"ticker": "NVDA"}).status == "not_found"
