"""A source as the layers above see it: inspected once, then asked for snapshots."""

import os
import shutil
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any, TypeGuard

from grounding_kit.errors import AmbiguousData, ConfigError, DataError
from grounding_kit.settings import validate_settings
from grounding_kit.sources.adapter import Derived, Engine, Snapshot, TableSource, Version
from grounding_kit.sources.annex import Annex
from grounding_kit.sources.cache import LOADED, Cached, Facts, Shelf, Workshop, digest
from grounding_kit.sources.files import StillChanging, is_remote
from grounding_kit.sources.local import DuckDbCatalog
from grounding_kit.sources.names import identifier, literal
from grounding_kit.sources.registry import adapter_for, load_adapter
from grounding_kit.sources.spec import ColumnSpec, Hints, SourceContext, SourceSpec, TableOptions
lazy from grounding_kit.sources.tables.load import Loaded, Loader

_PAUSES = (0.1, 0.4, 1.5)
"""Seconds to wait for a file that is being written, before giving up."""


@dataclass(frozen=True)
class Inspection:
    spec: SourceSpec
    findings: list[str]
    """Sentences on what was settled."""


def inspect_source(location: str, hints: Hints, context: SourceContext, adapter: str | None = None) -> Inspection:
    """Read a whole source and settle how it is written. What it cannot settle raises AmbiguousData."""
    name = adapter or adapter_for(context.environment.expand(location))
    options = (hints.options or {}) | ({"encoding": hints.encoding} if hints.encoding else {})
    reading, spec = _split(SourceSpec(adapter=name, location=location, table=hints.table, options=options))
    spec = load_adapter(name).inspect(spec, replace(hints, options=spec.options), context)
    origin = _Origin(spec.model_copy(update={"options": spec.options | reading}), context)
    try:
        return _when_still(lambda: origin.inspect(hints))
    finally:
        origin.close()


class Source:
    def __init__(
        self,
        name: str,
        spec: SourceSpec,
        context: SourceContext,
        *,
        lookups: Mapping[str, SourceSpec] | None = None,
        derived: Derived | None = None,
    ) -> None:
        self.name = name
        self._context = context
        self._main = _Origin(spec, context)
        self._origins = {name: self._main} | {key: _Origin(other, context) for key, other in (lookups or {}).items()}
        self._derived = derived
        self._lock = threading.Lock()
        self._latest: tuple[list[Version], Snapshot] | None = None

    @property
    def label(self) -> str:
        return self._main.label

    def snapshot(self) -> Snapshot:
        """The data as it is now. Costs one look at each version when nothing has changed."""
        with self._lock:
            opened = self._main.opened
            if _is_table(opened):
                return _when_still(self._cached_snapshot)
            engine: Any = opened
            return Snapshot(engine, self.label, {self.name: self._main.spec.table or self.name}, engine.version())

    def close(self) -> None:
        with self._lock:
            self._forget()
            for origin in self._origins.values():
                origin.close()

    def _forget(self) -> None:
        if self._latest and (annex := self._latest[1].annex):
            annex.close()
        self._latest = None

    def _cached_snapshot(self) -> Snapshot:
        versions = [origin.table.version() for origin in self._origins.values()]
        if self._latest is None or self._latest[0] != versions:
            keys = {
                name: origin.key(origin.spec, version)
                for (name, origin), version in zip(self._origins.items(), versions, strict=True)
            }
            version = Version(digest(keys, self._derived and self._derived.key), versions[0].modified)
            self._forget()
            cached = self._shelf.get(version.token, lambda workshop: self._assemble(workshop, keys, version))
            self._latest = versions, self._describe(cached.engine, version, cached.facts)
        return self._latest[1]

    def _assemble(self, workshop: Workshop, keys: dict[str, str], version: Version) -> Facts:
        """One file with the main table, its lookups and what is derived from them."""
        facts = self._main.copy_into(workshop, keys[self.name], self.name, first=True)
        for name, origin in list(self._origins.items())[1:]:
            notes = origin.copy_into(workshop, keys[name], name, first=False).notes
            facts.notes += [f"{origin.label}: {note}" for note in notes]
        if self._derived:
            self._derived.build(workshop.execute, self._describe(workshop, version, facts))
        return facts

    def _describe(self, engine: DuckDbCatalog, version: Version, facts: Facts) -> Snapshot:
        stated = date.fromisoformat(facts.stated_date) if facts.stated_date else None
        tables = {name: _table_name(name) for name in self._origins}
        annex = Annex(self._shelf.path(version.token), self.label)
        return Snapshot(engine, self.label, tables, version, facts.notes, stated, facts.units, annex)

    @property
    def _shelf(self) -> Shelf:
        return Shelf(self._context.cache, f"source-{digest(self.name)}", self.label)


class _Origin:
    """One spec, opened through its adapter, and the typed copy of its table."""

    def __init__(self, spec: SourceSpec, context: SourceContext) -> None:
        self.spec = spec
        self._context = context

    @cached_property
    def opened(self) -> TableSource | Engine:
        reading, spec = _split(self.spec)
        opened = load_adapter(spec.adapter).open(spec, self._context)
        if reading and not _is_table(opened):
            raise ConfigError(f"{opened.label} is a database, which takes no option {min(reading)!r}. Remove it.")
        return opened

    @property
    def label(self) -> str:
        return self.spec.label or self.opened.label

    @property
    def table(self) -> TableSource:
        if _is_table(self.opened):
            return self.opened
        raise ConfigError(f"{self.label} is a database, so it cannot be joined to a file. Export the lookup table.")

    def close(self) -> None:
        if close := getattr(self.__dict__.pop("opened", None), "close", None):
            close()

    def key(self, spec: SourceSpec, version: Version) -> str:
        columns = {name: column.model_dump() for name, column in spec.columns.items()}
        return digest(self._identity, spec.options, columns, version.token)

    def inspect(self, hints: Hints) -> Inspection:
        if not _is_table(self.opened):
            cautions: Callable[[], list[str]] = getattr(self.opened, "cautions", list)
            return Inspection(self.spec, cautions())
        version = self.table.version()
        with self._shelf.workshop() as workshop:
            loaded = self._load(workshop, hints)
            settled = {"options": loaded.options | self.spec.options, "columns": loaded.columns}
            spec = self.spec.model_copy(update=settled)
            # Kept under the settled spec's key, so that the first query need not read the source again.
            self._shelf.put(self.key(spec, version), workshop, loaded.facts)
        return Inspection(spec, [*loaded.findings, *loaded.facts.notes])

    def copy_into(self, workshop: Workshop, key: str, name: str, *, first: bool) -> Facts:
        cached: Cached = self._shelf.get(key, self._reload)
        cached.engine.close()
        path, table = cached.engine.path, identifier(_table_name(name))
        try:
            if first:
                workshop.begin(copy_of=path)
                workshop.execute(f"ALTER TABLE {LOADED} RENAME TO {table}")
            else:
                copy = shutil.copyfile(path, workshop.folder / f"{digest(name)}.duckdb")
                workshop.execute(
                    f"ATTACH {literal(copy)} AS part; CREATE TABLE {table} AS FROM part.{LOADED}; DETACH part"
                )
        except FileNotFoundError as error:
            raise StillChanging(f"{self.label} keeps changing. Ask again when it is complete.") from error
        return cached.facts

    def _reload(self, workshop: Workshop) -> Facts:
        try:
            return self._load(workshop, Hints()).facts
        except AmbiguousData as error:
            raise DataError(f"{error.problem} {_setting_for(error)}", reason=error.reason) from error

    def _load(self, workshop: Workshop, hints: Hints) -> Loaded:
        options = validate_settings(TableOptions, _split(self.spec)[0], f"The options of {self.label}")
        workshop.begin()
        with self.table.read() as table:
            return Loader(workshop, options, self.spec.columns, hints).load(table)

    @cached_property
    def _identity(self) -> str:
        location = self._context.environment.expand(self.spec.location)
        place = location if is_remote(location) else os.path.realpath(self._context.root / location)
        return digest(self.spec.adapter, place, self.spec.table, _split(self.spec)[1].options)

    @property
    def _shelf(self) -> Shelf:
        return Shelf(self._context.cache, f"table-{self._identity}", self.label)


def _is_table(opened: TableSource | Engine) -> TypeGuard[TableSource]:
    return not hasattr(opened, "dialect")


def _table_name(name: str) -> str:
    return name.replace(".", "_")


def _split(spec: SourceSpec) -> tuple[dict[str, Any], SourceSpec]:
    """The options that the kit takes itself, and the spec with only the adapter's."""
    reading = {key: value for key, value in spec.options.items() if key in TableOptions.model_fields}
    own = {key: value for key, value in spec.options.items() if key not in reading}
    return reading, spec.model_copy(update={"options": own})


def _setting_for(error: AmbiguousData) -> str:
    """After `new`, what a flag would have settled is settled in grounding.yaml."""
    setting = error.flag.removeprefix("--").replace("-", "_")
    if setting in ColumnSpec.model_fields:
        choices = " or ".join(f"`{setting}: {choice!r}`" for choice in error.choices)
        return f"In grounding.yaml, give that column {choices} under the source's `columns`."
    choices = " or ".join(f"`{choice.replace('=', ': ', 1)}`" for choice in error.choices[:6])
    return f"In grounding.yaml, set {choices} under the source's `{'options' if setting == 'option' else setting}`."


def _when_still[T](read: Callable[[], T]) -> T:
    for pause in _PAUSES:
        try:
            return read()
        except StillChanging:
            time.sleep(pause)
    return read()
