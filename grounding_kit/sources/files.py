"""Local files as a source: a path or a glob, its version, and the guard against reading while it changes."""

import glob
import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from grounding_kit.errors import ConfigError, DataError, GroundingError, LimitExceeded, SourceUnreachable
from grounding_kit.settings import validate_settings
from grounding_kit.sources.adapter import Table, Version
from grounding_kit.sources.spec import Hints, SourceContext, SourceSpec, TableOptions

MAX_FILES = 5_000
MAX_BYTES = 50_000_000_000
_SLOW_BYTES = 100_000_000


class StillChanging(DataError):
    """The source changed while it was being read."""

    reason = "source_changing"


def version_of(paths: Sequence[Path]) -> Version:
    try:
        stats = [path.stat() for path in paths]
    except OSError as error:
        raise _unreadable(error) from error
    token = "|".join(f"{stat.st_ino}:{stat.st_size}:{stat.st_mtime_ns}:{stat.st_ctime_ns}" for stat in stats)
    return Version(token, datetime.fromtimestamp(max(stat.st_mtime for stat in stats), UTC))


def _unreadable(error: OSError) -> GroundingError:
    return SourceUnreachable(f"Cannot read {error.filename}: {error.strerror or error}.")


def is_remote(location: str) -> bool:
    return "://" in location or location.startswith("mcp:")


def find_files(pattern: str, context: SourceContext) -> list[Path]:
    """The files at a path or glob, from the project's folder or, if it has moved, from where it was made."""
    pattern = os.path.expanduser(pattern)  # noqa: PTH111
    files = _matching(pattern, context.root)
    if not files and (origin := context.cache.parent / "origin").is_file():
        files = _matching(pattern, Path(origin.read_text("utf-8").strip()))
    if not files:
        place = os.path.abspath(context.root / pattern)  # noqa: PTH100
        raise ConfigError(f"No file is at {place}. Check the source's location.", reason="source_missing")
    if len(files) > MAX_FILES:
        raise LimitExceeded(f"{pattern} matches more than {MAX_FILES:,} files. Narrow the pattern.")
    return files


def _matching(pattern: str, root: Path) -> list[Path]:
    # Folded by name, as the folder that `..` starts from may be gone, or not there yet.
    path = os.path.normpath(os.path.join(root, pattern))  # noqa: PTH118
    if os.path.isfile(path):  # noqa: PTH113
        return [Path(path)]
    found = glob.glob(os.path.normpath(Path(glob.escape(str(root)), pattern)), recursive=True)  # noqa: PTH207
    # Excel keeps a lock file, ~$name, beside an open workbook.
    return [file for file in sorted(map(Path, found)) if file.is_file() and not file.name.startswith("~$")]


class LocalFiles:
    """A TableSource over a path or a glob."""

    def __init__(self, spec: SourceSpec, context: SourceContext, table: Callable[[list[Path]], Table]) -> None:
        self._context = context
        self._pattern = context.environment.expand(spec.location)
        self._plain_path = Path(os.path.normpath(context.root / self._pattern))
        self._table = table
        self.label = Path(self._pattern).name + (f", sheet {spec.table}" if spec.table else "")

    def paths(self) -> list[Path]:
        return find_files(self._pattern, self._context)

    def version(self) -> Version:
        # Every query comes through here, and a plain path needs no search.
        with suppress(SourceUnreachable):
            return version_of([self._plain_path])
        return version_of(self.paths())

    @contextmanager
    def read(self) -> Iterator[Table]:
        paths = self.paths()
        before = version_of(paths)
        try:
            self._weigh(sum(path.stat().st_size for path in paths))
            yield self._table(paths)
        except OSError as error:
            if error.filename not in map(str, paths):
                raise
            raise _unreadable(error) from error
        finally:
            # This also replaces an error, which a file caught half-way may well have caused.
            if self.version() != before:
                raise StillChanging(f"{self.label} is still being written. Ask again when it is complete.")

    def _weigh(self, size: int) -> None:
        if size > MAX_BYTES:
            raise LimitExceeded(f"{self.label} is over {MAX_BYTES // 10**9} GB. Load it into a database.")
        if size > _SLOW_BYTES:
            print(f"Reading {self.label} ({size // 10**6:,} MB), once until it changes ...", file=sys.stderr)


class FileAdapter(ABC):
    """Base of an adapter for local files: name the suffixes, and turn the paths into a table."""

    suffixes: tuple[str, ...]
    options: type[TableOptions] = TableOptions

    @abstractmethod
    def table(self, paths: list[Path], spec: SourceSpec) -> Table: ...

    def recognizes(self, location: str) -> bool:
        return not is_remote(location) and location.lower().endswith(self.suffixes)

    def inspect(self, spec: SourceSpec, hints: Hints, context: SourceContext) -> SourceSpec:
        if spec.table:
            raise ConfigError(f"{spec.location} has no sheets or tables to choose from. Leave out --table.")
        return spec

    def open(self, spec: SourceSpec, context: SourceContext) -> LocalFiles:
        validate_settings(self.options, spec.options, f"The options of {spec.location}")
        return LocalFiles(spec, context, lambda paths: self.table(paths, spec))
