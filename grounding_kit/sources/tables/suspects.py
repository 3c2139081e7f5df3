"""Rows that may be totals, going by their label or by what they lack."""

from collections.abc import Sequence
from dataclasses import dataclass

from grounding_kit.sources.names import literal
from grounding_kit.sources.tables.cells import is_value, kind_of, names_code, names_date, names_month, names_year
from grounding_kit.sources.tables.grid import Grid
from grounding_kit.sources.tables.labels import TOTAL_WORDS, is_summary_label, is_total_label, subject_of

APART = "\x1f"
_MOST_SUSPECTS = 50_000


class Roles:
    """Which columns hold figures, and which say what a row is about."""

    def __init__(self, grid: Grid) -> None:
        numbers = grid.of_kind("number")
        calendar = [name for name in numbers if names_year(name) or names_month(name) or names_date(name)]
        dates = grid.of_kind("date") or list(filter(names_year, calendar))
        if len(dates) > 1:
            dates.sort(key=lambda name: -grid.count(f"{grid.columns[name]} <> ''"))
        self.date = dates[0] if dates else None
        self.figures = [name for name in numbers if name not in calendar and not names_code(name)]
        self.keys = [name for name in grid.of_kind("text", "date", "number") if name not in self.figures]


@dataclass(eq=False)
class Suspect:
    rowid: int
    label: str
    """The cell with a word for total, if there is one."""
    column: str | None
    is_dated: bool
    is_dateless: bool
    """It lacks the date that the table's rows have. In a table without dates, neither holds."""
    is_bare: bool
    """It has figures and nothing else."""
    is_summary: bool
    """In a dated table, it has a label where its date should be, or is a balance or an average."""
    figures: Sequence[float] = ()
    names_neighbour: bool = False
    """As `North Total` does, beside a row of North's."""
    is_last: bool = False
    confirmed: bool = False

    @property
    def is_plain(self) -> bool:
        return bool(self.label) and not subject_of(self.label)

    @property
    def is_certain(self) -> bool:
        """No row of data looks like this, whatever its figures are."""
        if self.is_dateless:
            return self.is_summary or self.is_plain or self.names_neighbour
        return self.is_plain and not self.is_dated

    @property
    def is_marked(self) -> bool:
        """More than a word in its name sets it apart from the data."""
        return self.is_certain or self.names_neighbour or (self.is_dateless and bool(self.label))


def find_suspects(grid: Grid, roles: Roles) -> list[Suspect]:
    if not (roles.figures and roles.keys):
        return []
    labels = [name for name in roles.keys if name != roles.date and not grid.is_ordinary(name)]
    gap, labelled = _has_gap(grid, roles), labelled_as_total(grid, labels) if labels else "false"
    found = dict(grid.rare_rows(f"{gap} OR {labelled}", _MOST_SUSPECTS))
    if len(found) == _MOST_SUSPECTS:
        # So many are no totals, but the likeliest ones must not be lost among them.
        found |= grid.rows(f"{gap} AND {labelled_as_total(grid, roles.keys)}", f"LIMIT {_MOST_SUSPECTS}")
    suspects = [_describe(rowid, found[rowid], roles) for rowid in sorted(found)]
    return [suspect for suspect in suspects if suspect.label or suspect.is_dateless or suspect.is_bare]


def joined(grid: Grid, names: Sequence[str]) -> str:
    return f"concat_ws('{APART}', {', '.join(grid.columns[name] for name in names)})"


def labelled_as_total(grid: Grid, names: Sequence[str]) -> str:
    return _names_total(joined(grid, names))


def _names_total(text: str) -> str:
    """SQL for a cell that starts or ends with a word for total."""
    pattern = rf"(?i)(?:^|{APART})\W*(?:{TOTAL_WORDS})(?:[^a-z]|$)|[^a-z](?:{TOTAL_WORDS})\W*(?:{APART}|$)"
    return f"regexp_matches({text}, {literal(pattern)})"


def _has_gap(grid: Grid, roles: Roles) -> str:
    """SQL for a row with no date or, in a table without dates, with no label. Quick tests come first."""
    if not roles.date:
        cells = [grid.columns[name] for name in roles.keys]
        return f"CASE WHEN {cells[0]} >= '!' THEN false ELSE trim(concat({', '.join(cells)})) = '' END"
    cell = grid.columns[roles.date]
    is_dated = f"{cell} >= '0' AND {cell} < ':' AND NOT contains({cell}, ' ')"
    lacks_date = f"NOT coalesce(regexp_matches({cell}, '[0-9]'), false) OR {_names_total(cell)}"
    return f"CASE WHEN {is_dated} THEN false ELSE {lacks_date} END"


def _describe(rowid: int, row: dict[str, str], roles: Roles) -> Suspect:
    is_dated = bool(roles.date and is_value(row[roles.date]))
    is_dateless = bool(roles.date) and not is_dated
    labelled = [name for name in roles.keys if is_total_label(row[name])]
    # ERP lists mark their totals with stars.
    starred = [name for name in row if is_dateless and set(row[name]) == {"*"} and name not in roles.figures]
    column = min(labelled or starred, key=lambda name: len(subject_of(row[name])), default=None)
    words = [row[name] for name in roles.keys if kind_of(row[name]) != "blank"]
    is_summary = roles.date in labelled or (is_dateless and len(words) == 1 and is_summary_label(words[0]))
    return Suspect(rowid, row[column] if column else "", column, is_dated, is_dateless, not words, is_summary)
