"""Total and subtotal rows: found by their label or their gaps, confirmed by arithmetic, left out and disclosed."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from grounding_kit.errors import AmbiguousData
from grounding_kit.sources.names import literal
from grounding_kit.sources.spec import TableOptions
from grounding_kit.sources.tables.cells import is_value, kind_of, names_code, names_date, names_month, names_year
from grounding_kit.sources.tables.grid import Grid, plural
from grounding_kit.sources.tables.labels import TOTAL_WORDS, is_summary_label, is_total_label, subject_of
from grounding_kit.sources.tables.numbers import NumberColumn
from grounding_kit.sources.tables.periods import period_positions

_MOST_SUSPECTS = 50_000
_NEARBY = 60
_MOSTLY = 0.8
_APART = "\x1f"


@dataclass
class _Run:
    """Consecutive rows, added up for each column of figures."""

    sums: list[float]
    rows: int

    def plus(self, other: "_Run", sign: int = 1) -> "_Run":
        return _Run([a + sign * b for a, b in zip(self.sums, other.sums, strict=True)], self.rows + sign * other.rows)


@dataclass
class _Suspect:
    rowid: int
    label: str
    """The cell with a word for total, if there is one."""
    column: str | None
    is_dateless: bool
    """It lacks the date that the table's rows have."""
    is_bare: bool
    """It has figures and nothing else."""
    is_summary: bool
    own: _Run = field(init=False)
    names_neighbour: bool = False
    """As `North Total` does, beside a row of North's."""
    confirmed: bool = False

    @property
    def is_plain(self) -> bool:
        return bool(self.label) and not subject_of(self.label)


class _Totals:
    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        numbers = grid.of_kind("number")
        calendar = [name for name in numbers if names_year(name) or names_month(name) or names_date(name)]
        self.date = next(iter(grid.of_kind("date") or filter(names_year, calendar)), None)
        self.figures = [name for name in numbers if name not in calendar and not names_code(name)]
        self.keys = [name for name in grid.columns if name not in self.figures and grid.kinds()[name] != "blank"]
        self.suspects = self._find() if self.figures and self.keys else []

    def _find(self) -> list[_Suspect]:
        grid = self.grid
        labels = [grid.columns[name] for name in self.keys if name != self.date and not grid.is_ordinary(name)]
        labelled = _names_total(_joined(labels)) if labels else "false"
        found = dict(grid.rows(f"{self._has_gap()} OR {labelled}", f"LIMIT {_MOST_SUSPECTS}"))
        if len(found) == _MOST_SUSPECTS:
            every = _joined([grid.columns[name] for name in self.keys])
            found |= grid.rows(f"{self._has_gap()} AND {_names_total(every)}", f"LIMIT {_MOST_SUSPECTS}")
        suspects = [self._suspect(rowid, found[rowid]) for rowid in sorted(found)]
        return [suspect for suspect in suspects if suspect.label or suspect.is_dateless or suspect.is_bare]

    def _has_gap(self) -> str:
        """SQL for a row with no date or, in a table without dates, with no label. Quick tests come first."""
        if not self.date:
            cells = [self.grid.columns[name] for name in self.keys]
            return f"CASE WHEN {cells[0]} >= '!' THEN false ELSE trim(concat({', '.join(cells)})) = '' END"
        cell = self.grid.columns[self.date]
        is_dated = f"{cell} >= '0' AND {cell} < ':' AND NOT contains({cell}, ' ')"
        lacks_date = f"NOT coalesce(regexp_matches({cell}, '[0-9]'), false) OR {_names_total(cell)}"
        return f"CASE WHEN {is_dated} THEN false ELSE {lacks_date} END"

    def _suspect(self, rowid: int, row: dict[str, str]) -> _Suspect:
        labelled = [name for name in self.keys if is_total_label(row[name])]
        column = min(labelled, key=lambda name: len(subject_of(row[name])), default=None)
        is_dateless = bool(self.date and not is_value(row[self.date]))
        is_bare = all(kind_of(row[name]) == "blank" for name in self.keys)
        words = [row[name] for name in self.keys if row[name]]
        is_summary = is_dateless and len(words) == 1 and is_summary_label(words[0])
        return _Suspect(rowid, row[column] if column else "", column, is_dateless, is_bare, is_summary)

    def is_certain(self, suspect: _Suspect) -> bool:
        """No row of data looks like this, whatever its figures are."""
        if suspect.is_dateless:
            in_date = suspect.column == self.date
            return suspect.is_summary or suspect.is_plain or suspect.names_neighbour or in_date
        return suspect.is_plain and not self.date

    def confirm(self) -> None:
        columns = [NumberColumn(self.grid, name) for name in self.figures]
        self._amounts = [f"TRY({column.sql(column.likeliest_mark(), 'DOUBLE')})" for column in columns]
        self._steps = [10.0 ** -column.usual_scale() for column in columns]
        items = list(self._items())
        for direction in (items, items[::-1], items):
            self._has_bare_total = any(suspect.is_bare and suspect.confirmed for suspect in self.suspects)
            for at, item in enumerate(direction):
                if isinstance(item, _Suspect) and not item.confirmed and self._may_be_total(item):
                    item.confirmed = any(self._adds_up(item, run) for run in self._runs_before(direction, at))
        self._confirm_categories()

    def _items(self) -> Iterator[_Run | _Suspect | None]:
        """The table in order: runs of ordinary rows, the suspects, and None where a blank row or a banner was."""
        suspects = {suspect.rowid: suspect for suspect in self.suspects}
        keys = _joined([self.grid.columns[name] for name in self.keys])
        own = [f"coalesce({amount}, 0) AS a{index}" for index, amount in enumerate(self._amounts)]
        names = [f"a{index}" for index in range(len(own))]
        running = ", ".join(f"sum({name}) OVER (ROWS UNBOUNDED PRECEDING)" for name in names)
        marks = self.grid.query(
            f"""SELECT * FROM (
                SELECT id, row_number() OVER (), [{running}], [{", ".join(names)}],
                    concat_ws('{_APART}', lag(keys) OVER (), lead(keys) OVER ()), lead(id) OVER () AS next
                FROM (SELECT rowid AS id, {keys} AS keys, {", ".join(own)} FROM {self.grid.table})
            ) WHERE next IS DISTINCT FROM id + 1 OR id IN (SELECT unnest({literal(list(suspects))}::BIGINT[])) ORDER BY id"""
        )
        passed = _Run([0.0] * len(own), 0)
        for rowid, position, sums, amounts, neighbours, following in marks:
            reached = _Run(sums, position)
            if suspect := suspects.get(rowid):
                suspect.own = _Run(amounts, 1)
                beside = {cell.strip().casefold() for cell in neighbours.split(_APART)}
                suspect.names_neighbour = subject_of(suspect.label) in beside - {""}
                yield from (reached.plus(passed, -1).plus(suspect.own, -1), suspect)
            else:
                yield reached.plus(passed, -1)
            if following != rowid + 1:
                yield None
            passed = reached

    def _may_be_total(self, suspect: _Suspect) -> bool:
        """A dated row of `Total Tiles` is a sale, even if it happens to equal the two before it."""
        return not self.date or suspect.is_dateless or suspect.is_plain or suspect.names_neighbour

    def _runs_before(self, items: Sequence[_Run | _Suspect | None], at: int) -> Iterator[_Run]:
        """Each stretch of data that ends here, and starts after another total or at the table's edge."""
        suspect = items[at]
        assert isinstance(suspect, _Suspect)
        is_outermost = suspect in (self.suspects[0], self.suspects[-1])
        reach = None if is_outermost or self.is_certain(suspect) else _NEARBY
        run = _Run([0.0] * len(self.figures), 0)
        for position in islice(range(at - 1, -1, -1), reach):
            item = items[position]
            if item is None or (isinstance(item, _Suspect) and (item.confirmed or self.is_certain(item))):
                yield run
            else:
                run = run.plus(item.own if isinstance(item, _Suspect) else item)
        if reach is None or at <= reach:
            yield run

    def _adds_up(self, suspect: _Suspect, run: _Run) -> bool:
        matches = sum(
            bool(stated) and abs(stated - added) <= _tolerance(stated, step, run.rows)
            for stated, added, step in zip(suspect.own.sums, run.sums, self._steps, strict=True)
        )
        is_like_another = suspect.is_bare and self._has_bare_total
        if self.is_certain(suspect) or suspect.names_neighbour or is_like_another:
            return matches > 0 and run.rows > 0
        if suspect.is_plain or suspect.is_bare or (suspect.is_dateless and suspect.label):
            return matches > 0 and run.rows > 1
        return matches > 0 and run.rows > 1 and matches + run.rows > 3

    def _confirm_categories(self) -> None:
        """`Total` as one value of a column, beside `Men` and `Women`: all such rows are totals, or none is."""
        categories: dict[tuple[str, str], list[_Suspect]] = {}
        for suspect in self.suspects:
            if suspect.is_plain and suspect.column and not self.is_certain(suspect):
                categories.setdefault((suspect.column, suspect.label), []).append(suspect)
        for (column, label), rows in categories.items():
            holds = 2 * sum(row.confirmed for row in rows) >= len(rows) or self._sums_its_group(column, label)
            for row in rows:
                row.confirmed = holds

    def _sums_its_group(self, column: str, label: str) -> bool:
        is_total = f"trim({self.grid.columns[column]}) = {literal(label)}"
        others = ", ".join(self.grid.columns[name] for name in self.keys if name != column)
        return any(
            self.grid.one(
                f"""SELECT coalesce(avg((abs(stated - added) <= {step} * parts / 2 + abs(stated) * 1e-9)::INT), 0) FROM (
                    SELECT sum({amount}) FILTER ({is_total}) AS stated, sum({amount}) FILTER (NOT {is_total}) AS added,
                    count(*) AS parts FROM {self.grid.table} GROUP BY {others or "()"}) WHERE stated <> 0 AND parts > 2"""
            )
            >= _MOSTLY
            for amount, step in islice(zip(self._amounts, self._steps, strict=True), 5)
        )


def _names_total(text: str) -> str:
    """SQL for a cell that starts or ends with a word for total."""
    pattern = f"(?i)(?:^|{_APART})\\W*(?:{TOTAL_WORDS})(?:\\PL|$)|\\PL(?:{TOTAL_WORDS})\\W*(?:{_APART}|$)"
    return f"regexp_matches({text}, {literal(pattern)})"


def _joined(cells: Sequence[str]) -> str:
    return f"concat_ws('{_APART}', {', '.join(cells)})"


def _tolerance(stated: float, step: float, rows: int) -> float:
    """Each row may have been rounded by half a step, and such errors mostly cancel."""
    rounding = step * min((rows + 1) / 2, 1 + math.sqrt(rows))
    return min(rounding, abs(stated) * 0.02) + abs(stated) * 1e-8


def drop_totals(grid: Grid, options: TableOptions) -> None:
    totals = _Totals(grid)
    if options.total_rows == "keep" or not totals.suspects:
        return
    totals.confirm()
    confirmed = [suspect.rowid for suspect in totals.suspects if suspect.confirmed]
    rest = [suspect for suspect in totals.suspects if not suspect.confirmed]
    unproven = [suspect for suspect in rest if totals.is_certain(suspect) or _ends_table(grid, suspect)]
    if options.total_rows == "exclude":
        unproven += [suspect for suspect in rest if suspect.is_plain and not totals.is_certain(suspect)]
    elif doubtful := [suspect for suspect in unproven if _could_be_data(grid, suspect)]:
        raise AmbiguousData(
            f"{grid.place(doubtful[0].rowid)} looks like a total, but is not the sum of the rows beside it.",
            flag="--option",
            choices=["total_rows=exclude", "total_rows=keep"],
        )
    left_out = {suspect.rowid for suspect in unproven}
    kept = [suspect for suspect in rest if suspect.rowid not in left_out and (suspect.is_plain or not totals.date)]
    _disclose(grid, confirmed, sorted(left_out), kept)
    grid.delete_rows([*confirmed, *left_out])


def _ends_table(grid: Grid, suspect: _Suspect) -> bool:
    """A last row with nothing but figures, or with no date and a word for total."""
    is_odd = suspect.is_bare or (suspect.is_dateless and bool(suspect.label))
    return is_odd and any(suspect.own.sums) and not grid.count(f"rowid > {suspect.rowid}")


def _could_be_data(grid: Grid, suspect: _Suspect) -> bool:
    if suspect.is_dateless:
        return suspect.is_bare
    return any(suspect.own.sums) and not period_positions(list(grid.columns))


def _disclose(grid: Grid, confirmed: list[int], unproven: list[int], kept: list[_Suspect]) -> None:
    if confirmed:
        grid.notes.append(
            f"Excluded {plural(len(confirmed), 'total row')}, as the sum of other rows ({grid.name_rows(confirmed)})."
        )
    if unproven:
        grid.notes.append(
            f"Excluded {plural(len(unproven), 'total or summary row')} that the other rows do not add up to "
            f"({grid.name_rows(unproven)})."
        )
    if labels := Counter(suspect.label for suspect in kept if suspect.label):
        grid.notes.append(
            f"Rows such as {labels.most_common(1)[0][0]!r} are counted as data, since other rows do not add up to them. "
            "If they are totals, filter them out."
        )
