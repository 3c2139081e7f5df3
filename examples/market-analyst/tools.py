"""The analyst's tools. An agent has only those that grounding.yaml lists for it."""

from collections.abc import Callable
from typing import Annotated

from grounding_kit import Caller, Payload, Project, tool
from pydantic import Field, StringConstraints

from market.briefing import Briefing
from market.feed import open_feed, read_macro
from market.history import Range, history_payload
from market.quote import quote_payload
from market.verdict import verdict_payload

# Output models are found here by the names that grounding.yaml gives.
__all__ = ["Briefing"]

Ticker = Annotated[
    str,
    StringConstraints(strip_whitespace=True, to_upper=True, pattern=r"^\^?[A-Za-z0-9][A-Za-z0-9.=&-]{0,19}$"),
    Field(description="The symbol, with any exchange suffix."),
]


def summary_and(*names: str) -> Callable[[Payload], str]:
    """What the model is shown of a payload. A small one reads slowly, and none has a use for a year of bars."""

    def view(payload: Payload) -> str:
        fields = payload.to_dict()
        return " ".join([fields["summary"], *(f"{name}={fields[name]}" for name in names if name in fields)])

    return view


@tool(view=summary_and("provisional", "suspect_data"))
def get_verdict(ticker: Ticker, project: Project, caller: Caller) -> Payload:
    """Whether to buy or sell a ticker, with its price and trend. Gives the level that would reverse the verdict."""
    with open_feed(project, caller) as feed:
        chart = feed.chart(ticker, "3mo")
        return chart if isinstance(chart, Payload) else verdict_payload(chart, read_macro(feed))


@tool(view=summary_and("provisional", "suspect_data", "day_low", "day_high", "volume"))
def get_quote(ticker: Ticker, project: Project, caller: Caller) -> Payload:
    """A ticker's latest price and one-day change. Also gives the day's range and volume."""
    with open_feed(project, caller) as feed:
        chart = feed.chart(ticker, "3mo")
    return chart if isinstance(chart, Payload) else quote_payload(chart)


@tool(view=summary_and("last_close", "support", "resistance", "moving_average_50", "max_drawdown_percent"))
def get_price_history(ticker: Ticker, project: Project, caller: Caller, range: Range = "3mo") -> Payload:
    """How a ticker has moved over a range. Gives its return, high, low, moving averages, levels and drawdown."""
    with open_feed(project, caller) as feed:
        chart = feed.chart(ticker, range)
    return chart if isinstance(chart, Payload) else history_payload(chart, range)


@tool(view=summary_and())
def get_macro(project: Project, caller: Caller) -> Payload:
    """Macro conditions now: the Treasury yield, the dollar and volatility."""
    with open_feed(project, caller) as feed:
        return read_macro(feed)


@tool
def search_web(query: Annotated[str, Field(min_length=1, max_length=300)], project: Project, caller: Caller) -> Payload:
    """Recent news, for catalysts only. Cite a hit by its domain, and never take a price from one."""
    with open_feed(project, caller) as feed:
        return feed.search(query)
