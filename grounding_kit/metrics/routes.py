"""Where a selection is answered from. Every route gives the same rows, from SQL by the same compiler."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from contextvars import ContextVar
from datetime import date
from math import prod
from typing import Any

from grounding_kit.errors import GroundingError
from grounding_kit.metrics.layouts import Rollup, SortedCopy, SourceRows
from grounding_kit.metrics.statements import Found, Selection, Statement, compile_selection
from grounding_kit.metrics.values import FEW_VALUES
lazy from grounding_kit.metrics.pockets import Inexact, Pocket, PocketLayout

TIMES_WANTED = 3
"""Before a copy is made for one kind of selection. A command that asks one question does not get that far."""
SORTED_FROM_ROWS = 200_000
"""A smaller table is scanned about as quickly as a sorted copy is searched."""
POCKET_ROWS, POCKET_ROWS_READ, MOST_POCKETS = 50_000, 2_500, 24
"""SQLite is the quicker only while it reads few rows."""
is_probing = ContextVar("is_probing", default=False)
"""Set while the kit tries questions out, which says nothing of what people will ask."""
Answer = tuple[Statement, Found]


class Router:
    """`facts` are those kept with a cached table. Without any, there is one route: the source's own rows."""

    def __init__(self, rows: SourceRows, facts: dict[str, Any], days: Sequence[date]) -> None:
        self._rows = rows
        self._days = days
        self._size: int = facts.get("rows", 0)
        self._few = {name: len(kept) for name, kept in facts.get("values", {}).items() if isinstance(kept, list)}
        self._rollups = sorted((Rollup(**kept) for kept in facts.get("rollups", [])), key=lambda rollup: rollup.size)
        self._wanted: Counter[object] = Counter()
        self._pockets: dict[object, tuple[PocketLayout, Pocket]] = {}

    def read(self, selection: Selection) -> Answer:
        rollup = next((rollup for rollup in self._rollups if rollup.answers(selection)), None)
        may_copy = self._size and self._rows.day and not selection.moments
        if may_copy and (answer := self._from_pocket(selection, rollup)):
            return answer
        if may_copy and not rollup and (answer := self._from_sorted_copy(selection)):
            return answer
        statement = compile_selection(selection, rollup or self._rows)
        return statement, self._rows.table.run(statement.sql, statement.parameters)

    def _from_pocket(self, selection: Selection, rollup: Rollup | None) -> Answer | None:
        size = rollup.size if rollup else self._size
        if size > POCKET_ROWS or selection.order or size * self._share_read(selection) > POCKET_ROWS_READ:
            return None
        kind = _kind_of(selection)
        if kind not in self._pockets:
            self._wanted[kind] += 1
            if self._wanted[kind] != TIMES_WANTED or len(self._pockets) >= MOST_POCKETS:
                return None
            layout = PocketLayout(rollup or self._rows, selection)
            try:
                self._pockets[kind] = layout, Pocket(layout, self._rows.table.run(layout.select), _chosen(selection))
            except Inexact, GroundingError:  # A row that this selection leaves out may be at fault.
                return None
        layout, pocket = self._pockets[kind]
        statement = compile_selection(selection, layout)
        return statement, pocket.read(statement, selection)

    def _share_read(self, selection: Selection) -> float:
        """Roughly, as if rows were spread evenly over days and values."""
        days = sum(bisect_right(self._days, end) - bisect_left(self._days, start) for start, end in selection.spans)
        filters = (each for each in selection.filters if not each.exclude)
        shares = [len(each.values) / (self._few.get(each.dimension, FEW_VALUES) or 1) for each in filters]
        return prod(shares) * (days / len(self._days) if selection.spans and self._days else 1)

    def _from_sorted_copy(self, selection: Selection) -> Answer | None:
        if self._size < SORTED_FROM_ROWS or (annex := self._rows.table.snapshot.annex) is None:
            return None
        large = (name for name in _chosen(selection) if name not in self._few)
        key = next((name for name in large if self._rows.group(name).type in ("text", "integer")), None)
        if not (key or selection.spans):
            return None
        copy = SortedCopy(self._rows, selection, key)
        # One value's rows lie together, which leaves a second thread nothing to do.
        if (engine := annex.find(select := copy.select, threads=1 if key else None)) is None:
            self._wanted[select] += not is_probing.get()
            if self._wanted[select] >= TIMES_WANTED:
                annex.order(copy.name, select)
            return None
        statement = compile_selection(selection, copy)
        return statement, engine.run(statement.sql, statement.parameters).rows


def _chosen(selection: Selection) -> list[str]:
    return sorted({each.dimension for each in selection.filters if not each.exclude})


def _kind_of(selection: Selection) -> object:
    filtered = frozenset((each.dimension, each.exclude) for each in selection.filters)
    return tuple(selection.parts), frozenset(selection.dimensions), filtered
