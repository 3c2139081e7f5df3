"""The markup of a sheet in Excel's old binary format."""

import io
from pathlib import Path

import xlrd  # type: ignore[import-untyped]

from grounding_kit.sources.workbooks.markup import Markup, read_format


def read_markup(path: Path, sheet: str) -> Markup:
    with xlrd.open_workbook(path, formatting_info=True, on_demand=True, use_mmap=False, logfile=io.StringIO()) as book:
        cells = book.sheet_by_name(sheet)
        codes = {key: read_format(entry.format_str or "") for key, entry in book.format_map.items()}
        styles = [codes.get(style.format_key) for style in book.xf_list]
        return Markup(
            formats=[
                (row, column, shown)
                for row in range(cells.nrows)
                for column in range(cells.ncols)
                if (shown := styles[cells.cell_xf_index(row, column)])
            ],
            hidden_rows={row for row, info in cells.rowinfo_map.items() if info.hidden},
            hidden_columns={column for column, info in cells.colinfo_map.items() if info.hidden},
            counts_from_1904=book.datemode == 1,
        )
