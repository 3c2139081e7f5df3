"""CSV and TSV files, gzipped or not, one or a glob of them."""

from pathlib import Path

from grounding_kit.sources.adapter import DelimitedFiles
from grounding_kit.sources.files import FileAdapter
from grounding_kit.sources.spec import SourceSpec


class CsvAdapter(FileAdapter):
    suffixes = tuple(kind + packing for kind in (".csv", ".tsv", ".tab", ".psv", ".txt") for packing in ("", ".gz"))

    def table(self, paths: list[Path], spec: SourceSpec) -> DelimitedFiles:
        return DelimitedFiles(paths)
