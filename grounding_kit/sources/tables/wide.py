"""A table with periods as columns becomes one with the columns `period` and `value`."""

import re
from collections import Counter
from collections.abc import Mapping

from grounding_kit.errors import AmbiguousData
from grounding_kit.sources.names import distinct_names, find_column, literal
from grounding_kit.sources.spec import ColumnSpec, Hints, TableOptions
from grounding_kit.sources.tables.cells import names_year
from grounding_kit.sources.tables.days import is_financial_year
from grounding_kit.sources.tables.grid import MAX_COLUMNS, Grid, is_filled
from grounding_kit.sources.tables.labels import is_total_label
from grounding_kit.sources.tables.periods import Heading, parse_heading


def unpivot(grid: Grid, options: TableOptions, declared: Mapping[str, ColumnSpec], hints: Hints) -> None:
    periods = _period_columns(grid)
    asked = [*declared, *hints.measures, hints.time or ""]
    if len(periods) < 2 or any(find_column(name, periods) for name in asked):
        return
    if grid.of_kind("date") and len(periods) < 4 and "value" not in asked:
        return
    names = list(grid.columns)
    start = names.index(next(iter(periods)))
    figures = [name for name in grid.of_kind("number", "blank") if name not in periods and not names_year(name)]
    dropped = [name for name in figures if names.index(name) > start or is_total_label(name) or parse_heading(name)]
    labels = [name for name in names if name not in periods and name not in dropped]
    dates = _dates(grid, periods, options.year)
    _melt(grid, labels, {grid.columns[name]: date for name, date in dates.items()})
    first, *_, last = periods
    grid.findings.append(f"The columns {first} to {last} are periods, and become the columns period and value.")
    if dropped:
        grid.findings.append(f"Left out {', '.join(dropped)}: figures that belong to no single period.")


def _period_columns(grid: Grid) -> dict[str, Heading]:
    """Those of the commonest length: beside months, quarters and years are their totals."""
    headings = {name: heading for name in grid.columns if (heading := parse_heading(name))}
    financial = {name: Heading("year", name) for name in grid.columns if is_financial_year(name)}
    if len(financial) > len(headings.keys() - financial.keys()):
        headings = financial
    headings = {name: heading for name, heading in headings.items() if grid.kinds()[name] in ("number", "blank")}
    spans = Counter(heading.span for heading in headings.values())
    span = max(spans, key=spans.__getitem__, default=None)
    return {name: heading for name, heading in headings.items() if heading.span == span}


def _dates(grid: Grid, periods: dict[str, Heading], year: int | None) -> dict[str, str]:
    """SQL for each column's date, as text."""
    if all(heading.text for heading in periods.values()):
        return {name: literal(heading.text) for name, heading in periods.items()}
    months = [heading.month for heading in periods.values()]
    wraps = months != sorted(set(months))
    if (column := next(filter(names_year, grid.columns), None)) and not wraps:
        cell = f"trim({grid.columns[column]})"
        return {name: f"{cell} || '-{heading.month:02}-01'" for name, heading in periods.items()}
    year = year or _stated_year(grid, first=next(iter(periods)), wraps=wraps)
    dates, previous = {}, 0
    for name, heading in periods.items():
        year += heading.month <= previous
        dates[name], previous = f"'{year}-{heading.month:02}-01'", heading.month
    return dates


def _stated_year(grid: Grid, first: str, wraps: bool) -> int:
    """The one year that the title or the sheet's name gives. The date of an export is not that."""
    sheet = grid.origin.partition(", sheet ")[2]
    titles = [
        title for title in [*grid.titles, sheet] if not re.search(r"\d[-/.]\d|\bFY|\d\d? \w+ \d{4}|\d, \d{4}", title)
    ]
    years = sorted({year for title in titles for year in re.findall(r"\b(?:19|20)\d\d\b", title)})
    if len(years) == 1 and not wraps:
        grid.notes.append(f"The columns give no year; {years[0]} is taken from the title.")
        return int(years[0])
    raise AmbiguousData(
        f"{grid.origin} has periods as columns, from {first!r} on, but they give no year.",
        flag="--option",
        choices=[f"year={year}" for year in years or ["YYYY"]],
    )


def _melt(grid: Grid, labels: list[str], dates: dict[str, str]) -> None:
    cells, locate = list(dates), grid.locate
    kept = [grid.columns[name] for name in labels]
    melted = (
        f"SELECT rowid * {MAX_COLUMNS} + unnest(range({len(cells)})) AS rowid, {''.join(f'{cell}, ' for cell in kept)}"
        f"unnest([{', '.join(dates.values())}]) AS period, unnest([{', '.join(cells)}]) AS value FROM {grid.table}"
    )
    grid.rebuild(f"FROM ({melted}) WHERE {is_filled('value')}")
    names = distinct_names(["period", "value", *labels])
    grid.labels = set(names[2:])
    grid.columns = dict(zip([*names[2:], *names[:2]], [*kept, "period", "value"], strict=True))
    grid.locate = lambda rowid, cell: locate(
        rowid // MAX_COLUMNS, cells[rowid % MAX_COLUMNS] if cell == "value" else cell
    )
