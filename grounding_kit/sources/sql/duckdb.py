"""A team's own DuckDB file as an engine."""

from collections.abc import Sequence
from typing import Any

from grounding_kit.sources.adapter import Rows, Version
from grounding_kit.sources.local import DuckDbEngine
from grounding_kit.sources.sql.files import version_with_log


class SharedDuckDb(DuckDbEngine):
    """Lets go of the file after each query, since even a reader locks out the job that refreshes it."""

    def run(self, sql: str, parameters: Sequence[Any] = (), *, max_rows: int | None = None) -> Rows:
        try:
            return super().run(sql, parameters, max_rows=max_rows)
        finally:
            self.close()

    def version(self) -> Version:
        return version_with_log(self.path, ".wal")
