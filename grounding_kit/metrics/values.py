"""A dimension's values, and matching what a person typed to the stored spellings."""

from collections.abc import Sequence
from datetime import date, datetime, time
from decimal import Decimal
from functools import cached_property
from itertools import islice
from typing import Any

from grounding_kit.metrics.display import BLANK
from grounding_kit.metrics.layouts import SourceRows
from grounding_kit.metrics.parts import ROWS
from grounding_kit.metrics.query import NoFigure
from grounding_kit.metrics.statements import Filter, Selection, compile_selection, condition_of
from grounding_kit.metrics.words import nearest, squash

FEW_VALUES = 2000
MAX_LISTED = 250_000
_GLANCE, _SOME_ROWS = 2000, 100_000
VALUES_TABLE = "_grounding_values"
_KEY = r"lower(strip_accents(regexp_replace({0}, '[\s\p{{Z}}]', '', 'g')))"
COLUMN_KEY = f"CASE WHEN regexp_matches({{0}}, '[^!-~]') THEN {_KEY} ELSE lower({{0}}) END"
"""The same in DuckDB for every spelling of a value, and quick on one with no space or accent."""
_OTHER_SPELLINGS = {"yes": "true", "no": "false", "1": "true", "0": "false", "y": "true", "n": "false"}

Spellings = dict[str, Any]
"""Stored values, by the label that a reader sees."""


def label_of(value: Any, is_boolean: bool = False) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bool) or (is_boolean and value in (0, 1)):
        return "true" if value else "false"
    if isinstance(value, Decimal | float):
        return f"{Decimal(str(value)).normalize():f}"
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return value.isoformat() if isinstance(value, date) else str(value)


def read_values(rows: SourceRows, dimension: str, scope: Sequence[Filter] = ()) -> list[Any]:
    """Most frequent first, then the lookup table's values that no row uses."""
    selection = Selection([ROWS], dimensions=[dimension], filters=scope, order="{0}", limit=MAX_LISTED + 1)
    statement = compile_selection(selection, rows)
    values = [value for value, _ in rows.table.run(statement.sql, statement.parameters)]
    column = rows.group(dimension)
    for join in () if scope else column.joins:
        unused = f"SELECT DISTINCT {column.sql} FROM {rows.table.lookup(join)} ORDER BY 1 LIMIT {MAX_LISTED + 1}"
        values += [value for (value,) in rows.table.run(unused)]
    return [value for value in dict.fromkeys(values) if value is not None]


class Values:
    """`kept` is what was stored at load: the values themselves, "indexed" in their own table, or "countless"."""

    def __init__(
        self,
        rows: SourceRows,
        dimension: str,
        scope: Sequence[Filter] = (),
        kept: list[Any] | str | None = None,
        *,
        is_spelled_one_way: bool = False,
    ) -> None:
        self._rows = rows
        self._dimension = dimension
        self._scope = scope
        self._kept = kept
        self._is_spelled_one_way = is_spelled_one_way

    @cached_property
    def listed(self) -> Spellings:
        if isinstance(self._kept, list):
            return {label_of(value) or "": value for value in self._kept}
        if self._kept == "indexed":
            return {label: label for label in self._indexed()}
        is_boolean = self._rows.group(self._dimension).type == "boolean"
        values = read_values(self._rows, self._dimension, self._scope)
        return {label_of(value, is_boolean) or "": value for value in values}

    @cached_property
    def is_countless(self) -> bool:
        if self._kept is not None:
            return self._kept == "countless"
        # A column of ids shows itself in its first rows, far sooner than its values can be ranked and fetched.
        is_unique = self._distinct_in(_GLANCE) > _GLANCE * 0.995 and self._distinct_in(2 * MAX_LISTED) > MAX_LISTED
        return is_unique or len(self.listed) > MAX_LISTED

    def _distinct_in(self, count: int) -> int:
        distinct = f"SELECT DISTINCT cell FROM {self._first_cells(count)}"
        return 0 if self._scope else int(self._rows.table.run(f"SELECT COUNT(cell) FROM ({distinct}) AS cells")[0][0])

    def _first_cells(self, count: int) -> str:
        column = self._rows.group(self._dimension)
        return f"(SELECT {column.sql} AS cell FROM {self._rows.rows(column.joins)} LIMIT {count}) AS first_rows"

    def may_assume(self, typed: str) -> bool:
        """That it is stored just so. The query will show whether a search, which costs as much, was needed."""
        is_text = (self._is_spelled_one_way or self.is_countless) and self._rows.group(self._dimension).type == "text"
        return is_text and squash(typed) not in ("", BLANK) and self._meant(typed) == typed

    def _meant(self, typed: str) -> str:
        aliases = self._rows.table.dataset.dimensions[self._dimension].aliases
        return next((value for alias, value in aliases.items() if squash(alias) == squash(typed)), typed)

    def match(self, typed: str) -> Spellings:
        """Every stored spelling that differs from it only in case, accents or spacing."""
        meant = self._meant(typed)
        if not squash(meant) or squash(meant) == BLANK:
            return {BLANK: None}
        if found := self._find(meant) or self._find(typed):
            return found
        suggestions = nearest(typed[:200], self.listed) or (list(self.listed) if len(self.listed) <= 10 else [])
        raise NoFigure("unknown_value", f"{self._dimension} has no value {typed[:200]!r}.", suggestions)

    def commonest(self, limit: int | None) -> list[str]:
        """A few can be had without listing them all. Among countless ones, the first rows stand for the rest."""
        if limit and self._kept == "indexed":
            return self._indexed(f"LIMIT {limit}")
        if limit and self._kept == "countless":
            counted = f"SELECT cell FROM {self._first_cells(_SOME_ROWS)} WHERE cell IS NOT NULL GROUP BY cell"
            return [str(cell) for (cell,) in self._rows.table.run(f"{counted} ORDER BY COUNT(*) DESC, 1 LIMIT {limit}")]
        return list(islice(self.listed, limit))

    def search(self, text: str, limit: int | None) -> list[str]:
        """Those that hold the text, the whole matches first. Failing that, the nearest."""
        key = squash(text)
        holding = [label for other, spellings in self._by_key.items() if key in other for label in spellings]
        found = list(dict.fromkeys([*self._find(text), *holding]))
        return found[:limit] or nearest(text, self.listed, limit or 10)

    @cached_property
    def _by_key(self) -> dict[str, Spellings]:
        index: dict[str, Spellings] = {}
        for label, value in self.listed.items():
            index.setdefault(squash(label), {})[label] = value
        return index

    def _find(self, typed: str) -> Spellings:
        key = squash(typed)
        candidates = self._from_index(typed) if self._kept == "indexed" else self._scan(typed)
        if found := {str(value): value for value in candidates if squash(str(value)) == key}:
            return found
        is_boolean = self.listed.keys() <= {"true", "false"}
        return self._by_key.get(key) or self._by_key.get(_OTHER_SPELLINGS.get(key, key) if is_boolean else key, {})

    def _indexed(self, limit: str = "") -> list[str]:
        sql = f"SELECT label FROM {VALUES_TABLE} WHERE dimension = ? ORDER BY uses DESC, label {limit}"
        return [label for (label,) in self._rows.table.run(sql, [self._dimension])]

    def _from_index(self, typed: str) -> list[str]:
        sql = f"SELECT label FROM {VALUES_TABLE} WHERE key = hash({_KEY.format('?')}) AND dimension = ? ORDER BY 1"
        return [label for (label,) in self._rows.table.run(sql, [typed, self._dimension])]

    def _scan(self, typed: str) -> list[Any]:
        """Among too many values to list, the engine looks for the exact spelling, then for a looser one."""
        if not self.is_countless:
            return []
        table, column = self._rows.table, self._rows.table.dimension(self._dimension)
        text = table.dialect.to_text.format(column.sql)
        stored, asked = (COLUMN_KEY, _KEY) if table.dialect.name == "duckdb" else ["LOWER(REPLACE({0}, ' ', ''))"] * 2
        joins = column.joins.union(*(self._rows.group(each.dimension).joins for each in self._scope))
        allowed, parameters = condition_of(Selection([], filters=self._scope), self._rows)
        sql = f"SELECT DISTINCT {table.exact(column)} FROM {table.rows(joins)} WHERE {allowed or '1 = 1'}"
        for condition in (f"{text} = ?", f"{stored.format(text)} = {asked.format('?')}"):
            if found := table.run(f"{sql} AND {condition} LIMIT 100", [*parameters, typed]):
                return [label for (label,) in found]
        return []
