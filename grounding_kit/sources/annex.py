"""Tables that are worth keeping beside a cache file only once they are in demand. They are built in the background."""

import atexit
import threading
from collections import Counter
from contextlib import suppress
from pathlib import Path

import duckdb

from grounding_kit.errors import GroundingError
from grounding_kit.sources.adapter import Engine
from grounding_kit.sources.cache import ANNEX, Facts, Shelf, Workshop, digest
from grounding_kit.sources.names import literal

MOST_TABLES = 12
TIMES_WANTED = 3
"""A command that asks one question ends before this, and so never starts work that it would not use."""
_MEMORY = "300MB"
_ALIAS = "origin"
_one_at_a_time = threading.Lock()


class Annex:
    """Of one cache file, with which its tables are deleted."""

    def __init__(self, file: Path, label: str) -> None:
        self._file = file
        self._folder = file.with_name(f"{ANNEX}{file.stem}")
        self._label = label
        self._ready: dict[str, Engine] = {}
        self._wanted: Counter[str] = Counter()
        self._tried: set[str] = set()
        self._builder: threading.Thread | None = None
        self._workshop: Workshop | None = None
        self._is_closed = False

    def engine(self, table: str, select: str, *, threads: int | None = None) -> Engine | None:
        """One in which `table` holds the rows of `select`, or None while there is none. It never waits."""
        if select in self._ready:
            return self._ready[select]
        shelf = Shelf(self._folder, digest(table, select), self._label, threads=threads)
        if cached := shelf.find(table):
            return self._ready.setdefault(select, cached.engine)
        self._wanted[select] += 1
        is_due = self._wanted[select] >= TIMES_WANTED and select not in self._tried and self._has_room()
        if is_due and _one_at_a_time.acquire(blocking=False):
            self._tried.add(select)
            self._builder = threading.Thread(target=self._build, args=(shelf, table, select), daemon=True)
            atexit.register(self.close)
            self._builder.start()
        return None

    def close(self) -> None:
        """Gives up a table that is being built."""
        self._is_closed = True
        while self._builder and self._builder.is_alive() and (workshop := self._workshop):
            workshop.interrupt()
            self._builder.join(0.02)

    def _has_room(self) -> bool:
        return len(list(self._folder.glob("*/*.duckdb"))) < MOST_TABLES

    def _build(self, shelf: Shelf, table: str, select: str) -> None:
        def fill(workshop: Workshop) -> Facts:
            self._workshop = workshop
            if self._is_closed:
                raise duckdb.InterruptException
            workshop.begin()
            workshop.execute(f"SET memory_limit='{_MEMORY}'; ATTACH {literal(self._file)} AS {_ALIAS} (READ_ONLY)")
            workshop.execute(f"SET search_path='cache.main,{_ALIAS}.main'; CREATE TABLE {table} AS {select}")
            return Facts()

        try:
            # Without the table, as on a full disk, the answer is the same and only takes longer.
            with suppress(GroundingError, duckdb.Error):
                shelf.get(table, fill)
        finally:
            self._workshop = None
            atexit.unregister(self.close)
            _one_at_a_time.release()
