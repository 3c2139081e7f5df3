"""Which market the tools read: the live one, or the synthetic one under --offline."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

from grounding_kit import Caller, Payload, Project

from market.macro import macro_payload
from market.synthetic import SyntheticMarket
from market.yahoo import Yahoo

Feed = Yahoo | SyntheticMarket


@contextmanager
def open_feed(project: Project, caller: Caller) -> Iterator[Feed]:
    if project.environment.get("GROUNDING_OFFLINE"):
        yield SyntheticMarket()
        return
    # The tools called for one question share their replies, so that they agree on the price.
    recent = caller.state.setdefault("recent_charts", {}) if caller.question else {}
    with closing(Yahoo(project, recent)) as yahoo:
        yield yahoo


def read_macro(feed: Feed) -> Payload:
    with ThreadPoolExecutor() as pool:
        charts = pool.map(lambda symbol: feed.chart(symbol, "3mo"), feed.gauges.values())
    return macro_payload(dict(zip(feed.gauges, charts, strict=True)))
