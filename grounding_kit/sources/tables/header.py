"""Finding the header among titles, comments and blank rows, and naming the columns from it."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from grounding_kit.errors import AmbiguousData, ConfigError, DataError
from grounding_kit.sources.names import distinct_names, loose, tidy
from grounding_kit.sources.tables.cells import Kind, is_value, kind_of, names_amount, names_date, usual_kind
from grounding_kit.sources.tables.days import month_number
from grounding_kit.sources.tables.grid import Grid, is_filled, plural
from grounding_kit.sources.tables.periods import parse_heading, period_positions

HEAD_ROWS = 200
_HEAD_CELLS = 20_000
_MOST_HEADER_ROWS = 4
_UNIT = re.compile(
    r"[(\[].*[)\]]|in .*|\W+|[A-Z]{3}|.*000s?|[kMGT]?Wh?|kg|t|m|h|pcs|units?|number|count|Anzahl|Prozent"
)


@dataclass(frozen=True)
class _Row:
    rowid: int
    cells: list[str]

    @cached_property
    def filled(self) -> set[int]:
        return {index for index, cell in enumerate(self.cells) if cell}

    @cached_property
    def kinds(self) -> list[Kind]:
        return [kind_of(cell) for cell in self.cells]

    @cached_property
    def periods(self) -> set[int]:
        # A header of periods ends with one, or with a few totals. That spares rows of figures the full test.
        has_period = any(parse_heading(self.cells[index]) for index in sorted(self.filled)[-8:])
        return period_positions(self.cells) if has_period else set()


class _Head:
    """The first rows that are not blank, and what each column holds in those that look like data."""

    def __init__(self, rows: list[_Row]) -> None:
        self.rows = rows
        valued = [row for row in rows if any(map(is_value, row.cells))] or rows
        fills = sorted(len(row.filled) for row in valued)
        self.usual_fill = fills[len(fills) * 3 // 4]
        body = [row for row in valued if len(row.filled) * 2 >= self.usual_fill]
        self.used = {index for row in body for index in row.filled}
        self.kinds: dict[int, Kind] = {index: usual_kind(row.cells[index] for row in body) for index in self.used}
        self.typed = {index for index, kind in self.kinds.items() if kind in ("number", "date")}

    def labels(self, row: _Row) -> set[int]:
        words = {index for index in row.filled if row.kinds[index] == "text"}
        return words | self._periods(row)

    def _periods(self, row: _Row) -> set[int]:
        if not (periods := row.periods):
            return set()
        under = [other.cells[index] for other in self.rows if other.rowid > row.rowid for index in sorted(periods)[:5]]
        return periods if usual_kind(under[:200]) in ("number", "blank") and under else set()

    def values(self, row: _Row) -> set[int]:
        return {index for index in row.filled - self.labels(row) if row.kinds[index] != "blank"}

    def score(self, row: _Row, known: Collection[str]) -> int:
        labels = self.labels(row)
        apt = sum(_is_apt(row.cells[index], self.kinds[index]) for index in labels & self.typed)
        recognized = len({loose(row.cells[index]) for index in row.filled}.intersection(known))
        over_figures = len(labels & self.typed) - len(self.values(row) & self.typed)
        return len(labels & self.used) + over_figures + apt + 2 * recognized - row.cells[0].startswith("# ")

    def is_data(self, row: _Row) -> bool:
        fitting = {index for index in self.values(row) if row.kinds[index] == self.kinds.get(index)}
        is_full = len(row.filled) >= self.usual_fill * 0.75 and not row.cells[min(row.filled)].endswith(":")
        return is_full and bool(fitting) and not self.labels(row) & self.typed

    def is_complete(self, row: _Row) -> bool:
        """It names every column, and no two alike."""
        names = [row.cells[index].casefold() for index in self.used]
        return all(names) and len(set(names)) == len(names)

    def is_units(self, row: _Row) -> bool:
        cells = [row.cells[index] for index in row.filled & self.typed if row.kinds[index] != "blank"]
        return bool(cells) and all(_UNIT.fullmatch(cell) and not parse_heading(cell) for cell in cells)


def _is_apt(header: str, kind: Kind) -> bool:
    return names_date(header) if kind == "date" else names_amount(header)


def take_header(grid: Grid, known: Collection[str], header_row: int | None) -> int | None:
    """Name the columns, and delete the header with all above it. Gives the number of cells that the header has."""
    head = _Head(_first_rows(grid))
    block = _find(grid, head, {loose(name) for name in known}) if header_row is None else _given(grid, head, header_row)
    start = block[0].rowid if block else next((row.rowid for row in head.rows if head.is_data(row)), 0)
    above = [row for row in head.rows if row.rowid < start]
    grid.titles = [" ".join(filter(None, row.cells)) for row in above]
    if above:
        grid.findings.append(
            f"The table starts at {grid.locate(start, None)}, below {plural(len(above), 'title row')}."
        )
    if len(block) > 1:
        grid.findings.append(f"The header takes {len(block)} rows.")
        grid.titles += [" ".join(row.cells) for row in block[:-1]]
    cells = list(grid.columns.values())
    width = _cell_count(grid, block) if block else None
    grid.delete(f"rowid < {block[-1].rowid + 1 if block else start}")
    headers = _names(head, block) if block else [""] * len(cells)
    headers = [header or _name_by_content(head, index, start) for index, header in enumerate(headers)]
    named = zip(distinct_names(headers), headers, cells, strict=True)
    grid.columns = {name: cell for name, header, cell in named if header or grid.count(is_filled(cell))}
    return width


def _name_by_content(head: _Head, index: int, start: int) -> str:
    """Statistics offices leave the columns of years and months without a header."""
    cells = {row.cells[index] for row in head.rows if row.rowid >= start and head.values(row)} - {""}
    if cells and all(re.fullmatch(r"(19|20)\d\d", cell) for cell in cells):
        return "year"
    return "month" if cells and all(map(month_number, cells)) else ""


def _first_rows(grid: Grid) -> list[_Row]:
    limit = min(HEAD_ROWS, max(_HEAD_CELLS // len(grid.columns), 30))
    rows = grid.rows(f"trim(concat({', '.join(grid.columns.values())})) <> ''", f"LIMIT {limit}")
    tidied = [_Row(rowid, [tidy(cell) for cell in cells.values()]) for rowid, cells in rows]
    if not (filled := [row for row in tidied if row.filled]):
        raise DataError(f"{grid.origin} is empty. Export it again.")
    return filled


def _cell_count(grid: Grid, block: list[_Row]) -> int:
    rows = f"rowid BETWEEN {block[0].rowid} AND {block[-1].rowid}"
    return int(grid.one(f"SELECT max(list_count([{', '.join(grid.columns.values())}])) FROM {grid.table} WHERE {rows}"))


def _given(grid: Grid, head: _Head, number: int) -> list[_Row]:
    if not number:
        return []
    for row in head.rows:
        if grid.locate(row.rowid, None).endswith(f" {number}"):
            return [row]
    raise ConfigError(f"{grid.origin} has no header in row {number}. Correct the option header_row.")


def _find(grid: Grid, head: _Head, known: Collection[str]) -> list[_Row]:
    best = max(head.rows, key=lambda row: head.score(row, known))
    data = [row for row in head.rows if head.is_data(row)]
    is_header = bool(head.labels(best) & head.typed or not head.typed) and len(best.filled) * 2 >= head.usual_fill
    if is_header and not any(row.rowid < best.rowid and _is_like(row, data[-1]) for row in data):
        return _block(head, best)
    first = data[0] if data else head.rows[0]
    if not is_header and any(kind_of(cell) == "date" for cell in first.cells) and len(data) > 1:
        grid.findings.append("There is no header, so the columns are named by their position.")
        return []
    choices = [grid.locate(row.rowid, None).split()[-1] for row in ([best, first] if is_header else [first])]
    raise AmbiguousData(
        f"{grid.place(first.rowid)} looks like data, yet no header comes before it (0 below means there is none).",
        flag="--option",
        choices=[f"header_row={number}" for number in (*choices, 0)],
    )


def _is_like(row: _Row, other: _Row) -> bool:
    """Alike enough to belong to one table. Two cells may be no more than a title and its date."""
    return (
        len(row.filled) > 2
        and row.filled == other.filled
        and all(row.kinds[index] == other.kinds[index] for index in row.filled)
    )


def _block(head: _Head, best: _Row) -> list[_Row]:
    """The header's rows: the best one, those above that complete it, and those below that label figures."""
    block, at = [best], head.rows.index(best)
    for row in head.rows[at + 1 : at + _MOST_HEADER_ROWS]:
        labelled = head.labels(row) & head.typed
        if any(map(head.is_complete, block)):
            continues = labelled and not any(map(is_value, row.cells)) and (len(labelled) > 1 or head.is_units(row))
        else:
            continues = labelled and not head.values(row) and (len(row.filled) > 1 or head.is_units(row))
        if not continues:
            break
        block.append(row)
    for row in reversed(head.rows[max(at - _MOST_HEADER_ROWS + 1, 0) : at]):
        is_title = len(row.filled) == 1 and min(row.filled) <= min(head.used)
        is_settled = all(names := _names(head, block, head.used)) and len(set(names)) == len(names)
        is_settled = is_settled and not any(map(_lacks_year, names))
        if row.rowid != block[0].rowid - 1 or is_title or (is_settled and not head.is_units(block[0])):
            break
        block.insert(0, row)
    return block


def _names(head: _Head, block: list[_Row], only: Collection[int] | None = None) -> list[str]:
    rows = [row for row in block if not head.is_units(row)] or block
    main = next(filter(head.is_complete, rows), None) or max(rows, key=lambda row: head.score(row, ()))
    names = []
    for index in sorted(only or range(len(main.cells))):
        name = main.cells[index]
        parts = [_spanning(row, index, below=block[at + 1 :]) for at, row in enumerate(block)]
        joined = " ".join(dict.fromkeys(filter(None, parts)))
        if not name or main.cells.count(name) > 1 or (parse_heading(name) and parse_heading(joined)):
            name = joined
        names.append(re.sub(r"^# +(?=\w)(?!of\b)", "", name) if index == 0 else name)
    return names


def _lacks_year(name: str) -> bool:
    heading = parse_heading(name)
    return heading is not None and heading.text is None


def _spanning(row: _Row, index: int, below: list[_Row]) -> str:
    """A heading is written once, over the first of the columns that it groups."""
    if row.cells[index] or not any(other.cells[index] for other in below):
        return row.cells[index]
    start = max((position for position in row.filled if position < index), default=None)
    return row.cells[start] if start is not None and any(other.cells[start] for other in below) else ""
