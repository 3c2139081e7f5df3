"""A source's table with its lookups: finding columns, and joining without repeating a row."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

lazy import sqlglot

from grounding_kit.errors import DataError
from grounding_kit.metrics.definitions import Dataset, Misdefined
from grounding_kit.metrics.dialects import CACHE, dialect_named
from grounding_kit.settings import Place, did_you_mean
from grounding_kit.sources.adapter import Snapshot
from grounding_kit.sources.names import find_column
from grounding_kit.sources.spec import ColumnType

NUMERIC = ("integer", "decimal")
_BASE = "base_rows"


@dataclass(frozen=True)
class Column:
    """A column, or an expression over columns."""

    sql: str
    type: ColumnType
    joins: frozenset[str] = frozenset()


class Table:
    def __init__(self, name: str, dataset: Dataset, snapshot: Snapshot) -> None:
        self.name = name
        self.dataset = dataset
        self.snapshot = snapshot
        self.dialect = CACHE if snapshot.annex else dialect_named(snapshot.engine.dialect)
        self._types: dict[str | None, dict[str, ColumnType]] = {}
        self._columns: dict[str, Column] = {}
        self._unique: set[str] = set()

    def run(self, sql: str, parameters: Iterable[Any] = ()) -> list[tuple[Any, ...]]:
        if not self.dialect.native:
            sql = sqlglot.transpile(sql, write=self.dialect.name)[0]
        return self.snapshot.engine.run(sql, list(parameters)).rows

    def has_column(self, written: str) -> bool:
        return self._locate(written) is not None

    def column(self, written: str, setting: Place) -> Column:
        """`setting` is where in `grounding.yaml` it was written."""
        if written not in self._columns:
            if (found := self._locate(written)) is None:
                joined = [f"{join}.{name}" for join in self.dataset.joins for name in self._types_of(join)]
                advice = did_you_mean(written, [*self._types_of(None), *joined])
                raise Misdefined(setting, f"{self.snapshot.label} has no column {written!r}. {advice}")
            self._columns[written] = self._column(*found)
        return self._columns[written]

    def dimension(self, name: str) -> Column:
        return self.column(self.dataset.dimensions[name].column, ["sources", self.name, "dimensions", name, "column"])

    def exact(self, column: Column) -> str:
        return self.dialect.text.format(column.sql) if column.type == "text" else column.sql

    def filled(self, column: Column) -> str:
        """Null for an empty cell, however the engine stores one."""
        if column.type == "text":
            return f"NULLIF({self.exact(column)}, '')" if self.dialect.has_empty_text else column.sql
        return self.dialect.number.format(column.sql)

    def rows(self, joins: Iterable[str]) -> str:
        """What follows FROM. Only the lookups that are needed are joined."""
        table = self.dialect.table(self._table_of(None))
        ordered: dict[str, None] = {}
        for join in sorted(joins):
            ordered |= dict.fromkeys(self._path_to(join))
        return "\n".join([f"{table} AS {_BASE}" if self.dataset.joins else table, *map(self._join, ordered)])

    def lookup(self, join: str) -> str:
        return f"{self.dialect.table(self._table_of(join))} AS {self.dialect.quote(join)}"

    def _locate(self, written: str) -> tuple[str | None, str] | None:
        if name := find_column(written, self._types_of(None)):
            return None, name
        for dot in (index for index, letter in enumerate(written) if letter == "."):
            join = find_column(written[:dot], self.dataset.joins)
            if join is None and not find_column(written[:dot], [self.name, self._table_of(None)]):
                continue
            if name := find_column(written[dot + 1 :], self._types_of(join)):
                return join, name
        return None

    def _column(self, join: str | None, name: str) -> Column:
        owner = f"{self.dialect.quote(join)}." if join else f"{_BASE}." if self.dataset.joins else ""
        return Column(owner + self.dialect.quote(name), self._types_of(join)[name], frozenset([join] if join else []))

    def _table_of(self, join: str | None) -> str:
        if join is None:
            return self.snapshot.tables[self.name]
        spec = self.dataset.joins[join]
        return self.snapshot.tables.get(spec.source or join, join) if spec.table is None else spec.table

    def _types_of(self, join: str | None) -> dict[str, ColumnType]:
        if join not in self._types:
            self._types[join] = self.snapshot.engine.columns(self._table_of(join))
        return self._types[join]

    def _key(self, join: str) -> Column:
        return self.column(self.dataset.joins[join].key, ["sources", self.name, "joins", join, "key"])

    def _path_to(self, join: str) -> list[str]:
        path = [join]
        while earlier := next(iter(self._key(path[0]).joins), None):
            if earlier in path:
                raise Misdefined(
                    ["sources", self.name, "joins", join, "key"], "it never leads back to the source's rows."
                )
            path.insert(0, earlier)
        return path

    def _join(self, join: str) -> str:
        references = f"{join}.{self.dataset.joins[join].references}"
        sides = [self._key(join), self.column(references, ["sources", self.name, "joins", join, "references"])]
        if (sides[0].type == "text") != (sides[1].type == "text"):
            sides = [Column(self.dialect.to_text.format(side.sql), "text") for side in sides]
        self._require_unique(join, sides[1].sql)
        return f"LEFT JOIN {self.lookup(join)} ON {sides[0].sql} = {sides[1].sql}"

    def _require_unique(self, join: str, key: str) -> None:
        """On a server a repeat could appear at any time, so only a declared foreign key spares the check."""
        if join in self._unique:
            return
        grouped = f"SELECT {key}, COUNT(*) FROM {self.lookup(join)} WHERE {key} IS NOT NULL GROUP BY {key}"
        spec = self.dataset.joins[join]
        if self.run(f"{grouped} HAVING COUNT(*) > 1 LIMIT 1"):
            raise DataError(
                f"The join to {join} is refused: its key {spec.references} is not unique, so rows would be counted "
                f"more than once. Remove the repeats from {self._table_of(join)}, or join on a unique column.",
                reason="join_not_unique",
            )
        if self.snapshot.version or self._is_declared(join):
            self._unique.add(join)

    def _is_declared(self, join: str) -> bool:
        keys = self.snapshot.engine.foreign_keys(self._table_of(next(iter(self._key(join).joins), None)))
        target = self._table_of(join), (self.dataset.joins[join].references,)
        return any((key.table, key.references) == target for key in keys)
