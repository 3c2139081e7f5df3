"""Parquet files, one or a glob of them."""

from pathlib import Path

from grounding_kit.sources.adapter import ParquetFiles
from grounding_kit.sources.files import FileAdapter
from grounding_kit.sources.spec import SourceSpec


class ParquetAdapter(FileAdapter):
    suffixes = (".parquet", ".pq")

    def table(self, paths: list[Path], spec: SourceSpec) -> ParquetFiles:
        return ParquetFiles(paths)
