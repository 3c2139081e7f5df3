"""Tables that are worth keeping beside a cache file only once they are in demand. They are built in the background."""

import atexit
import threading
from contextlib import suppress
from pathlib import Path

import duckdb

from grounding_kit.errors import GroundingError
from grounding_kit.sources.adapter import Engine
from grounding_kit.sources.cache import ANNEX, Facts, Shelf, Workshop, digest
from grounding_kit.sources.names import literal

MOST_TABLES = 12
THREAD = "grounding-annex"
_KEY = "1"
_MEMORY = "200MB"
_one_at_a_time = threading.Lock()


class Annex:
    """Of one cache file, with which its tables are deleted."""

    def __init__(self, file: Path, label: str) -> None:
        self._file = file
        self._folder = file.with_name(f"{ANNEX}{file.stem}")
        self._label = label
        self._ready: dict[str, Engine] = {}
        self._tried: set[str] = set()
        self._builder: threading.Thread | None = None
        self._workshop: Workshop | None = None
        self._is_closed = False

    def find(self, select: str, *, threads: int | None = None) -> Engine | None:
        """One that holds the rows of `select`, if it has been built, by this process or another."""
        if select not in self._ready and (cached := self._shelf(select, threads).find(_KEY)):
            self._ready[select] = cached.engine
        return self._ready.get(select)

    def order(self, table: str, select: str) -> None:
        """Starts on it and returns, unless it was tried before, there is no room, or another is being built."""
        if select not in self._tried and self._has_room() and _one_at_a_time.acquire(blocking=False):
            self._tried.add(select)
            self._builder = threading.Thread(target=self._build, args=(table, select), name=THREAD, daemon=True)
            atexit.register(self.close)
            self._builder.start()

    def close(self) -> None:
        """Gives up a table that is being built."""
        self._is_closed = True
        while self._builder and self._builder.is_alive() and (workshop := self._workshop):
            workshop.interrupt()
            self._builder.join(0.02)

    def _has_room(self) -> bool:
        return len(list(self._folder.glob("*/*.duckdb"))) < MOST_TABLES

    def _shelf(self, select: str, threads: int | None = None) -> Shelf:
        return Shelf(self._folder, digest(select), self._label, threads=threads)

    def _build(self, table: str, select: str) -> None:
        shelf = self._shelf(select)
        try:
            # Without the table, as on a full disk, the answer is the same and only takes longer.
            with suppress(GroundingError, duckdb.Error), shelf.workshop() as workshop:
                self._workshop = workshop
                if not (self._is_closed or shelf.find(_KEY)):
                    workshop.begin()
                    workshop.execute(f"SET memory_limit='{_MEMORY}'")
                    workshop.execute(f"ATTACH {literal(self._file)} AS origin (READ_ONLY)")
                    workshop.execute(f"SET search_path='cache.main,origin.main'; CREATE TABLE {table} AS {select}")
                    shelf.put(_KEY, workshop, Facts())
        finally:
            self._workshop = None
            atexit.unregister(self.close)
            _one_at_a_time.release()
