"""The local cache: immutable DuckDB files, each built under a temporary name and then renamed."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import duckdb
lazy from filelock import FileLock

from grounding_kit.errors import ConfigError, GroundingError, LimitExceeded
from grounding_kit.sources.adapter import Rows
from grounding_kit.sources.local import NO_EXTENSIONS, PRIVATE_SCHEMA, DuckDbCatalog, DuckDbEngine, fetch
from grounding_kit.sources.names import literal
lazy from grounding_kit.sources.progress import shown_progress

FORMAT = 4
"""Raise it with any change to what a cache file holds, or to how cells are read."""
LOADED = "_grounding_loaded"
"""The typed table, until a source gives it its own name."""
ANNEX = "annex-"
"""Starts the name of a folder that belongs to one cache file."""
LOAD_MEMORY = "500MB"
"""Beyond this, loading spills to disk."""
# Later formats pack all text with FSST, which makes a scan of customers or order ids two to three times as slow.
_STORAGE = "v1.2.0"
_SLOW_COMPRESSION = "fsst,zstd,rle"


@dataclass
class Facts:
    """What loading found out, kept in the cache file beside the rows."""

    notes: list[str] = field(default_factory=list)
    stated_date: str | None = None
    units: dict[str, str] = field(default_factory=dict)


class Workshop(DuckDbCatalog):
    """A cache file under construction. As an Engine, it lets a higher layer read what it derives tables from."""

    def __init__(self, folder: Path, label: str) -> None:
        self.folder = folder
        self.label = label
        self.file = folder / "cache.duckdb"
        self._connection = duckdb.connect(config=NO_EXTENSIONS | {"memory_limit": LOAD_MEMORY})
        self.execute(f"SET temp_directory={literal(folder / 'spill')}; SET TimeZone='UTC'")
        self.execute(f"SET enable_progress_bar=false; SET disabled_compression_methods='{_SLOW_COMPRESSION}'")

    def begin(self, copy_of: Path | None = None) -> None:
        if copy_of:
            shutil.copyfile(copy_of, self.file)
        self.execute(f"ATTACH {literal(self.file)} AS cache (STORAGE_VERSION '{_STORAGE}'); USE cache")

    def execute(self, sql: str) -> list[tuple[Any, ...]]:
        try:
            return self._connection.execute(sql).fetchall()
        except RuntimeError as error:
            if str(error) != "Query interrupted":  # DuckDB's word for Ctrl-C.
                raise
            self.interrupt()
            raise KeyboardInterrupt from None

    def execute_long(self, sql: str, doing: str) -> None:
        with shown_progress(self._connection, f"{doing} {self.label}"):
            self.execute(sql)

    def run(self, sql: str, parameters: Sequence[Any] = (), *, max_rows: int | None = None) -> Rows:
        return fetch(self._connection.execute(sql, parameters), max_rows)

    def finish(self, facts: Facts) -> None:
        self.execute(
            f"CREATE SCHEMA IF NOT EXISTS {PRIVATE_SCHEMA};"
            f"CREATE OR REPLACE TABLE {PRIVATE_SCHEMA}.facts AS SELECT {literal(json.dumps(asdict(facts)))} AS json;"
            "USE memory; DETACH cache"
        )

    def interrupt(self) -> None:
        with suppress(duckdb.ConnectionException):
            self._connection.interrupt()

    def close(self) -> None:
        self._connection.close()


@dataclass(frozen=True)
class Cached:
    engine: DuckDbEngine
    facts: Facts


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps([FORMAT, *parts], sort_keys=True, default=str).encode()).hexdigest()[:20]


class Shelf:
    """The cache files of one table or source. Only the newest is kept."""

    def __init__(self, cache: Path, name: str, label: str, *, threads: int | None = None) -> None:
        self._folder = cache / name
        self._label = label
        self._threads = threads

    def get(self, key: str, build: Callable[[Workshop], Facts]) -> Cached:
        if cached := self.find(key):
            return cached
        with self.workshop() as workshop:
            if cached := self.find(key):
                return cached
            self.put(key, workshop, build(workshop))
            return self._read(self.path(key))

    @contextmanager
    def workshop(self) -> Iterator[Workshop]:
        """One process builds at a time, so the others need not repeat its work."""
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self._folder / "lock"):
                for crashed in self._folder.glob("building-*"):
                    shutil.rmtree(crashed, ignore_errors=True)
                with tempfile.TemporaryDirectory(prefix="building-", dir=self._folder) as folder:
                    workshop = Workshop(Path(folder), self._label)
                    try:
                        yield workshop
                    finally:
                        workshop.close()
        except (OSError, duckdb.IOException) as error:
            raise ConfigError(
                f"Cannot write the cache in {self._folder}: {error}. Check its space and rights."
            ) from error
        except duckdb.OutOfMemoryException as error:
            raise LimitExceeded(f"{self._label} is too large to load here. Load it into a database.") from error

    def put(self, key: str, workshop: Workshop, facts: Facts) -> None:
        workshop.finish(facts)
        path = self.path(key)
        # Windows keeps a file that another process has open. That one serves as well, or goes next time.
        for old in self._folder.glob("*.duckdb"):
            with suppress(OSError):
                old.unlink()
        for annex in self._folder.glob(f"{ANNEX}*"):
            shutil.rmtree(annex, ignore_errors=True)
        if not path.exists():
            workshop.file.replace(path)

    def path(self, key: str) -> Path:
        return self._folder / f"v{key}.duckdb"

    def find(self, key: str) -> Cached | None:
        """None for a file that is missing or damaged, which is then built again."""
        with suppress(GroundingError):
            return self._read(self.path(key)) if self.path(key).exists() else None
        return None

    def _read(self, path: Path) -> Cached:
        engine = DuckDbEngine(path, self._label, threads=self._threads)
        [(facts,)] = engine.run(f"SELECT json FROM {PRIVATE_SCHEMA}.facts").rows
        return Cached(engine, Facts(**json.loads(facts)))
