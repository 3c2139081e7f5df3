"""Confirming a total by arithmetic: its figures are those of the rows before it, after it or in its group."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from grounding_kit.sources.names import literal
from grounding_kit.sources.tables.grid import Grid
from grounding_kit.sources.tables.labels import subject_of
from grounding_kit.sources.tables.numbers import NumberColumn
from grounding_kit.sources.tables.suspects import APART, Roles, Suspect, joined

_NEARBY = 60
"""How many items back a subtotal looks. Without a bound, a table with many suspects would take quadratic time."""
_MOSTLY = 0.8


@dataclass(frozen=True)
class _Run:
    """Consecutive rows, added up for each column of figures."""

    sums: Sequence[float]
    rows: int = 1

    def plus(self, other: _Run, sign: int = 1) -> _Run:
        return _Run([a + sign * b for a, b in zip(self.sums, other.sums, strict=True)], self.rows + sign * other.rows)


_Item = _Run | Suspect | None
"""Ordinary rows, a suspect, or the place where a blank row or a banner was."""


class Auditor:
    def __init__(self, grid: Grid, roles: Roles, suspects: list[Suspect], banners: Iterable[str]) -> None:
        self._grid, self._roles, self._suspects = grid, roles, suspects
        self._banners = {banner.casefold() for banner in banners}
        columns = [NumberColumn(grid, name) for name in roles.figures]
        self._amounts = [f"TRY({column.sql(column.likeliest_mark(), 'DOUBLE')})" for column in columns]
        self._steps = [10.0 ** -column.usual_scale() for column in columns]
        self._nothing = _Run([0.0] * len(columns), 0)
        self._has_bare_total = False

    def confirm(self) -> None:
        items = list(self._items())
        # Totals come below their rows or above them. The last pass uses what the others have confirmed.
        for direction in (items, items[::-1], items):
            for at, item in enumerate(direction):
                if isinstance(item, Suspect) and not item.confirmed and _may_be_total(item):
                    item.confirmed = any(self._adds_up(item, run) for run in self._runs_before(item, direction, at))
                    self._has_bare_total |= item.is_bare and item.confirmed
        self._confirm_categories()

    def _items(self) -> Iterator[_Item]:
        suspects = {suspect.rowid: suspect for suspect in self._suspects}
        passed = self._nothing
        for rowid, position, sums, figures, neighbours, following in self._grid.query(self._marks_sql()):
            reached = _Run(sums, position)
            if suspect := suspects.get(rowid):
                suspect.figures, suspect.is_last = figures, following is None
                suspect.names_neighbour = self._is_named(subject_of(suspect.label), neighbours)
                yield from (reached.plus(passed, -1).plus(_Run(figures), -1), suspect)
            else:
                yield reached.plus(passed, -1)
            if following != rowid + 1:
                yield None
            passed = reached

    def _marks_sql(self) -> str:
        """Running sums at each suspect and before each gap, from one pass over the table."""
        figures = [f"figure_{index}" for index in range(len(self._amounts))]
        own = ", ".join(f"coalesce({sql}, 0) AS {name}" for sql, name in zip(self._amounts, figures, strict=True))
        running = ", ".join(f"sum({name}) OVER (ROWS UNBOUNDED PRECEDING)" for name in figures)
        rowids = literal([suspect.rowid for suspect in self._suspects])
        return f"""
            FROM (
                SELECT id, row_number() OVER (), [{running}], [{", ".join(figures)}],
                    concat_ws('{APART}', lag(keys) OVER (), lead(keys) OVER ()), lead(id) OVER () AS next
                FROM (SELECT rowid AS id, {joined(self._grid, self._roles.keys)} AS keys, {own} FROM {self._grid.table})
            )
            WHERE next IS DISTINCT FROM id + 1 OR id IN (SELECT unnest({rowids}::BIGINT[])) ORDER BY id"""

    def _is_named(self, subject: str, neighbours: str) -> bool:
        beside = {cell.strip().casefold() for cell in neighbours.split(APART)}
        return bool(subject) and (subject in beside or subject in self._banners)

    def _runs_before(self, suspect: Suspect, items: Sequence[_Item], at: int) -> Iterator[_Run]:
        """Each stretch of data that ends here, and starts after another total, a gap or the table's edge."""
        is_outermost = suspect in (self._suspects[0], self._suspects[-1])
        is_rare = suspect.is_marked and len(self._suspects) < _NEARBY**2 // 4
        start = 0 if is_outermost or is_rare else max(at - _NEARBY, 0)
        run = self._nothing
        for item in map(items.__getitem__, reversed(range(start, at))):
            if item is None or (isinstance(item, Suspect) and (item.confirmed or item.is_certain)):
                yield run
            else:
                run = run.plus(_Run(item.figures) if isinstance(item, Suspect) else item)
        if start == 0:
            yield run

    def _adds_up(self, suspect: Suspect, run: _Run) -> bool:
        """The more a row looks like data, the more must agree, or the match may be chance."""
        matches = [
            abs(stated - added) <= _tolerance(stated, step, run.rows)
            for stated, added, step in zip(suspect.figures, run.sums, self._steps, strict=True)
            if stated
        ]
        if suspect.is_marked or (suspect.is_bare and self._has_bare_total):
            return any(matches)
        if suspect.is_plain or suspect.is_bare:
            return any(matches) and run.rows > 1
        return 2 * sum(matches) > len(matches) and run.rows > (1 if sum(matches) > 1 else 2)

    def _confirm_categories(self) -> None:
        """`Total` as one value of a column, beside `Men` and `Women`: all such rows are totals, or none is."""
        categories: dict[tuple[str, str], list[Suspect]] = {}
        for suspect in self._suspects:
            if suspect.is_plain and suspect.column and not suspect.is_certain:
                categories.setdefault((suspect.column, suspect.label), []).append(suspect)
        for (column, label), rows in categories.items():
            holds = 2 * sum(row.confirmed for row in rows) >= len(rows) or self._sums_its_group(column, label)
            for row in rows:
                row.confirmed = holds

    def _sums_its_group(self, column: str, label: str) -> bool:
        grid = self._grid
        is_total = f"trim({grid.columns[column]}) = {literal(label)}"
        others = ", ".join(grid.columns[name] for name in self._roles.keys if name != column) or "()"
        shares = (
            f"""SELECT coalesce(avg((abs(stated - added) <= {step} * parts / 2 + abs(stated) * 1e-9)::INT), 0)
            FROM (
                SELECT sum({amount}) FILTER ({is_total}) AS stated, sum({amount}) FILTER (NOT {is_total}) AS added,
                    count(*) AS parts FROM {grid.table} GROUP BY {others}
            ) WHERE stated <> 0 AND parts > 2"""
            for amount, step in zip(self._amounts, self._steps, strict=True)
        )
        return any(grid.one(share) >= _MOSTLY for share in shares)


def _may_be_total(suspect: Suspect) -> bool:
    """A dated row of `Total Tiles` is a sale, even if it happens to equal the two before it."""
    return not suspect.is_dated or suspect.is_plain or suspect.names_neighbour


def _tolerance(stated: float, step: float, rows: int) -> float:
    """Each row may have been rounded by half a step, and such errors mostly cancel."""
    rounding = step * min((rows + 1) / 2, 1 + math.sqrt(rows))
    return min(rounding, abs(stated) * 0.02) + abs(stated) * 1e-8
