"""Checking that a database server still begins and ends on the days remembered, at the cost of no further scan."""

from dataclasses import replace
from datetime import date
from typing import Any

from grounding_kit.errors import QueryError
from grounding_kit.metrics.coverage import Dates
from grounding_kit.metrics.layouts import SourceRows
from grounding_kit.metrics.parts import ROWS
from grounding_kit.metrics.statements import Edges, Found, Selection, compile_selection


class Outdated(Exception):
    """What was remembered or assumed about the source turned out not to hold."""


class Vigil:
    """The first and latest rows ride along in a query's own scan. While nothing is written, not even they need to."""

    def __init__(self, rows: SourceRows, dates: Dates, mark: str | None) -> None:
        """`mark` is from before the days were read."""
        self._rows = rows
        self._dates = dates
        self._mark_sql = rows.dialect.write_mark if mark else None
        self._confirmed_at = mark
        self._is_quiet = bool(mark)

    def read(self, selection: Selection, today: date) -> tuple[Found, bool]:
        """The rows, and whether the days are confirmed. Raises Outdated if they are seen to have changed."""
        if self._expects_no_write(today):
            found, mark = self._marked(selection)
            self._is_quiet = is_same = mark is not None and mark == self._confirmed_at
            return found, is_same
        if selection.order or any(part.kind == "below" for part in selection.parts):
            return self._marked(selection)[0], False
        return self._with_edges(selection, today), True

    def confirm(self, today: date) -> None:
        run = self._rows.table.run
        if not (self._expects_no_write(today) and run(f"SELECT {self._mark_sql}") == [(self._confirmed_at,)]):
            self._with_edges(Selection([ROWS], [(self._dates.days[0],) * 2]), today)

    def _expects_no_write(self, today: date) -> bool:
        """With rows dated ahead, the latest day so far may be one that no check has looked at."""
        return self._is_quiet and self._dates.days[-1] <= today

    def _with_edges(self, selection: Selection, today: date) -> Found:
        first, latest, last = self._dates.days[0], self._dates.latest_by(today), self._dates.days[-1]
        found, mark = self._marked(replace(selection, edges=Edges(first, latest or last, today, last > today)))
        seen = [[self._rows.timeline.day(row[at]) for row in found if row[at] is not None] for at in (-3, -2, -1)]
        edges = min(seen[0], default=None), max(seen[1], default=None), max(seen[2], default=None)
        if edges != (first, latest, last) or len(found) == selection.limit:
            raise Outdated
        self._is_quiet = mark is not None and mark == self._confirmed_at
        self._confirmed_at = mark
        return [row[:-4] for row in found if row[-4]]

    def _marked(self, selection: Selection) -> tuple[Found, Any]:
        statement = compile_selection(replace(selection, mark=self._mark_sql), self._rows)
        found = self._rows.table.run(statement.sql, statement.parameters)
        return ([row[:-1] for row in found], found[0][-1]) if self._mark_sql and found else (found, None)


def write_mark(rows: SourceRows) -> str | None:
    """A value that changes with every write, where the server has one that covers this table."""
    table = rows.table
    if table.dialect.write_mark is None or rows.timeline.joins:
        return None
    name = table.dialect.table(table.snapshot.tables[table.name])
    try:
        found = table.run(f"SELECT {table.dialect.write_mark} {table.dialect.if_marked}", [name])
    except QueryError:  # Several servers speak PostgreSQL's protocol and lack its functions.
        return None
    return found[0][0] if found else None
