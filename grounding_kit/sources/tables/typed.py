"""Writing the typed table into the cache file."""

from grounding_kit.sources.cache import LOADED
from grounding_kit.sources.names import identifier
from grounding_kit.sources.tables.grid import Grid


def write_typed(grid: Grid, values: dict[str, str], rows: str, *, is_long: bool) -> None:
    """`values` is each column's SQL, and `rows` what follows FROM."""
    select = f"SELECT {', '.join(f'{sql} AS {identifier(name)}' for name, sql in values.items())} FROM {rows}"
    if not is_long:
        grid.query(f"CREATE TABLE {LOADED} AS {select}")
        return
    # Left to itself, DuckDB tries each way of packing text on every block, which takes a quarter of the time.
    columns = [
        f"{identifier(name)} {kind} {_packing(grid, name) if kind == 'VARCHAR' else ''}"
        for name, (_, kind, *_) in zip(values, grid.query(f"DESCRIBE {select}"), strict=True)
    ]
    grid.query(f"CREATE TABLE {LOADED} ({', '.join(columns)})")
    grid.workshop.execute_long(f"INSERT INTO {LOADED} {select}", "Storing")


def _packing(grid: Grid, name: str) -> str:
    return f"USING COMPRESSION {'dictionary' if grid.repeats_values(name) else 'uncompressed'}"
