"""Showing a person at a terminal how far a long statement has come."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

_SECONDS_BETWEEN = 1.0


@contextmanager
def shown_progress(connection: duckdb.DuckDBPyConnection, doing: str) -> Iterator[None]:
    """On standard error, since DuckDB's own bar would go into the command's output."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield
        return
    finished = threading.Event()

    def show() -> None:
        line = ""
        while not finished.wait(_SECONDS_BETWEEN):
            line = f"{doing}: {max(connection.query_progress(), 0):3.0f}%"
            print(line, end="\r", file=sys.stderr, flush=True)
        if line:
            print(" " * len(line), end="\r", file=sys.stderr, flush=True)

    connection.execute("SET enable_progress_bar_print=false; SET enable_progress_bar=true; SET progress_bar_time=0")
    (watcher := threading.Thread(target=show)).start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()
