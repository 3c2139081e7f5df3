"""Reading the baseline, and stating the change from it."""

from typing import Any

from grounding_kit.metrics.baselines import Against, counterparts, pair_up
from grounding_kit.metrics.breakdowns import Series
from grounding_kit.metrics.calendars import Period
from grounding_kit.metrics.catalog import Recipe
from grounding_kit.metrics.changes import change_between
from grounding_kit.metrics.figures import Figure
from grounding_kit.metrics.framing import Frame
from grounding_kit.metrics.query import NoFigure
from grounding_kit.metrics.readings import Reader
from grounding_kit.metrics.requests import Grouping


class Comparer:
    """Fills `fields` for the payload's `comparison`, and `notes`."""

    def __init__(self, recipe: Recipe, period: Period, against: Against, frame: Frame) -> None:
        self.pair = pair_up(period, against, frame, recipe.is_level)
        self.fields: dict[str, Any] = {"period": frame.span(self.pair.baseline)}
        self.notes: list[str] = []
        self._recipe = recipe
        self._against = against
        self._frame = frame

    def compare(self, reader: Reader, main: Series, grouping: Grouping) -> Series | None:
        """Returns what each row is compared with."""
        baseline, groups = self.pair.baseline, None
        try:
            self._frame.require_rows(baseline, self._recipe.is_level)
            if not self._recipe.is_level:
                self._frame.require_finished(self.pair.current)
            reading = reader.read((baseline.start, baseline.end), (), () if main.buckets else grouping.dimensions)
            groups = Series(reading, self._frame)
            self._state_change(main.reading.figure(), reading.figure())
        except NoFigure as problem:
            self.notes.append(f"There is no overall change to give. {problem}")
        if grouping.grain is None:
            return groups
        targets = counterparts(
            main.buckets, grouping.grain, self.pair, self._against, self._frame, self._recipe.is_level
        )
        spans = sorted({(target.start, target.end) for target in targets})
        places = {span: place for place, span in enumerate(spans)}
        positions = [places[target.start, target.end] for target in targets]
        if not spans:
            return None
        return Series(
            reader.read(None, spans, grouping.dimensions), self._frame, [Period(*s) for s in spans], positions
        )

    def _state_change(self, current: Figure, earlier: Figure) -> None:
        if earlier.problem:
            raise earlier.problem
        if not (change := change_between(current, earlier, self._recipe.unit)):
            raise NoFigure("mixed_currencies", "The two periods are in different currencies.")
        self.fields |= change
        if earlier.snapshot_date and self.pair.baseline.moment == "now":
            self.fields["period"] = self._frame.span(Period(earlier.snapshot_date, earlier.snapshot_date))
        self.notes += self._frame.remarks(self.pair.baseline, self._recipe.is_level)
        if self.pair.elapsed and not self._recipe.is_level:
            self.notes.append(self.pair.explanation(self.pair.elapsed))
        if "change" in change and not change.keys() & {"change_percent", "change_unit"}:
            self.notes.append("There is no percent change, because the figure compared with is zero or negative.")
