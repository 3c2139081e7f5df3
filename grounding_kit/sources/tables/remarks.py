"""Rows inside and below the table that hold no data: blanks, repeated headers, comments, banners and footnotes."""

import re

from grounding_kit.sources.names import literal
from grounding_kit.sources.tables.cells import is_missing, is_value, kind_of, names_code
from grounding_kit.sources.tables.grid import Grid, is_filled, plural, trimmed
from grounding_kit.sources.tables.labels import CLOSING_BALANCE, OPENING_BALANCE, is_summary_label, is_total_label
from grounding_kit.sources.tables.periods import period_positions

_MOST_REMARKS = 100_000
_TAIL_ROWS = 200
_OPENS_REMARK = re.compile(
    r"#|//|\*|©|\(\w{1,4}\) |\[\w{1,8}\] |\(?\d+ (rows?|records?)\b|end of |page \d"
    r"|(sources?|notes?|footnotes?|quelle|fuente|fonte|bron|hinweis|stand)\s*(:|$)"
    r"|(report |file |data )?(generated|exported|printed|created|downloaded|extracted|last updated|run date)\b",
    re.IGNORECASE,
)


def drop_remarks(grid: Grid) -> dict[int, str]:
    """Gives the banners: rows of one text cell, which head the rows below them."""
    first, *others = grid.columns.values()
    grid.delete(_has_at_most(grid, 0))
    grid.delete(_repeats_header(grid))
    _drop_footer(grid)
    _drop_balances(grid)
    inside = grid.rare_rows(f"{_has_at_most(grid, 1)} OR prefix({first}, '#')", _MOST_REMARKS) if others else []
    remarks = {rowid: _text(row) for rowid, row in inside if _is_remark(grid, row)}
    grid.delete_rows(list(remarks))
    worded = {rowid: text for rowid, text in remarks.items() if not is_missing(text)}
    if worded:
        grid.notes.append(f"Left out {plural(len(worded), 'row')} with no figures ({grid.name_rows(worded)}).")
    return {rowid: text for rowid, text in worded.items() if not _OPENS_REMARK.match(text)}


def _has_at_most(grid: Grid, filled: int) -> str:
    """SQL. Nearly every row is ruled out by its first two cells, without a look at the rest."""
    cells = list(grid.columns.values())
    may_be = " OR ".join(f"{cell} IS NULL OR {cell} < '!' OR {cell} > '~'" for cell in cells[: filled + 1])
    count = f"len(list_filter([{', '.join(cells)}], lambda cell: {is_filled('cell')}))"
    return f"CASE WHEN {may_be} THEN {count} <= {filled} ELSE false END"


def _repeats_header(grid: Grid) -> str:
    named = [(name, cell) for name, cell in grid.columns.items() if not re.fullmatch(r"column \d+", name)]
    if len(named) < 2:
        return "false"
    tests = [f"lower({trimmed(cell)}) = {literal(name.lower())}" for name, cell in named[:3]]
    return f"CASE WHEN contains({named[0][1]}, {literal(named[0][0])}) THEN {' AND '.join(tests)} ELSE false END"


def _drop_footer(grid: Grid) -> None:
    last = grid.one(f"SELECT coalesce(max(rowid), 0) FROM {grid.table}")
    footer = {}
    for rowid, row in grid.rows(f"rowid > {last - _TAIL_ROWS}", "ORDER BY rowid DESC"):
        if not (_is_remark(grid, row) or _is_footnote(grid, row)):
            break
        footer[rowid] = row
    if footer:
        said = f"Left out {plural(len(footer), 'row')} of notes below the table ({grid.name_rows(footer)})."
        has_figures = any(kind_of(cell) == "number" for row in footer.values() for cell in row.values())
        (grid.notes if has_figures else grid.findings).append(said)
        grid.delete_rows(list(footer))


def _drop_balances(grid: Grid) -> None:
    """A statement that ends with its closing balance among the amounts. Added up, it would count them all again."""
    last = grid.one(f"SELECT coalesce(max(rowid), 0) FROM {grid.table}")
    edges = grid.rows(rest="LIMIT 3") + grid.rows(f"rowid > {last - 4}")
    amounts = [name for name in grid.of_kind("number") if not is_summary_label(name) and not names_code(name)]

    def rows_of(words: str) -> set[int]:
        named = [(rowid, row) for rowid, row in edges if any(re.match(words, cell.lower()) for cell in row.values())]
        return {rowid for rowid, row in named if any(is_value(row[name]) for name in amounts)}

    if grid.of_kind("date") and (closing := rows_of(CLOSING_BALANCE)):
        balances = closing | rows_of(OPENING_BALANCE)
        grid.notes.append(f"Excluded {plural(len(balances), 'balance row')} ({grid.name_rows(balances)}).")
        grid.delete_rows(sorted(balances))


def _text(row: dict[str, str]) -> str:
    return " ".join(" ".join(row.values()).split())


def _has_figures(grid: Grid, row: dict[str, str]) -> bool:
    return any(is_value(row[name]) for name in grid.of_kind("number", "date"))


def _is_remark(grid: Grid, row: dict[str, str]) -> bool:
    filled = [name for name, cell in row.items() if cell]
    if not filled or len(row) == 1 or _has_figures(grid, row):
        return not filled
    if _OPENS_REMARK.match(row[filled[0]]) and len(filled) < len(row) and grid.of_kind("number", "date"):
        return True
    # Where rows are dated or periods are columns, a name alone is a heading. In a plain list it is an item.
    is_heading = bool(grid.of_kind("date")) or bool(period_positions(list(row)))
    is_prose = bool(re.search(r": |:$", row[filled[0]])) or len(row[filled[0]].split()) > 5
    is_misplaced = grid.kinds()[filled[0]] != "text"
    return len(filled) == 1 and (is_heading or is_misplaced or (is_prose and bool(grid.of_kind("number"))))


def _is_footnote(grid: Grid, row: dict[str, str]) -> bool:
    """Below the table, a note may spread over several cells, and hold a number or a date."""
    filled = [name for name, cell in row.items() if cell]
    first = row[filled[0]]
    dates = grid.of_kind("date")
    if len(row) == 1 or not grid.of_kind("number", "date") or is_total_label(first):
        return False
    is_misplaced = grid.kinds()[filled[0]] in ("number", "date") and kind_of(first) == "text"
    is_worded = bool(_OPENS_REMARK.match(first)) or first.endswith(":")
    if is_misplaced and (is_worded or ": " in first or len(first.split()) > 5):
        return True
    if len(filled) > max(len(row) // 2, 2) or len(filled) == len(row):
        return False
    if _has_figures(grid, row):
        return is_worded and not first.startswith(("#", "*")) and len(filled) == 2
    return is_worded or bool(dates) or any(len(row[name].split()) > 5 for name in filled)
