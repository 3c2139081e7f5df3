"""One query, from its words to its payload."""

from datetime import date
from typing import Any

from grounding_kit.metrics.baselines import Against, Pair, counterparts, pair_up, read_comparison
from grounding_kit.metrics.breakdowns import MAX_ROWS, Breakdown, Series
from grounding_kit.metrics.calendars import ALL_TIME, Period
from grounding_kit.metrics.catalog import ROW_CURRENCY, Recipe
from grounding_kit.metrics.changes import change_between
from grounding_kit.metrics.figures import Figure
from grounding_kit.metrics.framing import Frame
from grounding_kit.metrics.freshness import age_of
from grounding_kit.metrics.periods import resolve_period
from grounding_kit.metrics.query import MetricQuery, NoFigure, Scope
from grounding_kit.metrics.readings import Cut, Outdated, Reader, Reading
from grounding_kit.metrics.requests import read_filters, read_grouping
from grounding_kit.metrics.state import SourceState
from grounding_kit.payload import Comparison, Payload


class Inquiry:
    """With `remembered`, a server's state is from an earlier query. With `may_assume`, Outdated may be raised."""

    def __init__(self, query: MetricQuery, recipe: Recipe, state: SourceState, today: date) -> None:
        self._query = query
        self._recipe = recipe
        self._state = state
        self._today = today
        self._coverage = coverage = state.coverage(today)
        self._frame = None
        if state.dates and coverage.first and coverage.last:
            self._frame = Frame(state, state.dates, coverage.first, coverage.last, today)
        self._notes: list[str] = []
        self._fields: dict[str, Any] = {"as_of": coverage.as_of, "data_source": coverage.data_source}

    def answer(self, scope: Scope, *, explain: bool, remembered: bool, may_assume: bool) -> Payload:
        metric = self._recipe.definition
        self._fields |= {"metric": self._recipe.name, "label": metric.label}
        try:
            self._check_age()
            self._grouping = read_grouping(self._query, self._state.dataset, self._coverage.grain)
            self._narrowing = narrowing = read_filters(self._query, self._state, scope, may_assume)
            self._fields |= {"where": narrowing.where, "where_not": narrowing.where_not}
            self._notes += narrowing.notes
            self._reader = Reader(self._state, self._recipe, narrowing.filters, self._today, remembered)
            self._compute(doubtful=remembered or narrowing.assumed)
        except NoFigure as problem:
            if remembered:
                raise Outdated from None
            return Payload.not_found(problem.reason, str(problem), suggestions=problem.suggestions, **self._stated())
        if explain:
            self._fields["sql"] = "\n".join(self._reader.statements)
        return Payload(decimals=metric.decimals, **self._stated())

    def _stated(self) -> dict[str, Any]:
        notes = [*self._notes, *source_notes(self._state, self._today)]
        return {name: value for name, value in self._fields.items() if value is not None} | {"notes": notes}

    def _check_age(self) -> None:
        if (age := age_of(self._state, self._today)) and age.status == "error":
            raise NoFigure("stale_data", f"{age.message} No figure is given until it is refreshed.")
        if age and age.status == "warn":
            self._notes.append(age.message)

    def _compute(self, doubtful: bool) -> None:
        period, against = self._periods()
        pair = pair_up(period, against, self._frame, self._recipe.is_level) if against and self._frame else None
        main = self._read(pair.current if pair else period)
        if doubtful and not main.reading.matched:
            raise Outdated
        total = main.reading.figure()
        self._state_total(total, period)
        baseline = self._compare(pair, against, main, total) if pair and against else None
        if self._grouping.by:
            self._break_down(Breakdown(self._state, self._grouping, self._narrowing, main, baseline))
        self._reader.confirm()

    def _periods(self) -> tuple[Period, Against | None]:
        query, frame, is_level = self._query, self._frame, self._recipe.is_level
        words = (query.period or "").strip()
        period = resolve_period(words, self._today, self._state.calendar) if words else ALL_TIME
        if frame is None:
            if (
                query.compare
                or self._grouping.grain
                or not (period == ALL_TIME or (is_level and period.moment == "now"))
            ):
                raise NoFigure(
                    "undated", f"The rows of {self._coverage.data_source} have no dates. Ask with no period."
                )
            return ALL_TIME, None
        period = frame.meant(period, is_level)
        self._fields["period"] = frame.span(period)
        frame.require_rows(period, is_level)
        return period, read_comparison(query.compare, period, frame) if query.compare else None

    def _read(self, period: Period) -> Series:
        grouping, frame = self._grouping, self._frame
        if frame:
            self._fields["period"] = frame.span(period)
            frame.require_rows(period, self._recipe.is_level)
            self._notes += frame.remarks(period, self._recipe.is_level)
        buckets = frame.buckets(period, grouping.grain) if frame and grouping.grain else []
        # One more than is shown reveals a tie. A series has its gaps to fill, and a comparison needs every group.
        cut = Cut(min(grouping.count or MAX_ROWS, MAX_ROWS) + 1, grouping.smallest)
        may_cut = not (buckets or self._query.compare or self._state.has_few_groups(grouping.dimensions))
        days = [(bucket.start, bucket.end) for bucket in buckets]
        reading = self._reader.read((period.start, period.end), days, grouping.dimensions, cut if may_cut else None)
        return Series(reading, frame, buckets)

    def _state_total(self, total: Figure, period: Period) -> None:
        unit, currency = self._recipe.unit, self._state.dataset.currency
        if total.problem and total.problem.reason == "mixed_currencies":
            if currency not in self._grouping.dimensions:
                raise NoFigure("mixed_currencies", f"{total.problem} Filter or group by {currency}.")
            self._notes.append("There is no total, because the amounts are in different currencies.")
        elif total.problem:
            raise total.problem
        self._fields |= {"value": total.value, "unit": total.currency if unit == ROW_CURRENCY else unit}
        if total.snapshot_date and self._frame:
            self._fields["snapshot_date"] = total.snapshot_date
            if period.moment == "now":
                self._fields["period"] = self._frame.span(Period(total.snapshot_date, total.snapshot_date))

    def _compare(self, pair: Pair, against: Against, main: Series, total: Figure) -> Series | None:
        """Adds the overall comparison, and returns what each row is compared with."""
        assert self._frame
        frame, baseline, is_level = self._frame, pair.baseline, self._recipe.is_level
        comparison = self._fields["comparison"] = Comparison(period=frame.span(baseline))
        reading = None
        try:
            frame.require_rows(baseline, is_level)
            reading = self._reader.read(
                (baseline.start, baseline.end), (), () if main.buckets else self._grouping.dimensions
            )
            self._state_change(comparison, pair, total, reading)
        except NoFigure as problem:
            self._notes.append(f"There is no change to give. {problem}")
        if main.buckets:
            return self._earlier_buckets(main, pair, against)
        return Series(reading, frame) if reading else None

    def _state_change(self, comparison: Comparison, pair: Pair, total: Figure, reading: Reading) -> None:
        assert self._frame
        frame, figure, is_level = self._frame, reading.figure(), self._recipe.is_level
        if figure.problem:
            raise figure.problem
        if not is_level:
            frame.require_finished_row(pair.current)
        if not (change := change_between(total, figure, self._recipe.unit)):
            raise NoFigure("mixed_currencies", "The two periods are in different currencies.")
        for name, value in change.items():
            setattr(comparison, name, value)
        if figure.snapshot_date and pair.baseline.moment == "now":
            comparison.period = frame.span(Period(figure.snapshot_date, figure.snapshot_date))
        self._notes += [note for note in frame.remarks(pair.baseline, is_level) if note not in self._notes]
        if pair.shortened:
            self._notes.append(pair.explanation(frame))
        if "change" in change and len(change.keys() & {"change_percent", "change_unit"}) == 0:
            self._notes.append("There is no percent change, because the earlier figure is zero or negative.")

    def _earlier_buckets(self, main: Series, pair: Pair, against: Against) -> Series | None:
        assert self._frame and self._grouping.grain
        frame = self._frame
        targets = counterparts(main.buckets, self._grouping.grain, pair, against, frame, self._recipe.is_level)
        spans = sorted({(target.start, target.end) for target in targets})
        if not spans:
            return None
        places = {span: place for place, span in enumerate(spans)}
        reading = self._reader.read(None, spans, self._grouping.dimensions)
        return Series(reading, frame, [Period(*span) for span in spans], [places[t.start, t.end] for t in targets])

    def _break_down(self, breakdown: Breakdown) -> None:
        self._fields |= breakdown.fields()
        self._notes += breakdown.notes()
        if drivers := breakdown.drivers():
            self._fields["comparison"].drivers = drivers


def source_notes(state: SourceState, today: date) -> list[str]:
    """What every payload from this source must disclose."""
    notes = list(state.snapshot.notes)
    if (dates := state.dates) is None:
        notes.append(f"The rows have no dates, so as_of is {state.own_date(today)[1]}.")
    elif dates.days[-1] > (state.coverage(today).last or today):
        notes.append(f"Some rows are dated in the future, up to {dates.days[-1]}. They do not move as_of.")
    return notes
