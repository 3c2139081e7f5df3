"""What kind of thing each metric measures, as far as its definition tells."""

from dataclasses import dataclass

from grounding_kit.agent.question import english
from grounding_kit.agent.question.words import name_words, root
from grounding_kit.metrics.definitions import Metric

_TALLIES = ("count", "count_distinct")


@dataclass(frozen=True)
class Traits:
    tally: bool
    """Counts rows or different values."""
    quantity: bool
    money: bool
    in_currency: bool
    adds_up: bool
    level: bool
    average: bool
    duration: bool

    @property
    def counts(self) -> bool:
        return self.tally or self.quantity


def traits_of(name: str, metric: Metric, unit: str | None, roots: set[str], *, has_quantities: bool) -> Traits:
    own = {root(word) for word in name_words(name)}
    tally = metric.agg in _TALLIES
    in_currency = bool(unit and (unit in "$€£¥₹" or (len(unit) == 3 and unit.isupper())))
    # Sales may be a count of things sold, but not where another metric is that count.
    named_as_money = own & english.MONEY or (
        own & english.REVENUE_NAMES and has_quantities and "sold" not in name_words(name)
    )
    money = not tally and not own & english.QUANTITIES and bool(in_currency or named_as_money)
    is_quotient = metric.agg is None and (metric.numerator is not None or "/" in (metric.expr or ""))
    return Traits(
        tally=tally,
        quantity=not money and bool(roots & english.QUANTITIES),
        money=money,
        in_currency=in_currency,
        adds_up=metric.agg in ("sum", "last", *_TALLIES) or (metric.agg is None and not is_quotient),
        level=metric.agg == "last",
        duration=not tally and not money and bool(roots & english.DURATIONS),
        average=metric.agg == "avg" or is_quotient or bool(own & english.AVERAGES),
    )
