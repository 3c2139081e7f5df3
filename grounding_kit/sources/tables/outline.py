"""Tables laid out as an outline, where a label is written once for the rows below it."""

from grounding_kit.errors import AmbiguousData, ConfigError
from grounding_kit.settings import did_you_mean
from grounding_kit.sources.names import distinct_names, find_column, literal
from grounding_kit.sources.tables.cells import names_code, names_year
from grounding_kit.sources.tables.grid import Grid, is_filled, trimmed
from grounding_kit.sources.tables.periods import period_positions

MOST_OUTLINE_ROWS = 200_000
"""Outlines are made for reading, so a larger table is taken as it stands."""


def fill_outline(grid: Grid, banners: dict[int, str], section: str | None) -> None:
    blocks = []
    if 0 < grid.count() <= MOST_OUTLINE_ROWS:
        blocks = [*_add_banners(grid, banners), *_fill_labels(grid)]
    stacked = next((name for name in blocks if _repeats_items(grid, name)), None)
    if stacked or section is not None:
        _choose_section(grid, stacked or next(iter(blocks), None), section)


def _add_banners(grid: Grid, banners: dict[int, str]) -> list[str]:
    if len(banners) < 2 or grid.count(f"rowid < {min(banners)}"):
        return []
    name = distinct_names([*grid.columns, "section"])[-1]
    headings = ", ".join(f"({rowid}, {literal(text)})" for rowid, text in banners.items())
    grid.rebuild(
        f"SELECT rows.rowid AS rowid, rows.*, banner FROM {grid.table} AS rows "
        f"ASOF LEFT JOIN (VALUES {headings}) AS banners(start, banner) ON rows.rowid >= start"
    )
    grid.columns[name] = "banner"
    grid.findings.append(f"The headings between the rows become the column {name}.")
    return [name]


def _fill_labels(grid: Grid) -> list[str]:
    names = list(grid.columns)
    is_wide = bool(period_positions(names))
    filled: list[str] = []
    for position, name in enumerate(names):
        is_label = grid.kinds()[name] in ("text", "date") or names_year(name)
        is_leading = position == len(filled) and position < len(names) - 2 and not names_code(name)
        is_gappy = is_label and (is_leading or is_wide) and grid.count(f"NOT {is_filled(grid.columns[name])}")
        if not is_gappy or not _is_written_once(grid, name, filled):
            continue
        if is_leading or _repeats_items(grid, name):
            filled.append(name)
    if filled:
        carried = [
            f"last_value({trimmed(cell, blank='NULL')} IGNORE NULLS) OVER (ORDER BY rowid) AS {cell}"
            for cell in (grid.columns[name] for name in filled)
        ]
        others = [cell for name, cell in grid.columns.items() if name not in filled]
        grid.rebuild(f"SELECT rowid, {', '.join([*carried, *others])} FROM {grid.table}")
        grid.notes.append(f"Blank cells in {', '.join(filled)} take the label above them.")
    return filled


def _is_written_once(grid: Grid, name: str, outer: list[str]) -> bool:
    """The first row has a label, no label comes twice, and most are followed by rows that have none."""
    label = trimmed(grid.columns[name], blank="NULL")
    [(labels, distinct, heading, starts_filled)] = grid.query(
        "SELECT count(label), count(DISTINCT label), count(label) FILTER (next IS NULL), "
        f"arg_min(label IS NOT NULL, id) FROM (SELECT rowid AS id, {label} AS label, "
        f"lead(label, 1, '') OVER (ORDER BY rowid) AS next FROM {grid.table})"
    )
    return bool(starts_filled and (distinct == labels or outer) and labels > 1 and heading >= labels * 0.6)


def _repeats_items(grid: Grid, block: str) -> bool:
    """Whether the blocks of a table with periods as columns list the same items, as budget and forecast do."""
    periods = period_positions(list(grid.columns))
    items = [
        cell for at, (name, cell) in enumerate(grid.columns.items()) if at < min(periods, default=0) and name != block
    ]
    is_outermost = grid.columns[block] == "banner" or list(grid.columns).index(block) > max(periods, default=0)
    if not items or not is_outermost:
        return False
    distinct = grid.one(f"SELECT count(DISTINCT ({', '.join(items)})) FROM {grid.table}")
    return bool(distinct <= grid.count() * 0.75)


def _choose_section(grid: Grid, block: str | None, section: str | None) -> None:
    if block is None:
        raise ConfigError(f"{grid.origin} has no sections. Remove the option section.")
    cell = grid.columns[block]
    names = [name for (name,) in grid.query(f"SELECT {cell} FROM {grid.table} GROUP BY {cell} ORDER BY min(rowid)")]
    if section is None:
        raise AmbiguousData(
            f"{grid.origin} stacks blocks that list the same items ({', '.join(names[:4])}), so adding them may count "
            "each twice.",
            flag="--option",
            choices=[f"section={name}" for name in (*names[:5], "*")],
        )
    if section == "*":
        return
    if (chosen := find_column(section, names)) is None:
        raise ConfigError(f"{grid.origin} has no section {section!r}. {did_you_mean(section, names)}")
    grid.delete(f"{cell} <> {literal(chosen)}")
    grid.notes.append(f"Only the section {chosen!r} is read.")
