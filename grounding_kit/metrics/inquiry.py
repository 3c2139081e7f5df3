"""One query, from its words to its payload."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Any

from grounding_kit.metrics.baselines import read_comparison
from grounding_kit.metrics.breakdowns import MAX_ROWS, Breakdown, Series
from grounding_kit.metrics.calendars import ALL_TIME, Period
from grounding_kit.metrics.catalog import ROW_CURRENCY, Recipe
from grounding_kit.metrics.comparisons import Comparer
from grounding_kit.metrics.framing import Frame
from grounding_kit.metrics.freshness import age_of
from grounding_kit.metrics.overlaps import double_counting
from grounding_kit.metrics.periods import resolve_period
from grounding_kit.metrics.query import MetricQuery, NoFigure, Scope
from grounding_kit.metrics.readings import Cut, Reader, Reading
from grounding_kit.metrics.requests import Grouping, Narrowing, read_filters, read_grouping
from grounding_kit.metrics.state import SourceState
from grounding_kit.metrics.vigil import Outdated
from grounding_kit.payload import Comparison, Payload

_FISCAL = re.compile("fy|fiscal|financial", re.IGNORECASE)


@dataclass(frozen=True)
class Shortcuts:
    """What a first attempt may take on trust. If that proves wrong it raises Outdated, and is made again without."""

    remembered: bool = False
    """The coverage and values of a database server, as an earlier query saw them."""
    exact_values: bool = False
    """That a value of a large dimension exists as it was typed."""


class Inquiry:
    def __init__(self, query: MetricQuery, recipe: Recipe, state: SourceState, today: date) -> None:
        self._query = query
        self._recipe = recipe
        self._state = state
        self._today = today
        self._frame = Frame.of(state, today)
        self._notes: list[str] = []
        coverage, label = state.coverage(today), recipe.definition.label
        self._fields: dict[str, Any] = {"as_of": coverage.as_of, "data_source": coverage.data_source}
        self._fields |= {"metric": recipe.name, "label": label}

    def answer(self, scope: Scope, shortcuts: Shortcuts, explain: bool) -> Payload:
        doubtful = shortcuts.remembered
        try:
            self._check_age()
            grouping = read_grouping(self._query, self._state.dataset, self._state.coverage(self._today).grain)
            narrowing = read_filters(self._query, self._state, scope, shortcuts.exact_values)
            self._fields |= {"where": narrowing.where, "where_not": narrowing.where_not}
            self._notes += [*narrowing.notes, *double_counting(self._state, self._recipe, narrowing, scope)]
            reader = Reader(self._state, self._recipe, narrowing.filters, self._today, shortcuts.remembered)
            doubtful = doubtful or narrowing.assumed
            self._compute(reader, grouping, narrowing, doubtful)
        except NoFigure as problem:
            if doubtful:
                raise Outdated from None
            return Payload.not_found(problem.reason, str(problem), suggestions=problem.suggestions, **self._stated())
        self._fields["decimals"] = self._recipe.definition.decimals
        self._fields["sql"] = reader.explanation() if explain else None
        return Payload(**self._stated())

    def _stated(self) -> dict[str, Any]:
        notes = list(dict.fromkeys([*self._notes, *self._state.notes(self._today)]))
        return {name: value for name, value in self._fields.items() if value is not None} | {"notes": notes}

    def _check_age(self) -> None:
        if (age := age_of(self._state, self._today)) and age.status == "error":
            raise NoFigure("stale_data", f"{age.message} No figure is given until it is refreshed.")
        if age and age.status == "warn":
            self._notes.append(age.message)

    def _compute(self, reader: Reader, grouping: Grouping, narrowing: Narrowing, doubtful: bool) -> None:
        period, frame, comparer = self._period(), self._frame, None
        if frame and (words := (self._query.compare or "").strip()):
            comparer = Comparer(self._recipe, period, read_comparison(words, period, frame), frame)
            period, other = comparer.pair.current, comparer.pair.baseline
            if not (grouping.grain or self._recipe.has_level):
                reader.expect((period.start, period.end), (other.start, other.end))
        main = self._read(reader, period, grouping, narrowing)
        if doubtful and not main.reading.matched:
            raise Outdated
        self._state_total(main.reading, period, grouping)
        baseline = comparer.compare(reader, main, grouping) if comparer else None
        breakdown = Breakdown(self._state, grouping, narrowing, main, baseline) if grouping.by else None
        if comparer:
            drivers = breakdown and breakdown.drivers()
            self._fields["comparison"] = Comparison(**comparer.fields | ({"drivers": drivers} if drivers else {}))
            self._notes += comparer.notes
        if breakdown:
            self._fields |= breakdown.fields()
            self._notes += breakdown.notes()
        self._notes += reader.notes
        reader.confirm()

    def _period(self) -> Period:
        words, is_level = (self._query.period or "").strip(), self._recipe.is_level
        period = resolve_period(words, self._today, self._state.calendar) if words else ALL_TIME
        if self._frame is None:
            if self._query.compare or not (period == ALL_TIME or (is_level and period.moment == "now")):
                raise self._undated()
            return ALL_TIME
        if _FISCAL.search(words) and "fiscal_year_start" not in self._state.calendar.model_fields_set:
            self._notes.append(
                "The fiscal year is taken to start in January, as calendar.fiscal_year_start is not set."
            )
        if period.moment == "end" and not is_level:
            self._notes.append(f"{self._recipe.name} is not a level, so this is for the period's last day alone.")
        period = self._frame.meant(period, is_level)
        self._fields["period"] = self._frame.span(period)
        self._frame.require_rows(period, is_level)
        return period

    def _undated(self) -> NoFigure:
        label = self._state.snapshot.label
        return NoFigure("undated", f"The rows of {label} have no dates, so it has no figure for a period.")

    def _read(self, reader: Reader, period: Period, grouping: Grouping, narrowing: Narrowing) -> Series:
        frame, buckets = self._frame, []
        if frame:
            self._fields["period"] = frame.span(period)
            frame.require_rows(period, self._recipe.is_level)
            self._notes += frame.remarks(period, self._recipe.is_level)
            buckets = frame.buckets(period, grouping.grain) if grouping.grain else []
        elif grouping.grain:
            raise self._undated()
        # Where a missing group is taken for a zero, the engine must leave none out. One extra row reveals a tie.
        whole = buckets or self._query.compare or narrowing.named_groups(grouping.dimensions)
        cut = None if whole else Cut(min(grouping.count or MAX_ROWS, MAX_ROWS) + 1, grouping.smallest)
        days = [(bucket.start, bucket.end) for bucket in buckets]
        return Series(reader.read((period.start, period.end), days, grouping.dimensions, cut), frame, buckets)

    def _state_total(self, reading: Reading, period: Period, grouping: Grouping) -> None:
        total, unit, currency = reading.figure(), self._recipe.unit, self._state.dataset.currency
        if total.problem and total.problem.reason == "mixed_currencies":
            if currency not in grouping.dimensions:
                raise NoFigure("mixed_currencies", f"{total.problem} Filter or group by {currency}.")
            self._notes.append("There is no total, because the amounts are in different currencies.")
        elif total.problem:
            raise total.problem
        elif self._frame is None and not reading.matched and self._state.is_empty():
            raise NoFigure("no_rows", f"{self._state.snapshot.label} has no rows at all.")
        self._fields |= {"value": total.value, "unit": total.currency if unit == ROW_CURRENCY else unit}
        if (taken := total.snapshot_date) and self._frame:
            self._fields["snapshot_date"] = taken
            if period.moment == "now":
                self._fields["period"] = self._frame.span(Period(taken, taken))
            if not reading.matched:
                self._notes.append(f"No row of the snapshot of {taken} matches. Earlier ones are not carried forward.")
