"""Opening a workbook, whichever format its bytes turn out to have."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from grounding_kit.errors import DataError, GroundingError, LimitExceeded
from grounding_kit.sources.workbooks.markup import Markup

MAX_UNPACKED_BYTES = 1_000_000_000
MAX_CELLS = 30_000_000


class Book:
    def __init__(self, path: Path, label: str) -> None:
        self.label = label
        self._path = path
        with self._reading(), path.open("rb") as file:
            self._format = self._find_format()
            self._values = CalamineWorkbook.from_filelike(file)
        worksheets = [sheet for sheet in self._values.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.sheets = [sheet.name for sheet in worksheets]
        self.visible = [sheet.name for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible]

    def rows(self, name: str) -> list[list[Any]]:
        """From cell A1 on."""
        return self._read(name, merges=False)[0]

    def rows_and_markup(self, name: str) -> tuple[list[list[Any]], Markup]:
        rows, merges = self._read(name, merges=self._format != "ods")
        with self._reading():
            markup: Markup = import_module(f"{__package__}.{self._format}").read_markup(self._path, name)
        markup.merges += merges
        return rows, markup

    def _read(self, name: str, *, merges: bool) -> tuple[list[list[Any]], list[Any]]:
        with self._reading():
            sheet = self._values.get_sheet_by_name(name, load_merged_cells=merges)
            last_row, last_column = sheet.end or (0, 0)
            if (last_row + 1) * (last_column + 1) > MAX_CELLS:
                raise LimitExceeded(f"{self.label}, sheet {name} spans over {MAX_CELLS:,} cells. Export it as CSV.")
            rows: list[list[Any]] = list(sheet.to_python(skip_empty_area=False, preserve_errors=True))
            return rows, sheet.merged_cell_ranges if merges else []

    def _find_format(self) -> str:
        with self._path.open("rb") as file:
            start = file.read(4)
        if start == b"\xd0\xcf\x11\xe0":
            return "xls"
        if not start.startswith(b"PK"):
            what = "is not a workbook. If it is delimited text, rename it to .csv" if start else "is empty"
            raise DataError(f"{self.label} {what}.")
        with zipfile.ZipFile(self._path) as package:
            if sum(entry.file_size for entry in package.infolist()) > MAX_UNPACKED_BYTES:
                raise LimitExceeded(f"{self.label} unpacks to over {MAX_UNPACKED_BYTES // 10**9} GB. Export it as CSV.")
            return "ods" if "content.xml" in package.namelist() else "xlsx"

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except GroundingError, OSError:
            raise
        # Four parsers are at work here, and a damaged file makes each fail in ways of its own.
        except Exception as error:
            raise DataError(
                f"{self.label} cannot be read as a workbook ({error}). It may be half-written, damaged or protected by "
                "a password: save it again as xlsx."
            ) from error
