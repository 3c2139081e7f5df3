"""Settling each column: its type, how it is written, and the SQL that gives its values."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from grounding_kit.errors import AmbiguousData, DataError
from grounding_kit.sources.names import find_column, literal
from grounding_kit.sources.spec import ColumnSpec, DateOrder, DecimalMark, Hints
from grounding_kit.sources.tables.cells import kind_of, names_amount, names_code, names_date, names_month
from grounding_kit.sources.tables.dates import DateColumn
from grounding_kit.sources.tables.days import parse_day
from grounding_kit.sources.tables.grid import Grid, trimmed
from grounding_kit.sources.tables.misfits import Misfits
from grounding_kit.sources.tables.numbers import NumberColumn
from grounding_kit.sources.tables.order import prove_order

_FEW = 0.2
"""Up to this share, cells that do not fit are mistakes. Beyond it, they are what the column holds."""
_ORDER_WORDS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
_TIMES = ("date", "timestamp", "instant")


class Reading(NamedTuple):
    """How to read cells that have not been seen yet."""

    fits: str
    """SQL for a cell that would have changed nothing that was settled."""
    sql: str


@dataclass(frozen=True)
class Column:
    spec: ColumnSpec
    sql: str
    join: str = ""
    misfits: Misfits | None = None
    reading: Callable[[], Reading | None] = lambda: None


class Typist:
    """A declared column is held to its declaration. Any other is inferred from all its cells."""

    def __init__(self, grid: Grid, declared: Mapping[str, ColumnSpec], hints: Hints) -> None:
        self._grid = grid
        self._hints = hints
        self._declared = {name: spec for written, spec in declared.items() if (name := self._find(written))}
        self._measures = {self._find(written) for written in hints.measures} - {None}
        self._time = self._find(hints.time or "")
        self._dates: dict[str, DateColumn] = {}
        self._numbers: dict[str, NumberColumn] = {}

    def _find(self, written: str) -> str | None:
        return find_column(written, self._grid.columns)

    def settle(self) -> dict[str, Column]:
        for name in self._grid.columns:
            if dates := self._as_dates(name):
                self._dates[name] = dates
            elif self._holds_numbers(name):
                self._numbers[name] = NumberColumn(self._grid, name)
        if markers := sorted({marker for column in self._numbers.values() for marker in column.markers}):
            self._grid.findings.append(f"Among numbers, {' or '.join(map(repr, markers))} means no value.")
        return {name: self._settle(name) for name in self._grid.columns}

    def _settle(self, name: str) -> Column:
        if name not in self._dates and name not in self._numbers:
            return self._plain(name)
        try:
            column = self._date(name) if name in self._dates else self._number(name)
        except AmbiguousData as error:
            if self._matters(name, None):
                raise
            self._grid.findings.append(f"{error.problem} The column is kept as text.")
            return self._text(name, fits=None)
        if column.misfits is None or self._matters(name, column.misfits):
            return column
        if names_code(name):
            return self._text(name)
        self._grid.findings.append(f"{column.misfits.describe(self._grid, name)} The column is kept as text.")
        return self._text(name, fits=None)

    def _matters(self, name: str, misfits: Misfits | None) -> bool:
        """Whether a doubt about this column stops the load. If not, it becomes text, which nothing adds up."""
        if name in self._declared or name in self._measures or name == self._time:
            return True
        if self._declared:
            return False
        if name in self._dates:
            is_main = name == next(iter(self._dates)) or misfits is None
            return is_main and not self._hints.time and (names_date(name) or not names_code(name))
        column = self._numbers[name]
        if self._measures or names_code(name):
            return False
        if misfits is None or names_amount(name):
            return True
        is_rare = misfits.count <= max(column.filled * _FEW, 1)
        is_alone = len(self._numbers) == 1 and not any(map(str.isdigit, misfits.example))
        is_main = not column.is_bare and not any(map(names_amount, self._numbers))
        return is_rare and (is_alone or is_main or column.unit not in (None, "%"))

    def _as_dates(self, name: str) -> DateColumn | None:
        if name in self._declared:
            return DateColumn(self._grid, name) if self._declared[name].type in _TIMES else None
        kind = self._grid.kinds()[name]
        if name in self._grid.labels:
            return None
        is_named = name == self._time or names_date(name)
        if name in self._measures or not (kind == "date" or (kind != "blank" and self._may_hide_dates(name))):
            return None
        column = DateColumn(self._grid, name)
        misfits = column.misfits(column.orders()[0])
        if column.is_lookalike or not column.days or (names_code(name) and not is_named):
            return None
        if kind == "date":
            return column
        if column.is_counted and not is_named:
            return None
        allowed = column.filled * (_FEW if is_named and not column.is_counted else 0)
        is_mixed = misfits and kind_of(misfits.example) == "text" and misfits.count <= column.filled * _FEW
        return column if misfits is None or misfits.count <= allowed or (is_named and is_mixed) else None

    def _may_hide_dates(self, name: str) -> bool:
        """Serial days, epochs and compact dates all look like numbers."""
        cells = [row[name] for row in self._sample if kind_of(row[name]) != "blank"]
        if name == self._time or names_date(name):
            return any(len(cell) > 4 and cell[:2].isdigit() for cell in cells)
        is_compact = all(len(cell) == 8 and cell[:2] in ("19", "20") and parse_day(cell) for cell in cells)
        return is_compact and len(set(cells)) > 1 and not names_amount(name)

    @cached_property
    def _sample(self) -> list[dict[str, str]]:
        return self._grid.sample()

    def _holds_numbers(self, name: str) -> bool:
        if name in self._declared:
            return self._declared[name].type in ("integer", "decimal")
        return name in self._measures or (self._grid.kinds()[name] == "number" and name not in self._grid.labels)

    def _date(self, name: str) -> Column:
        column = self._dates[name]
        if column.is_half_swapped:
            raise DataError(
                f"{self._grid.origin}: in column {name!r}, the spreadsheet has made real dates of only those up to "
                "the 12th, probably with day and month swapped. Use the original export, or import it again."
            )
        order = self._order(name, column)
        sql, join = column.sql(order or "dmy")
        spec, misfits = ColumnSpec(type=column.type, date_order=order), column.misfits(order or "dmy")
        return Column(spec, sql, join, misfits, lambda: (found := column.like_these(order)) and Reading(*found))

    def _order(self, name: str, column: DateColumn) -> DateOrder | None:
        given = self._declared[name].date_order if name in self._declared else None
        if given or not column.separators:
            return given
        orders = column.orders()
        doubt = column.ambiguous(orders)
        if self._hints.date_order or len(orders) == 1 or column.mixes_orders:
            order, reason = self._hints.date_order or orders[0], ""
        elif doubt is None:
            return None
        elif proof := prove_order(self._grid, name, self._dates):
            order, reason = proof[0], f", {proof[1]}"
        else:
            either = " or ".join(_ORDER_WORDS[order] for order in orders)
            problem = f"{self._grid.place(doubt[0], name)}: {doubt[1]!r} in column {name!r} could be {either}."
            raise AmbiguousData(problem, flag="--date-order", choices=orders)
        self._grid.findings.append(f"{name} is read {_ORDER_WORDS[order]}{reason}.")
        return order

    def _number(self, name: str) -> Column:
        column, declared = self._numbers[name], self._declared.get(name)
        is_counted = name in self._measures or names_month(name) or names_amount(name)
        if column.is_code and not declared and not is_counted:
            return self._text(name, fits=f"regexp_full_match({self._grid.columns[name]}, '[0-9]*')")
        mark = (declared and declared.decimal) or self._mark(name, column)
        unit = (declared and declared.unit) or column.unit
        is_whole = column.size(mark or ".").scale == 0 and not (declared and declared.type == "decimal")
        spec = ColumnSpec(type="integer" if is_whole else "decimal", unit=unit, decimal=mark)
        sql = column.sql(mark or ".", column.storage(mark or ".", whole=is_whole))
        misfits = column.misfits(mark or ".", unit)
        if "CR" in column.sides and (declared or not misfits):
            self._grid.notes.append(f"In {name!r}, an amount marked CR counts as negative.")
        is_proven = column.proven_mark == mark and self._hints.decimal in (None, mark)
        fits = column.like_these(
            mark or ".", is_mark_certain=bool(mark and (is_proven or (declared and declared.decimal)))
        )
        return Column(spec, sql, misfits=misfits, reading=lambda: Reading(fits, sql) if fits else None)

    def _mark(self, name: str, column: NumberColumn) -> DecimalMark | None:
        """None while no cell depends on it, so that a later file can still settle it."""
        doubt, proven = column.ambiguous, column.proven_mark
        if proven and (not self._hints.decimal or (not doubt and name not in self._measures)):
            return proven
        if self._hints.decimal or not doubt:
            return self._hints.decimal
        marks = {other.proven_mark for key, other in self._numbers.items() if not names_code(key)} - {None}
        if len(marks) == 1:
            return marks.pop()
        if "," in doubt[1] and not marks and (self._grid.delimiter == "," or column.unit in ("USD", "GBP")):
            return "."
        shown = doubt[1].strip()
        problem = f"{self._grid.place(doubt[0], name)}: {shown!r} in column {name!r} could have thousands or decimals."
        raise AmbiguousData(problem, flag="--decimal", choices=[".", ","])

    def _plain(self, name: str) -> Column:
        declared, cell = self._declared.get(name), self._grid.columns[name]
        seen = {row[name].casefold() for row in self._sample} - {""}
        if not (declared.type == "boolean" if declared else seen and seen <= {"true", "false"}):
            is_unsettled = not declared and self._grid.kinds()[name] == "blank"
            return self._text(name, fits=f"{cell} = ''" if is_unsettled else "true")
        word = f"lower({trimmed(cell)})"
        where = f"{word} NOT IN ('true', 'false', '', 'null')"
        [(first, example, count)] = self._grid.query(
            f"SELECT min(rowid), arg_min({cell}, rowid), count(*) FROM {self._grid.table} WHERE {where}"
        )
        if count and not declared:
            return self._text(name)
        misfits = Misfits(first, example, "is neither true nor false", count, where) if count else None
        sql = f"TRY_CAST({word} AS BOOLEAN)"
        return Column(ColumnSpec(type="boolean"), sql, misfits=misfits, reading=lambda: Reading(f"NOT ({where})", sql))

    def _text(self, name: str, fits: str | None = "true") -> Column:
        cell = self._grid.columns[name]
        plain = f"nullif({cell}, '')"
        sql = plain if self._grid.is_ordinary(name) else tidied(cell)
        return Column(ColumnSpec(type="text"), sql, reading=lambda: Reading(fits, plain) if fits else None)


def tidied(cell: str) -> str:
    """SQL for a cell of text."""
    # ="007" is how an export keeps a spreadsheet from dropping zeros; 1.5e0 is how a typed fraction got here.
    wrapped = literal(r'^="(.*)"$|^(-?\d+\.\d+)e0$')
    return (
        f"CASE WHEN {cell} IN ('', 'NULL', '\\N') THEN NULL "
        f"WHEN prefix({cell}, '=') OR suffix({cell}, 'e0') "
        f"THEN nullif(regexp_replace({cell}, {wrapped}, '\\1\\2'), '') "
        f"ELSE replace({trimmed(cell, blank='NULL')}, chr(160), ' ') END"
    )
