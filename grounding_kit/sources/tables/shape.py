"""Rows of delimited text that are too long or cut short, either of which would put a value in the wrong place."""

import re

from grounding_kit.sources.names import literal
from grounding_kit.sources.tables.grid import Grid, is_filled


def check_row_lengths(grid: Grid, header_cells: int, file_cells: int) -> None:
    if file_cells <= header_cells:
        return
    last, extra = f"c{header_cells - 1}", [f"c{index}" for index in range(header_cells, file_cells)]
    too_long = f"trim(concat({', '.join(extra)})) <> ''"
    # An empty last cell, pushed past the header by a stray delimiter, looks like a harmless trailing one.
    if grid.count(f"{extra[0]} IS NULL AND {last} = ''"):
        too_long += f" OR ({extra[0]} IS NOT NULL AND {is_filled(last)})"
    if (rowid := grid.one(f"SELECT min(rowid) FROM {grid.table} WHERE {too_long}")) is not None:
        raise grid.error(
            rowid,
            f"the row has more cells than the header's {header_cells}. "
            f"Put quotes around any cell that holds {grid.delimiter!r}.",
        )
    grid.columns = {name: cell for name, cell in grid.columns.items() if cell not in extra}


def check_last_row(grid: Grid, rowid: int, *, expects_newline: bool) -> None:
    """For a file with no final line break, whose last row may have been cut anywhere."""
    name, cell = list(grid.columns.items())[-1]
    found = grid.query(f"SELECT {cell} FROM {grid.table} WHERE rowid = {rowid}")
    if not found:
        return
    [(last,)] = found
    is_short = last is None and (expects_newline or grid.count(f"{cell} IS NULL") == 1)
    if is_short or (expects_newline and not _is_whole(grid, name, rowid, last)):
        raise grid.error(
            rowid,
            "the file stops in the middle of this row, so it may be half-written. "
            "Export it again or, if it is complete, end the row with a line break.",
        )


def _is_whole(grid: Grid, name: str, rowid: int, last: str) -> bool:
    """Whether no other row suggests that the last cell had more to come."""
    cell, others = grid.columns[name], f"rowid < {rowid}"
    if not last:
        return grid.kinds()[name] == "blank"
    if grid.kinds()[name] == "text":
        longer = f"starts_with({cell}, {literal(last)}) AND {cell} <> {literal(last)}"
        return bool(grid.count(f"{others} AND {cell} = {literal(last)}") or not grid.count(f"{others} AND {longer}"))
    ending = "[^0-9 -][0-9]*$"
    shapes = grid.query(
        f"SELECT DISTINCT regexp_replace(regexp_extract({cell}, '{ending}'), '[0-9]', '0', 'g') FROM {grid.table} "
        f"WHERE {others} AND {cell} <> ''"
    )
    own = re.search(ending, last)
    if own is None:
        return grid.kinds()[name] == "date" and grid.count(f"length({cell}) > {len(last)}") == 0
    return len(own[0]) >= max((len(shape) for (shape,) in shapes), default=0) and not last.endswith((".", ","))
