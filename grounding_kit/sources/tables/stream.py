"""Typing a long, regular file in one pass, with no copy of its cells as text.

The usual stages have settled an excerpt. The pass proves of every row that it would have changed nothing: it is no
remark or total, and each cell has a form that its column already reads. One that is otherwise ends the attempt.
"""

import duckdb

from grounding_kit.sources.cache import LOADED
from grounding_kit.sources.names import identifier
from grounding_kit.sources.tables.columns import Column, tidied
from grounding_kit.sources.tables.grid import Grid
from grounding_kit.sources.tables.outline import MOST_OUTLINE_ROWS
from grounding_kit.sources.tables.suspects import labelled_as_total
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
        # Rows in no set order are written a fifth sooner.
        excerpt.query("SET preserve_insertion_order=false")
        write_typed(excerpt, {name: reading.sql for name, reading in readings.items()}, checked, is_long=True)
        if typed.count() > MOST_OUTLINE_ROWS and _tidy(typed):
            return True
    except duckdb.InvalidInputException, duckdb.ConversionException:
        pass
    finally:
        excerpt.query("RESET preserve_insertion_order")
    excerpt.query(f"DROP TABLE IF EXISTS {LOADED}")
    return False


def _tidy(typed: Grid) -> bool:
    """Text is looked at once it is stored, where a value that repeats is looked at once. False if it names a total."""
    untidy = [name for name in typed.columns if not typed.is_ordinary(name)]
    if untidy and typed.count(labelled_as_total(typed, untidy)):
        return False
    for cell in map(identifier, untidy):
        typed.query(f"ALTER TABLE {LOADED} ALTER {cell} TYPE VARCHAR USING {tidied(cell)}")
    return True
