"""Delimited text into a grid. DuckDB reads it; what strays from the standard is first written out again by Python."""

import codecs
import csv
import gzip
import io
import re
import time
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, cast

import duckdb
lazy import charset_normalizer

from grounding_kit.errors import AmbiguousData, ConfigError, DataError, LimitExceeded
from grounding_kit.sources.cache import Workshop
from grounding_kit.sources.files import MAX_BYTES
from grounding_kit.sources.spec import TableOptions
from grounding_kit.sources.tables.cells import is_value
from grounding_kit.sources.tables.excerpts import excerpt_of
from grounding_kit.sources.tables.grid import Grid, check_width, csv_rows, positional, read_own_csv, staged

MAX_ROW_LENGTH = 1_000_000
MAX_GZIP_RATIO = 200
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1251", "cp932", "gb18030", "cp949"]
_DELIMITERS = "\t;|,"
_CHUNK = 1 << 20
_HEAD_ROWS = 200
_QUIET_SECONDS = 0.2
csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_LENGTH))


class TextFile:
    def __init__(self, path: Path, name: str, options: TableOptions, workshop: Workshop) -> None:
        self.name = name
        self._workshop = workshop
        self._original = path
        self._path = self._unpacked(path)
        self.encoding = options.encoding or self._detect_encoding()
        """None for plain ASCII, which settles nothing."""
        self._recode()
        head = self._head()
        self.delimiter = (options.delimiter or _find_delimiter(head)).replace("\\t", "\t")
        if len(self.delimiter) != 1:
            raise ConfigError(f"The delimiter of {name} must be one character, not {self.delimiter!r}.")
        self._width = max(map(len, _split(head, self.delimiter)), default=1)
        self._records = 0

    def grid(self) -> Grid:
        if not self.ends_with_newline and time.time() - self._original.stat().st_mtime < _QUIET_SECONDS:
            time.sleep(_QUIET_SECONDS)  # A writer that is still at work shows itself by changing the version.
        check_width(self._width, self.name)
        table = self._read_as_it_is() or self._read_rewritten()
        self._records = int(self._workshop.execute(f"SELECT count(*) FROM {table}")[0][0])
        return Grid(self._workshop, table, positional(self._columns), self.name, self._locate, delimiter=self.delimiter)

    def excerpt(self) -> TextFile | None:
        """Only of a long file."""
        if (lines := excerpt_of(self._path)) is None:
            return None
        (path := self._workshop.folder / "excerpt.txt").write_bytes(lines)
        return TextFile(path, self.name, TableOptions(encoding="utf_8", delimiter=self.delimiter), self._workshop)

    def rows_from(self, rowid: int, width: int) -> str | None:
        """SQL that fails on a row of another width. None where blank lines make it unclear how many to skip."""
        line, _ = next(islice(self._rows(), rowid, None))
        is_plain = line == rowid + 1 and width == self._width > 1
        return csv_rows(self._path, width, self.delimiter, padding=False, skip=rowid) if is_plain else None

    @cached_property
    def ends_with_newline(self) -> bool:
        with self._path.open("rb") as file:
            file.seek(max(self._path.stat().st_size - 1, 0))
            return file.read() in (b"\n", b"\r", b"\x1a")

    @property
    def _columns(self) -> int:
        # With a single column, DuckDB would take an empty line for a row.
        return max(self._width, 2)

    def _unpacked(self, path: Path) -> Path:
        with path.open("rb") as file:
            start = file.read(4)
        if start in (b"PK\3\4", b"\xd0\xcf\x11\xe0", b"PAR1", b"%PDF"):
            raise DataError(f"{self.name} is not text. If it is a workbook or Parquet, give it the matching suffix.")
        if not start.startswith(b"\x1f\x8b"):
            return path
        target = self._workshop.folder / "unpacked.txt"
        limit = min(max(path.stat().st_size * MAX_GZIP_RATIO, 100 * _CHUNK), MAX_BYTES)
        try:
            with gzip.open(path) as packed, target.open("wb") as out:
                for chunk in _chunks(cast(BinaryIO, packed)):
                    if out.tell() > limit:
                        raise LimitExceeded(f"{self.name} unpacks to over {limit // 10**6:,} MB. Unpack it first.")
                    out.write(chunk)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise DataError(f"{self.name} is a damaged or half-written gzip file. Export it again.") from error
        return target

    def _detect_encoding(self) -> str | None:
        with self._path.open("rb") as file:
            # Stretches of whole lines, of which the first that is not plain ASCII is the one to judge by.
            stretches = (chunk + file.readline(_CHUNK) for chunk in _chunks(file))
            raw = next((stretch for stretch in stretches if not stretch.isascii() or b"\0" in stretch), None)
            if raw is None:
                return None
            raw += file.read(len(raw) % 2) if b"\0" in raw else b""

        matches = charset_normalizer.from_bytes(raw, cp_isolation=_ENCODINGS)
        # Text is all but never valid UTF-8 by accident, yet a short file may score better as something else.
        if best := min(matches, key=lambda match: match.encoding != "utf_8", default=None):
            # Several encodings may give this very text. The commonest is the best bet for the next export.
            return min(best.could_be_from_charset, key=_ENCODINGS.index)
        raise AmbiguousData(
            f"{self.name} is not text in a usual encoding.", flag="--encoding", choices=["utf_8", "cp1252", "cp1250"]
        )

    def _recode(self) -> None:
        """From here on, the file is UTF-8."""
        try:
            if codecs.lookup(self.encoding or "utf-8").name.startswith("utf-8"):
                return
            source, self._path = self._path, self._workshop.folder / "recoded.txt"
            with self._decoding(), source.open(encoding=self.encoding) as text, self._path.open("wb") as out:
                out.writelines(chunk.encode() for chunk in iter(lambda: text.read(_CHUNK), ""))
        except LookupError as error:
            raise ConfigError(f"{self.encoding!r} is no encoding. Try utf_8, utf_16 or cp1252.") from error

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError as error:
            raise DataError(
                f"{self.name} is not {self.encoding or 'utf_8'} text throughout ({error}). Name its encoding with "
                "--encoding, or as `encoding` under the source's `options`."
            ) from error

    def _head(self) -> str:
        with self._decoding(), self._path.open(encoding="utf-8-sig") as text:
            head = text.read(MAX_ROW_LENGTH)
        if not head.strip():
            raise DataError(f"{self.name} is empty. Export it again.")
        if re.match(r"\s*<(!doctype|html|\?xml|table)", head, re.IGNORECASE):
            raise DataError(f"{self.name} is a web page or XML, not delimited text. Export the data as CSV.")
        return head

    def _read_as_it_is(self) -> str | None:
        # DuckDB's parallel reader takes short rows, or line breaks inside cells, but not both.
        for padding in (True, False):
            with suppress(duckdb.Error):
                return staged(self._workshop, csv_rows(self._path, self._columns, self.delimiter, padding=padding))
        return None

    def _read_rewritten(self) -> str:
        target = self._workshop.folder / "rewritten.csv"
        with target.open("w", encoding="utf-8", newline="") as out:
            writer = csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_ALL)
            for _, cells in self._rows():
                self._width = max(self._width, len(cells))
                writer.writerow(cells)
        check_width(self._width, self.name)
        return read_own_csv(self._workshop, target, self._columns)

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row with its first line's number. A stray quote is forgiven, unless it would swallow other lines."""
        with self._decoding(), self._path.open(encoding="utf-8-sig") as text:
            taken: list[str] = []
            first = 1

            def lines() -> Iterator[str]:
                # The extra line shows up a quote that is still open at the end.
                for line in chain(iter(lambda: text.readline(MAX_ROW_LENGTH), ""), ["\n"]):
                    if len(line) == MAX_ROW_LENGTH:
                        raise LimitExceeded(f"{self.name}, line {first}: the row is over 1 MB long. Shorten it.")
                    taken.append(line)
                    yield line

            reader = csv.reader(lines(), delimiter=self.delimiter, skipinitialspace=True)
            try:
                for cells in reader:
                    if len(taken) > 1:
                        list(csv.reader(taken, delimiter=self.delimiter, skipinitialspace=True, strict=True))
                    if cells:
                        yield first, cells
                    first += len(taken)
                    taken.clear()
            except csv.Error as error:
                raise DataError(
                    f"{self.name}, line {first}: a quote opens a cell that never closes. The file may be "
                    "half-written; if not, close the quote or remove it."
                ) from error

    @cached_property
    def _line_count(self) -> int:
        with self._path.open("rb") as file:
            return sum(chunk.count(b"\n") for chunk in _chunks(file)) + (not self.ends_with_newline)

    def _locate(self, rowid: int, _column: str | None) -> str:
        if self._line_count == self._records:
            return f"line {rowid + 1}"
        return f"line {next(islice(self._rows(), rowid, None))[0]}"


def _chunks(file: BinaryIO) -> Iterator[bytes]:
    return iter(lambda: file.read(_CHUNK), b"")


def _split(head: str, delimiter: str) -> list[list[str]]:
    rows = csv.reader(io.StringIO(head), delimiter=delimiter, skipinitialspace=True)
    return list(islice(filter(None, rows), _HEAD_ROWS))


def _find_delimiter(head: str) -> str:
    if declared := re.match(r'"?sep=(.)"?\n', head):
        return declared[1]
    return max(_DELIMITERS, key=lambda delimiter: (_fit(head, delimiter), delimiter == ","))


def _fit(head: str, delimiter: str) -> float:
    """The right delimiter gives rows of one length, whose cells hold no other delimiter unless they are numbers."""
    rows = [row for row in _split(head, delimiter) if len(row) > 1] if delimiter in head else []
    if not rows:
        return 0
    [(_, alike)] = Counter(map(len, rows)).most_common(1)
    other = re.compile(f"[{_DELIMITERS}]")
    clean = sum(not other.search(cell) or is_value(cell) for row in rows for cell in row[:30])
    return clean * alike / len(rows)
