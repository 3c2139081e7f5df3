"""The columns within reach: a table's own, and those of the tables that its foreign keys lead to."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from grounding_kit.errors import ConfigError
from grounding_kit.metrics.definitions import Join
from grounding_kit.scaffold.profile import Column, profile
from grounding_kit.scaffold.words import unused
from grounding_kit.settings import did_you_mean
from grounding_kit.sources.adapter import Engine
from grounding_kit.sources.names import find_column, loose

MAX_HOPS = 4
MAX_LOOKUPS = 30


@dataclass(frozen=True, eq=False)
class Lookup:
    name: str
    table: str
    key: str
    references: str
    parent: Lookup | None
    engine: Engine

    @property
    def chain(self) -> list[Lookup]:
        return [*(self.parent.chain if self.parent else []), self]

    @cached_property
    def columns(self) -> list[Column]:
        return profile(self.engine, self.table, join=self.name)

    def as_join(self) -> Join:
        key = f"{self.parent.name}.{self.key}" if self.parent else self.key
        return Join(key=key, references=self.references, table=None if self.table == self.name else self.table)


def find_lookups(engine: Engine, table: str) -> list[Lookup]:
    """Nearest first. A table is reached once, by its shortest way, unless one table points to it several times."""
    found: list[Lookup] = []
    reached = {table}
    waiting: list[Lookup | None] = [None]
    while waiting and len(found) < MAX_LOOKUPS:
        parent = waiting.pop(0)
        keys = engine.foreign_keys(parent.table if parent else table)
        keys = [key for key in keys if len(key.columns) == 1 and key.table not in reached]
        uses = Counter(key.table for key in keys)
        reached.update(uses)
        for key in keys:
            wish = key.table.rpartition(".")[2] if uses[key.table] == 1 else _role_name(key.columns[0])
            name = unused({lookup.name for lookup in found}, wish)
            found.append(Lookup(name, key.table, key.columns[0], key.references[0], parent, engine))
            if len(found[-1].chain) < MAX_HOPS:
                waiting.append(found[-1])
    return found[:MAX_LOOKUPS]


def _role_name(key: str) -> str:
    return key.removesuffix("_id").removesuffix("Id").removesuffix("ID").removesuffix("_key") or key


@dataclass(frozen=True)
class Catalog:
    own: list[Column]
    lookups: list[Lookup]

    def looked_up(self, hops: int = MAX_HOPS) -> list[Column]:
        return [column for lookup in self.lookups if len(lookup.chain) <= hops for column in lookup.columns]

    def find(self, written: str, flag: str) -> Column:
        """A header, or `Table.Column`."""
        columns = {column.header: column for column in self.own}
        if find_column(written, columns) is None:
            named = [lookup for lookup in self.lookups if loose(written).startswith(loose(f"{lookup.name}."))]
            columns |= {column.path: column for lookup in named or self.lookups for column in lookup.columns}
        if (found := find_column(written, columns)) is None:
            raise ConfigError(f"{flag}: there is no column {written!r}. {did_you_mean(written, columns)}")
        return columns[found]

    def dating(self, written: str) -> list[Column]:
        """The column or columns that `--time` names."""
        whole = find_column(written, [column.header for column in self.own])
        parts = [self.find(part, "--time") for part in ([written] if whole else written.split("+"))]
        if not (parts[0].is_date or (parts[0].is_whole and parts[0].lies_within(1000, 2999))):
            raise ConfigError(f"--time: {parts[0].path!r} holds neither dates nor years. Name a column that does.")
        return parts[:1] if parts[0].is_date else parts

    def joins_for(self, paths: Iterable[str]) -> dict[str, Join]:
        """Only the joins that these columns need."""
        wanted = set(paths) - {column.header for column in self.own}
        used = [lookup for lookup in self.lookups if any(path.startswith(f"{lookup.name}.") for path in wanted)]
        needed = {step for lookup in used for step in lookup.chain}
        return {lookup.name: lookup.as_join() for lookup in self.lookups if lookup in needed}
