"""A payload's rows: groups and series, ranked, with their shares and changes."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from grounding_kit.errors import LimitExceeded
from grounding_kit.metrics.calendars import Period, grain_label, week_of
from grounding_kit.metrics.catalog import ROW_CURRENCY
from grounding_kit.metrics.changes import change_between, difference, percent
from grounding_kit.metrics.figures import Figure
from grounding_kit.metrics.framing import Frame
from grounding_kit.metrics.readings import MAX_GROUPS, Key, Reading
from grounding_kit.metrics.requests import Grouping, Narrowing
from grounding_kit.metrics.state import SourceState
from grounding_kit.metrics.values import label_of

MAX_ROWS = 10_000
MAX_DRIVERS = 5
_NOTHING = Figure(None)
_ROW_FIELDS = ("value", "share_percent", "comparison", "unit", "reason", "snapshot_date", "change")


@dataclass(frozen=True)
class Series:
    """A reading, with the period that each row's bucket stands for."""

    reading: Reading
    frame: Frame | None
    buckets: Sequence[Period] = ()
    positions: Sequence[int] | None = None
    """For a baseline: which of its buckets each of the main series' is compared with."""

    def bucket(self, key: Key) -> int | None:
        if key[0] is None or self.positions is None:
            return None if key[0] is None else int(key[0])
        return self.positions[key[0]] if key[0] < len(self.positions) else None

    def figure(self, key: Key) -> Figure:
        """A bucket in which the source has no rows at all is a gap, not a zero."""
        if not (self.buckets and self.frame):
            return self.reading.figure(key)
        if (place := self.bucket(key)) is None:
            return self.reading.figure(key) if self.positions is None else _NOTHING
        own, bucket = (place, *key[1:]), self.buckets[place]
        has_rows = self.reading.has(own) or self.frame.dates.any_between(bucket.start, bucket.end)
        return self.reading.figure(own) if has_rows else _NOTHING


class Breakdown:
    def __init__(
        self, state: SourceState, grouping: Grouping, narrowing: Narrowing, main: Series, baseline: Series | None
    ) -> None:
        self._state = state
        self._grouping = grouping
        self._narrowing = narrowing
        self._main = main
        self._baseline = baseline
        self._recipe = main.reading.recipe
        self._total = main.reading.figure()

    @cached_property
    def figures(self) -> dict[Key, Figure]:
        return {key: self._main.figure(key) for key in self._keys()}

    def fields(self) -> dict[str, Any]:
        grouping, ordered = self._grouping, self._ordered
        group_count = max(len(ordered), self._main.reading.group_count)
        shown = ordered[: min(grouping.count or MAX_ROWS, MAX_ROWS)]
        return {
            "by": grouping.by,
            "rows": [self._row(key) for key in shown],
            "truncated": group_count > len(shown) or None,
            "ranking": grouping.count and ("bottom" if grouping.smallest else "top"),
            "group_count": group_count,
        }

    def notes(self) -> list[str]:
        count, ordered, notes = self._grouping.count, self._ordered, []
        if count and len(ordered) > count:
            last, next_one = (self.figures[key].value for key in ordered[count - 1 : count + 1])
            if last is not None and last == next_one:
                notes.append("The last row shown is tied with at least one that is not.")
        if self._main.buckets and not count and any(figure is _NOTHING for figure in self.figures.values()):
            notes.append(f"A {self._grouping.grain} with no value is a gap: the source has no rows for it.")
        return notes

    def drivers(self) -> list[dict[str, Any]]:
        """The groups that moved most. Only where groups add up do their changes explain the total's."""
        if not (self._baseline and self._recipe.is_additive) or self._grouping.grain or self._total.value is None:
            return []
        changes = {key: difference(self.figures[key], self._baseline.figure(key)) for key in self._ordered}
        moved = sorted(((key, change) for key, change in changes.items() if change), key=lambda each: -abs(each[1]))
        return [self._labels(key) | {"change": change} for key, change in moved[:MAX_DRIVERS]]

    def _keys(self) -> list[Key]:
        """Groups with rows, groups that had rows in the baseline, and values that were asked for by name."""
        skip = int(bool(self._main.buckets))
        found = self._main.reading.keys
        earlier = self._baseline.reading.keys if self._baseline and not skip else []
        named = self._narrowing.named_groups(self._grouping.dimensions) if self._grouping.dimensions else [()]
        groups = dict.fromkeys([*(key[skip:] for key in found), *earlier, *named])
        if not skip:
            return list(groups)
        if len(groups) * len(self._main.buckets) > MAX_GROUPS:
            if self._grouping.count and not self._grouping.smallest:
                return found
            raise LimitExceeded(f"There are over {MAX_GROUPS:,} groups. Narrow the period, or add a filter.")
        filled = [(place, *group) for place in range(len(self._main.buckets)) for group in groups]
        return [*filled, *(key for key in found if key[0] is None)]

    @cached_property
    def _ordered(self) -> list[Key]:
        grouping, sign = self._grouping, 1 if self._grouping.smallest else -1

        def rank(key: Key) -> tuple[Any, ...]:
            value = self.figures[key].value
            moment = (key[0] is None, key[0] or 0) if grouping.grain else ()
            size = value is None, sign * (value or Decimal(0))
            names = [(label is None, str(label)) for label in key[bool(grouping.grain) :]]
            return (size, moment, names) if grouping.count else (moment, size, names)

        return sorted(
            (key for key, figure in self.figures.items() if figure.value is not None or not grouping.count), key=rank
        )

    def _labels(self, key: Key) -> dict[str, Any]:
        grain, values = self._grouping.grain, iter(key[bool(self._grouping.grain) :])
        labels: dict[str, Any] = {}
        for name in self._grouping.by:
            if grain and name == grain:
                labels[name] = None if key[0] is None else self._time_label(self._main.buckets[key[0]])
            else:
                value = next(values)
                is_boolean = type(value) is int and self._state.table.dimension(name).type == "boolean"
                labels[f"{name}_group" if name in _ROW_FIELDS else name] = label_of(value, is_boolean)
        return labels

    def _time_label(self, bucket: Period) -> str:
        grain, state = self._grouping.grain or "day", self._state
        start = week_of(bucket.start, state.week_start) if grain == "week" else bucket.start
        return grain_label(start, grain, state.months)

    def _row(self, key: Key) -> dict[str, Any]:
        figure, total, frame = self.figures[key], self._total.value, self._main.frame
        row = self._labels(key) | {"value": figure.value}
        adds_up = self._recipe.is_additive and not (self._grouping.grain and self._recipe.has_level)
        if adds_up and figure.value is not None and total is not None and total > 0:
            row["share_percent"] = percent(figure.value, total)
        if figure.problem:
            row["reason"] = figure.problem.reason
        if figure.currency and total is None and self._recipe.unit == ROW_CURRENCY:
            row["unit"] = figure.currency
        if self._grouping.grain and frame and key[0] is not None:
            row.setdefault("period", frame.bucket_span(self._main.buckets[key[0]], self._grouping.grain))
            if figure.snapshot_date:
                row["snapshot_date"] = figure.snapshot_date
        if comparison := self._comparison(key):
            row["comparison"] = comparison
        return row

    def _comparison(self, key: Key) -> dict[str, Any]:
        if (baseline := self._baseline) is None:
            return {}
        fields = change_between(self.figures[key], baseline.figure(key), self._recipe.unit)
        if fields and baseline.buckets and baseline.frame and (place := baseline.bucket(key)) is not None:
            fields["period"] = baseline.frame.span(baseline.buckets[place])
        return fields
