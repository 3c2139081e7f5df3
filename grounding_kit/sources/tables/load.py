"""Loading a table into the cache."""

import csv
from dataclasses import dataclass, field

from grounding_kit.sources.adapter import DelimitedFiles, ParquetFiles
from grounding_kit.sources.cache import Facts
from grounding_kit.sources.names import identifier, literal, tidy
from grounding_kit.sources.spec import ColumnSpec


@dataclass
class Loaded:
    columns: dict
    facts: Facts
    options: dict = field(default_factory=dict)
    findings: list = field(default_factory=list)


def load_table(workshop, table, options, declared, hints):
    if isinstance(table, DelimitedFiles | ParquetFiles):
        paths = table.paths
    else:
        paths = [workshop.folder / "rows.csv"]
        with paths[0].open("w", newline="") as out:
            csv.writer(out).writerows([table.columns, *(row for batch in table.batches for row in batch)])
    reader = "read_parquet" if isinstance(table, ParquetFiles) else "read_csv"
    workshop.execute(f"CREATE TEMP TABLE raw AS FROM {reader}([{', '.join(map(literal, paths))}])")
    cells = [
        f"{identifier(name)}{'::DECIMAL(18,6)' if kind == 'DOUBLE' else ''} AS {identifier(tidy(name))}"
        for name, kind, *_ in workshop.execute("DESCRIBE raw")
    ]
    workshop.execute(f"CREATE TABLE loaded AS SELECT {', '.join(cells)} FROM raw")
    return Loaded({name: ColumnSpec(type=kind) for name, kind in workshop.columns("loaded").items()}, Facts())
