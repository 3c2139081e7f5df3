"""Several files or sheets as one table, their columns matched by name."""

import re
from dataclasses import replace

from grounding_kit.errors import DataError
from grounding_kit.sources.names import distinct_names, find_column, literal
from grounding_kit.sources.tables.grid import Grid, plural, scratch_name

_PART = 1 << 48
"""Row ids from each part start at a multiple of this."""


def stack(parts: list[Grid]) -> Grid:
    if len(parts) == 1:
        return parts[0]
    filled = [part for part in parts if part.count()] or parts
    names = list(max(reversed(filled), key=lambda part: len(part.columns)).columns)
    notes = _merged_notes(parts)
    selects = []
    for index, part in enumerate(filled):
        cells = _align(part, names, filled, notes)
        selects.append(
            f"SELECT rowid + {index * _PART} AS rowid, {literal(part.origin.partition(', sheet ')[2])} AS sheet, "
            f"{', '.join(f'{cell} AS c{at}' for at, cell in enumerate(cells))} FROM {part.table}"
        )
    columns = {name: f"c{at}" for at, name in enumerate(names)}
    if len({part.origin.partition(", sheet ")[2] for part in filled}) > 1:
        columns[distinct_names([*names, "sheet"])[-1]] = "sheet"

    def locate(rowid: int, _column: str | None) -> str:
        return filled[rowid // _PART].place(rowid % _PART)

    first = filled[0]
    whole = replace(first, table=scratch_name(), columns=columns, origin=first.workshop.label, locate=locate)
    whole.notes, whole.titles = notes, [title for part in parts for title in part.titles]
    whole.labels = first.labels | columns.keys() - set(names)
    whole.findings = [f"{len(parts)} parts are read as one table.", *first.findings]
    whole.query(f"CREATE TABLE {whole.table} AS {selects[0]} LIMIT 0")
    for part, select in zip(filled, selects, strict=True):
        whole.query(f"INSERT INTO {whole.table} {select}; DROP TABLE {part.table}")
    return whole


def _align(part: Grid, names: list[str], parts: list[Grid], notes: list[str]) -> list[str]:
    """A part may lack a column of text. One that lacks or renames figures would quietly shrink their total."""
    own = [find_column(name, part.columns) for name in names]
    lacking = [name for name, found in zip(names, own, strict=True) if found is None]
    extra = [name for name in part.columns if name not in own]
    holds_figures = any(other.kinds().get(name) in ("number", "date") for name in lacking for other in parts)
    if extra or holds_figures:
        has = f" and has {', '.join(map(repr, extra))}" if extra else ""
        raise DataError(
            f"{part.origin} lacks {', '.join(map(repr, lacking))}{has}, unlike the other parts of the source. "
            "Give them the same headers, or narrow the pattern."
        )
    if lacking:
        notes.append(f"{part.origin} has no column {', '.join(lacking)}.")
    return [part.columns[name] if name else "NULL::VARCHAR" for name in own]


def _merged_notes(parts: list[Grid]) -> list[str]:
    """Notes that differ only in their numbers are given once."""
    alike: dict[str, list[str]] = {}
    for part in parts:
        for note in part.notes:
            alike.setdefault(re.sub(r"\(.*\)|[\d,]|s\b", "", note), []).append(f"{part.origin}: {note}")
    return [
        first + (f" Likewise in {plural(len(others), 'other part')}." if others else "")
        for first, *others in alike.values()
    ]
