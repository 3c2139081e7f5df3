"""Typing a long, regular file in one pass, with no copy of its cells as text.

The usual stages have settled an excerpt. The pass proves of every row that it would have changed nothing: it is no
remark or total, and each cell has a form that its column already reads. One that is otherwise ends the attempt.
"""

import json

import duckdb

from grounding_kit.sources.cache import LOADED
from grounding_kit.sources.names import identifier, literal
from grounding_kit.sources.tables.columns import Column, tidied
from grounding_kit.sources.tables.grid import Grid
from grounding_kit.sources.tables.labels import is_total_label, subject_of
from grounding_kit.sources.tables.outline import MOST_OUTLINE_ROWS
from grounding_kit.sources.tables.suspects import Roles, labelled_as_total
from grounding_kit.sources.tables.typed import write_typed


def stream(excerpt: Grid, columns: dict[str, Column], rows: str) -> bool:
    """Writes the typed table from `rows`, which is SQL for the whole file. If it cannot, it leaves nothing."""
    readings = {name: reading for name, column in columns.items() if (reading := column.reading())}
    if excerpt.ruled_out is None or len(readings) < len(columns) or any(column.misfits for column in columns.values()):
        return False
    doubts = [*excerpt.ruled_out, *(f"({reading.fits}) IS NOT TRUE" for reading in readings.values())]
    checked = f"{rows} WHERE CASE {' '.join(f"WHEN {doubt} THEN error('irregular')" for doubt in doubts)} ELSE true END"
    texts = {name: identifier(name) for name, column in columns.items() if column.spec.type == "text"}
    typed = Grid(excerpt.workshop, LOADED, texts, excerpt.origin, excerpt.locate)
    try:
        write_typed(excerpt, {name: reading.sql for name, reading in readings.items()}, checked, is_long=True)
        if typed.count() > MOST_OUTLINE_ROWS and _tidy(typed, Roles(excerpt).date):
            return True
    except duckdb.InvalidInputException, duckdb.ConversionException:
        pass
    excerpt.query(f"DROP TABLE IF EXISTS {LOADED}")
    return False


def _tidy(typed: Grid, dated_by: str | None) -> bool:
    """Text is looked at once it is stored, where a value that repeats is looked at once. False if it names a total."""
    untidy = [name for name in typed.columns if not typed.is_ordinary(name)]
    for cell in map(identifier, untidy):
        typed.query(f"ALTER TABLE {LOADED} ALTER {cell} TYPE VARCHAR USING {tidied(cell)}")
    return not (untidy and _may_hold_total(typed, untidy, dated_by))


def _may_hold_total(typed: Grid, names: list[str], dated_by: str | None) -> bool:
    """A dated row of `Total Tiles` is a sale, unless some row is of `Tiles`. Only then must the rows be added up."""
    is_dated = f"{identifier(dated_by)} IS NOT NULL" if dated_by else "false"
    cells = f"unnest([{', '.join(map(identifier, names))}])"
    found = typed.query(f"SELECT DISTINCT {cells}, {is_dated} FROM {LOADED} WHERE {labelled_as_total(typed, names)}")
    subjects = {subject_of(cell) if is_dated else "" for cell, is_dated in found if cell and is_total_label(cell)}
    if not subjects or not all(subject[:1].isalpha() for subject in subjects):
        return bool(subjects)
    named = f"(SELECT unnest({literal(json.dumps(sorted(subjects)))}::JSON::VARCHAR[]))"
    return any(typed.count(f"replace(lower({cell}), 'ß', 'ss') IN {named}") for cell in typed.columns.values())
