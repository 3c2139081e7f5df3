"""The stages from an adapter's table to the typed table in a cache file."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from grounding_kit.errors import DataError, GroundingError
from grounding_kit.sources.adapter import DelimitedFiles, ParquetFiles, Records, Table
from grounding_kit.sources.cache import Facts, Workshop
from grounding_kit.sources.names import find_column, literal
from grounding_kit.sources.spec import ColumnSpec, Hints, TableOptions
from grounding_kit.sources.tables.columns import Column, Typist
from grounding_kit.sources.tables.delimited import TextFile
from grounding_kit.sources.tables.grid import Grid, trimmed
from grounding_kit.sources.tables.header import take_header
from grounding_kit.sources.tables.outline import fill_outline
from grounding_kit.sources.tables.records import check_calculated, parquet_grid, records_grid
from grounding_kit.sources.tables.remarks import drop_remarks
from grounding_kit.sources.tables.shape import check_last_row, check_row_lengths
from grounding_kit.sources.tables.stack import stack
from grounding_kit.sources.tables.stream import stream
from grounding_kit.sources.tables.titles import scale_notes, stated_date
from grounding_kit.sources.tables.totals import drop_totals
from grounding_kit.sources.tables.typed import write_typed
from grounding_kit.sources.tables.wide import unpivot


@dataclass(frozen=True)
class Loaded:
    columns: dict[str, ColumnSpec]
    options: dict[str, Any]
    """Those that reading settled."""
    findings: list[str]
    facts: Facts


@dataclass
class Loader:
    workshop: Workshop
    options: TableOptions
    declared: Mapping[str, ColumnSpec]
    hints: Hints
    _files: list[TextFile] = field(default_factory=list)

    def load(self, table: Table) -> Loaded:
        if isinstance(table, DelimitedFiles) and len(table.paths) == 1:
            file = self._open(table.paths[0], self.workshop.label)
            return self._streamed(file) or self._staged(self._text_grid(file))
        return self._staged(stack(list(self._grids(table))))

    def _staged(self, grid: Grid) -> Loaded:
        columns = self._settle(grid)
        self._refuse_or_skip_misfits(grid, columns)
        rows = " ".join([grid.table, *(column.join for column in columns.values())])
        values = {name: column.sql for name, column in columns.items()}
        write_typed(grid, values, rows, is_long=grid.is_long)
        return self._loaded(grid, columns)

    def _streamed(self, file: TextFile) -> Loaded | None:
        """None leaves the file to be staged, which also finds the right words and line for any fault."""
        may_be_cut = self.options.final_newline and not file.ends_with_newline
        if may_be_cut or self.options.null_values or not (excerpt := file.excerpt()):
            return None
        with suppress(GroundingError):
            grid = self._text_grid(excerpt)
            columns = self._settle(grid)
            rows = file.rows_from(grid.one(f"SELECT min(rowid) FROM {grid.table}"), len(columns))
            if rows and stream(grid, columns, rows):
                return self._loaded(grid, columns)
        return None

    def _settle(self, grid: Grid) -> dict[str, Column]:
        self._check_rows_and_header(grid)
        return Typist(grid, self.declared, self.hints).settle()

    def _loaded(self, grid: Grid, columns: dict[str, Column]) -> Loaded:
        # An empty column settles nothing, so a later file may still fill it with anything.
        empty = set(grid.of_kind("blank")) - self.declared.keys()
        specs = {name: column.spec for name, column in columns.items() if name not in empty}
        return Loaded(specs, self._settled_options(), self._findings(grid, specs), self._facts(grid, specs))

    def _grids(self, table: Table) -> Iterator[Grid]:
        if isinstance(table, DelimitedFiles):
            yield from (self._text_grid(self._open(path, path.name)) for path in table.paths)
        elif isinstance(table, ParquetFiles):
            yield self._reshaped(parquet_grid(table.paths, self.workshop), {})
        else:
            yield from map(self._records_grid, [table] if isinstance(table, Records) else table.parts)

    def _open(self, path: Path, name: str) -> TextFile:
        self._files.append(TextFile(path, name, self.options, self.workshop))
        return self._files[-1]

    def _text_grid(self, file: TextFile) -> Grid:
        grid = file.grid()
        width, last = len(grid.columns), grid.count() - 1
        header_cells = take_header(grid, self.declared, self.options.header_row)
        grid.ruled_out = []
        banners = drop_remarks(grid)
        check_row_lengths(grid, header_cells or width, width)
        if not file.ends_with_newline:
            check_last_row(grid, last, expects_newline=self.options.final_newline)
        return self._reshaped(grid, banners)

    def _records_grid(self, records: Records) -> Grid:
        grid = records_grid(records, self.workshop)
        if not grid.columns:
            raise DataError(f"{grid.origin} is empty.")
        if records.columns:
            return self._reshaped(grid, {})
        take_header(grid, self.declared, self.options.header_row)
        return self._reshaped(grid, drop_remarks(grid))

    def _reshaped(self, grid: Grid, banners: dict[int, str]) -> Grid:
        self._blank_null_values(grid)
        drop_totals(grid, banners.values(), self.options)
        if grid.is_sheet:
            check_calculated(grid)
        if grid.is_sheet or grid.delimiter:
            fill_outline(grid, banners, self.options.section)
        unpivot(grid, self.options, self.declared, self.hints)
        return grid

    def _blank_null_values(self, grid: Grid) -> None:
        given = self.options.null_values
        if markers := ", ".join(map(literal, [given] if isinstance(given, str) else given)):
            for cell in grid.columns.values():
                grid.query(f"UPDATE {grid.table} SET {cell} = '' WHERE {trimmed(cell)} IN ({markers})")

    def _check_rows_and_header(self, grid: Grid) -> None:
        missing = [name for name in self.declared if find_column(name, grid.columns) is None]
        if len(missing) * 2 > len(self.declared):
            raise DataError(
                f"{grid.origin} no longer has the columns {', '.join(map(repr, missing[:5]))}; its header reads "
                f"{', '.join(map(repr, list(grid.columns)[:8]))}. "
                "Export it as before, or correct the source's `columns`."
            )
        if not grid.count():
            raise DataError(f"{grid.origin} has no rows of data. Export it again.")

    def _refuse_or_skip_misfits(self, grid: Grid, columns: dict[str, Column]) -> None:
        misfits = {name: column.misfits for name, column in columns.items() if column.misfits}
        if not misfits:
            return
        name = min(misfits, key=lambda name: misfits[name].first)
        if self.options.invalid_rows == "fail":
            raise misfits[name].error(grid, name)
        rows = grid.count()
        skipped = sum(grid.delete(found.where) for found in misfits.values())
        grid.notes.append(
            f"Only {rows - skipped:,} of {rows:,} rows are used; the others are skipped. "
            f"The first: {misfits[name].describe(grid, name)}"
        )

    def _settled_options(self) -> dict[str, Any]:
        settled: dict[str, Any] = {}
        if len(encodings := {file.encoding for file in self._files} - {None}) == 1:
            settled["encoding"] = encodings.pop()
        if self._files and all(file.ends_with_newline for file in self._files):
            settled["final_newline"] = True
        return settled

    def _findings(self, grid: Grid, specs: dict[str, ColumnSpec]) -> list[str]:
        said = []
        if (encoding := self._settled_options().get("encoding", "utf_8")) != "utf_8":
            said.append(f"The text is read as {encoding}.")
        if grid.delimiter not in (None, ","):
            said.append(f"Cells are separated by {grid.delimiter!r}.")
        if any(spec.decimal == "," for spec in specs.values()):
            said.append("Numbers have a decimal comma.")
        return said + grid.findings

    def _facts(self, grid: Grid, specs: dict[str, ColumnSpec]) -> Facts:
        stated = stated_date(grid.titles, self.hints.date_order)
        units = {name: spec.unit for name, spec in specs.items() if spec.unit}
        return Facts(grid.notes + scale_notes(grid.titles), stated.isoformat() if stated else None, units)
