"""Running the statements for one metric over some days: its total, and a figure for each group."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from grounding_kit.errors import LimitExceeded
from grounding_kit.metrics.catalog import Recipe
from grounding_kit.metrics.figures import Cell, Figure, figure_of, merged
from grounding_kit.metrics.layouts import MOMENTS
from grounding_kit.metrics.parts import MERGED_BY, ROWS, Part, parts_of
from grounding_kit.metrics.query import NoFigure
from grounding_kit.metrics.state import SourceState
from grounding_kit.metrics.statements import Days, Filter, Found, Selection, Statement, compile_selection
from grounding_kit.payload import dumps

MAX_GROUPS = 250_000
Key = tuple[Any, ...]
"""The bucket's position, if there are buckets, then the stored value of each dimension."""
_RANKED_HERE = ("below", "zero_divisors", "first_currency")
_FIRST_PART = "{1}"


@dataclass(frozen=True)
class Cut:
    """The engine need return only the `count` largest groups, or the smallest."""

    count: int
    smallest: bool = False


@dataclass
class Cells:
    """What one batch of aggregates gave."""

    total: Cell = field(default_factory=dict)
    groups: dict[Key, Cell] = field(default_factory=dict)
    group_count: int = 0
    snapshots: dict[int | None, date] | None = None
    """For a level: the snapshot's date in each bucket, and under None in the whole."""


@dataclass(frozen=True)
class Reading:
    recipe: Recipe
    cells: dict[str, Cells]
    """By leaf."""
    has_buckets: bool

    @property
    def keys(self) -> list[Key]:
        return list({key: None for cells in self.cells.values() for key in cells.groups})

    @property
    def matched(self) -> bool:
        return any(cells.total.get(ROWS) for cells in self.cells.values())

    @property
    def group_count(self) -> int:
        """Those that the engine left out included."""
        return max(cells.group_count for cells in self.cells.values())

    def has(self, key: Key) -> bool:
        return any(key in cells.groups for cells in self.cells.values())

    def figure(self, key: Key | None = None) -> Figure:
        """Of one group, or of the whole."""
        bucket = key[0] if key and self.has_buckets else None

        def cell_of(leaf: Recipe) -> Cell:
            cells = self.cells[leaf.name]
            if cells.snapshots is not None and bucket not in cells.snapshots:
                raise NoFigure("no_rows", f"The source has no snapshot of {leaf.name} in this period.")
            return cells.total if key is None else cells.groups.get(key, {})

        if not self.recipe.has_level:
            return figure_of(self.recipe, cell_of)
        if key and self.has_buckets and bucket is None:
            return Figure(None)
        taken = filter(None, ((cells.snapshots or {}).get(bucket) for cells in self.cells.values()))
        return figure_of(self.recipe, cell_of, max(taken, default=None))


class Reader:
    """Serves one query. `unconfirmed` says that a server's remembered coverage must be checked on the way."""

    def __init__(self, state: SourceState, recipe: Recipe, filters: list[Filter], today: date, unconfirmed: bool):
        self._statements: list[Statement] = []
        self.notes: list[str] = []
        self._state = state
        self._recipe = recipe
        self._filters = filters
        self._today = today
        self._unconfirmed = unconfirmed
        self._pair: list[Days] = []
        self._read_ahead: list[tuple[Selection, Found]] = []

    def expect(self, span: Days, other: Days) -> None:
        """Whatever is read of `span` will be read of `other` too. If they are apart, one scan serves both."""
        earlier, later = sorted([span, other])
        self._pair = [span, other] if earlier[1] < later[0] else []

    def read(
        self,
        span: Days | None,
        buckets: Sequence[Days] = (),
        dimensions: Sequence[str] = (),
        cut: Cut | None = None,
    ) -> Reading:
        """With no `span`, buckets select the rows; with neither, all rows are read."""
        spans = [span] if span else buckets
        wanted = Selection([], spans, [start for start, _ in buckets], dimensions, self._filters)
        if span == (date.min, date.max):
            wanted = replace(wanted, spans=())
        leaves = self._recipe.leaves
        levels = {name for name, leaf in leaves.items() if leaf.is_level and self._state.dates}
        cells = {name: self._read_level(leaves[name], wanted) for name in sorted(levels)}
        if flows := [leaf for name, leaf in leaves.items() if name not in levels]:
            cells |= dict.fromkeys((leaf.name for leaf in flows), self._read_flows(flows, wanted, cut))
        return Reading(self._recipe, cells, bool(buckets))

    def confirm(self) -> None:
        """Raises Outdated if the server's first or latest day is no longer the one remembered."""
        if self._unconfirmed:
            self._state.confirm(self._today)

    def explanation(self) -> str:
        """The SQL behind the figures, each statement with its parameters in a comment."""
        return "\n".join(
            f"{each.sql}; -- {dumps(each.parameters)}" if each.parameters else f"{each.sql};"
            for each in self._statements
        )

    def _read_flows(self, leaves: list[Recipe], wanted: Selection, cut: Cut | None) -> Cells:
        dialect = self._state.table.dialect
        wanted = replace(wanted, parts=[ROWS, *(part for leaf in leaves for part in parts_of(leaf, dialect))])
        if not (wanted.buckets or wanted.dimensions):
            return Cells(self._total(wanted))
        # On a warm server it pays to learn that groups are few: an unranked statement can also confirm the coverage.
        size = self._size(wanted) if cut else None
        if cut and size and not self._state.has_few_groups(wanted.dimensions, may_look=self._unconfirmed):
            order = f"-({size})" if cut.smallest else size
            cells = self._groups(replace(wanted, order=order, limit=cut.count, counted=True))
        else:
            cells = self._groups(wanted)
        if cells.group_count == len(cells.groups) and all(part.kind in MERGED_BY for part in wanted.parts):
            cells.total = merged(list(cells.groups.values()), wanted.parts)
        else:
            cells.total = self._total(replace(wanted, buckets=(), dimensions=()))
        if cut and size == _FIRST_PART and dialect.checks_types:
            cells.groups = _leaders(cells.groups, wanted.parts[1], cut)
        return cells

    def _size(self, wanted: Selection) -> str | None:
        """What to rank by, as a template over the parts. None where that takes more than the engine can work out."""
        metric = self._recipe.definition
        if self._recipe.formula is not None or any(part.kind in _RANKED_HERE for part in wanted.parts):
            return None
        if metric.agg in ("sum", "last") and metric.filter:
            return "COALESCE({1}, 0)"
        return "{1} * 1e0 / NULLIF({2}, 0)" if metric.agg == "avg" else _FIRST_PART

    def _read_level(self, leaf: Recipe, wanted: Selection) -> Cells:
        moments = self._snapshot_moments(leaf, wanted)
        if not moments:
            return Cells(snapshots={})
        timeline = self._state.rows.timeline
        days = {bucket: timeline.day(moment) for bucket, moment in moments.items()}
        latest = max(days, key=days.__getitem__)
        busy = self._days_with_several_snapshots(sorted(days.values()))
        if days[latest] in busy:
            self.notes.append(f"There are several snapshots on {days[latest]}. The latest of them is used.")

        def at(buckets: list[int | None]) -> Selection:
            spans = sorted((days[bucket], days[bucket]) for bucket in buckets if days[bucket] not in busy)
            return replace(wanted, spans=spans, moments=[moments[bucket] for bucket in buckets if days[bucket] in busy])

        cells = self._read_flows([leaf], at(list(days)), None)
        if wanted.buckets:
            cells.total = self._read_flows([leaf], replace(at([latest]), buckets=(), dimensions=()), None).total
        cells.snapshots = days | {None: days[latest]}
        return cells

    def _snapshot_moments(self, leaf: Recipe, wanted: Selection) -> dict[int | None, Any]:
        """The source's latest in each bucket, whatever the filters: an item missing from it is not carried forward."""
        last = self._state.coverage(self._today).last or date.max
        spans = [(start, end if start > last else min(end, last)) for start, end in wanted.spans or [(date.min, last)]]
        found = self._run(Selection([Part("snapshot", leaf.name)], spans, wanted.buckets))
        return {row[0] if wanted.buckets else None: row[-1] for row in found if row[-1] is not None}

    def _days_with_several_snapshots(self, days: list[date]) -> set[date]:
        """A day's rows are one snapshot, even if stamped seconds apart, unless an item appears at several times."""
        if not (self._state.dates and self._state.dates.has_clock):
            return set()
        dimensions = list(self._state.dataset.dimensions)
        items = compile_selection(
            Selection([MOMENTS], [(day, day) for day in days], days, dimensions), self._state.rows
        )
        columns = ", ".join(["place", *(f"key_{n}" for n in range(len(dimensions))), "moments"])
        sql = f"WITH _items ({columns}) AS ({items.sql}) SELECT DISTINCT place FROM _items WHERE moments > 1"
        return {days[place] for (place,) in self._state.table.run(sql)}

    def _groups(self, selection: Selection) -> Cells:
        rows = self._run(replace(selection, limit=selection.limit or MAX_GROUPS + 1))
        if len(rows) > MAX_GROUPS:
            raise LimitExceeded(f"There are over {MAX_GROUPS:,} groups. Narrow the period, or add a filter.")
        parts, width = selection.parts, bool(selection.buckets) + len(selection.dimensions)
        groups: dict[Key, Cell] = {row[:width]: dict(zip(parts, row[width:], strict=False)) for row in rows}
        return Cells(groups=groups, group_count=rows[0][-1] if rows and selection.counted else len(rows))

    def _total(self, selection: Selection) -> Cell:
        return dict(zip(selection.parts, next(iter(self._run(selection)), ()), strict=False))

    def _run(self, selection: Selection) -> Found:
        for other, found in self._read_ahead:
            if other == selection:
                return found
        if len(self._pair) == 2 and selection.spans == self._pair[:1] and not (selection.buckets or selection.order):
            spans = sorted(self._pair)
            found = self._execute(replace(selection, spans=spans, buckets=[start for start, _ in spans]))
            if len(found) != selection.limit:
                own, others = ([row[1:] for row in found if spans[row[0]] == span] for span in self._pair)
                self._read_ahead.append((replace(selection, spans=self._pair[1:]), others))
                return own
        return self._execute(selection)

    def _execute(self, selection: Selection) -> Found:
        if self._unconfirmed and self._state.dates:
            found, is_confirmed = self._state.vigil.read(selection, self._today)
            statement, self._unconfirmed = compile_selection(selection, self._state.rows), not is_confirmed
        else:
            statement, found = self._state.router.read(selection)
        self._statements.append(statement)
        return found


def _is_finite(size: Any) -> bool:
    return size is not None and math.isfinite(size)


def _leaders(groups: dict[Key, Cell], part: Part, cut: Cut) -> dict[Key, Cell]:
    """Spares working out a figure for the many groups that cannot be among the first."""
    sizes = sorted((cell[part] for cell in groups.values() if _is_finite(cell[part])), reverse=not cut.smallest)
    beyond = set(sizes[cut.count :]) - set(sizes[: cut.count])
    return {key: cell for key, cell in groups.items() if cell[part] not in beyond}
