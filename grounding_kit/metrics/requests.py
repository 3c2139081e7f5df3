"""Reading a query's words against a source: its filters, its grouping and its ranking."""

from dataclasses import dataclass, field
from typing import Any

from grounding_kit.errors import LimitExceeded, QueryError
from grounding_kit.metrics.calendars import GRAINS
from grounding_kit.metrics.catalog import find_name, match_name
from grounding_kit.metrics.definitions import Dataset, Grain
from grounding_kit.metrics.query import MetricQuery, Scope
from grounding_kit.metrics.state import SourceState, scoped_dimensions
from grounding_kit.metrics.statements import Filter
from grounding_kit.metrics.values import Spellings
from grounding_kit.metrics.words import fold, listed
from grounding_kit.sources.names import find_column

MAX_FILTER_VALUES = 1000
_GRAIN_WORDS: dict[str, Grain] = {
    word: grain for grain in GRAINS for word in (grain, f"{grain}s", f"{grain}ly".replace("dayly", "daily"))
}


@dataclass
class Narrowing:
    """Which rows count."""

    filters: list[Filter]
    included: dict[str, Spellings] = field(default_factory=dict)
    where: dict[str, list[str]] = field(default_factory=dict)
    where_not: dict[str, list[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    assumed: bool = False
    """A value was taken on trust, to spare a search. If no row has it, the search is needed after all."""

    def named_groups(self, dimensions: list[str]) -> list[tuple[Any, ...]]:
        """The values asked for by name, when grouping by that one dimension. Each gets a row, if only a zero."""
        if len(dimensions) != 1:
            return []
        excluded = self.where_not.get(dimensions[0], ())
        return [(value,) for label, value in self.included.get(dimensions[0], {}).items() if label not in excluded]


@dataclass(frozen=True)
class Grouping:
    grain: Grain | None
    dimensions: list[str]
    by: list[str]
    """Both, in the order asked."""
    count: int | None
    smallest: bool


def read_filters(query: MetricQuery, state: SourceState, scope: Scope, may_assume: bool) -> Narrowing:
    if sum(map(len, [*query.where.values(), *query.where_not.values()])) > MAX_FILTER_VALUES:
        raise LimitExceeded(f"A query may filter on {MAX_FILTER_VALUES:,} values. Split it.")
    limits = state.scope_filters(scope)
    narrowing = Narrowing(list(limits), where=scoped_dimensions(state.dataset, scope))
    for asked, exclude in ((query.where, False), (query.where_not, True)):
        for name, typed in _by_dimension(asked, state.dataset).items():
            values = state.values(name, limits)
            if may_assume and not exclude and len(typed) == 1 and values.may_assume(typed[0]):
                spellings, narrowing.assumed = {typed[0]: typed[0]}, True
            else:
                matches = {word: values.match(word) for word in typed}
                spellings = {label: value for found in matches.values() for label, value in found.items()}
                narrowing.notes += [
                    _matched(name, word, found) for word, found in matches.items() if [*found] != [word]
                ]
            narrowing.filters.append(Filter(name, list(spellings.values()), exclude))
            (narrowing.where_not if exclude else narrowing.where)[name] = list(spellings)
            if not exclude:
                narrowing.included[name] = spellings
    return narrowing


def _by_dimension(asked: dict[str, list[str]], dataset: Dataset) -> dict[str, list[str]]:
    merged: dict[str, list[str]] = {}
    for word, typed in asked.items():
        if typed:
            merged.setdefault(match_name(word, dataset.dimensions, "dimension"), []).extend(typed)
    return merged


def _matched(dimension: str, typed: str, found: dict[str, Any]) -> str:
    return f"{dimension} {typed!r} was matched to the stored {listed([repr(label) for label in found])}."


def read_grouping(query: MetricQuery, dataset: Dataset, own_grain: Grain | None) -> Grouping:
    if query.top is not None and query.bottom is not None:
        raise QueryError("Ask for `top` or `bottom`, not both.")
    count = query.bottom if query.top is None else query.top
    if count is not None and (count < 1 or not query.by):
        raise QueryError("A ranking needs a number from 1 up, and something to rank, as in: --by product --top 5")
    meanings = dict.fromkeys(_grouped_by(word, dataset, own_grain) for word in query.by)
    grains = [grain for grain, _ in meanings if grain]
    if len(grains) > 1:
        raise QueryError(f"Group by one length of time, not by {listed(grains)}.")
    dimensions = [name for grain, name in meanings if not grain]
    by = [name for _, name in meanings]
    return Grouping(grains[0] if grains else None, dimensions, by, count, query.bottom is not None)


def _grouped_by(word: str, dataset: Dataset, own_grain: Grain | None) -> tuple[Grain | None, str]:
    """In a dated source `month` means the calendar's, even beside a column of that name."""
    grain = _GRAIN_WORDS.get(fold(word))
    if not (grain and dataset.time) and (name := find_name(word, dataset.dimensions)):
        return None, name
    if not grain and dataset.time and find_column(word, [dataset.time, "date", "time"]):
        grain = own_grain or "day"
    return (grain, grain) if grain else (None, match_name(word, dataset.dimensions, "dimension"))
