"""The generated orders, in each form that a contender reads. Every file is made once and kept."""

import csv
import shutil
import sqlite3
import subprocess
import sys
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path

import duckdb
import openpyxl

FIRST_DAY, MONTHS = date(2024, 1, 1), 24
REGIONS = ["EMEA", "APAC", "AMER", "LATAM"]
KIT = str(shutil.which("grounding-kit", path=Path(sys.executable).parent))
DEFINITIONS = [
    *("--metric", "revenue=sum(amount)", "--metric", "median_order=median(amount)"),
    *("--metric", "customers=count_distinct(customer)", "--dimension", "customer", "--dimension", "order_id"),
]
# Each column has a hash of its own, so the rows are in no order of any of them. 7919 is prime: the ids are unique.
_ROWS = """
SELECT printf('O%09d', i * 7919 % {rows}) AS order_id, DATE '{first_day}' + (hash(i, 1) % 731)::INT AS date,
    {regions}[1 + (hash(i * 3 + 1) % 4)::INT] AS region,
    ['web', 'store', 'partner'][1 + (hash(i * 5 + 2) % 3)::INT] AS channel,
    'Category ' || chr(65 + (hash(i * 7 + 3) % 10)::INT) AS category,
    'Product ' || hash(i * 7 + 3) % 200 AS product,
    printf('C%06d', hash(i * 11 + 4) % {customers}) AS customer, 1 + hash(i * 13 + 5) % 9 AS quantity,
    (100 + hash(i * 17 + 6) % 30000)::INT * 0.01 AS cost, (100 + hash(i * 19 + 7) % 50000)::INT * 0.01 AS amount
FROM range({rows}) AS numbers(i)"""
_INDEXES = ["region, date, amount, customer", "date, product, amount", "customer, date, amount", "order_id, amount"]


def made(path: Path, make: Callable[[Path], object]) -> Path:
    """Under another name until it is whole, so that an interrupted run leaves nothing to be mistaken for it."""
    if not path.exists():
        print(f"Making {path} ...", file=sys.stderr)
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_name(f"unfinished-{path.name}")
        unfinished.unlink(missing_ok=True)
        make(unfinished)
        unfinished.rename(path)
    return path


@dataclass(frozen=True)
class Orders:
    work: Path
    rows: int

    @property
    def folder(self) -> Path:
        return self.work / str(self.rows)

    @property
    def cache(self) -> Path:
        return self.project() / ".grounding" / "cache"

    @property
    def customers(self) -> int:
        return min(self.rows // 10, 100_000)

    @property
    def select(self) -> str:
        return _ROWS.format(rows=self.rows, first_day=FIRST_DAY, regions=REGIONS, customers=self.customers)

    @cached_property
    def csv(self) -> Path:
        return made(self.folder / "orders.csv", lambda path: duckdb.execute(f"COPY ({self.select}) TO '{path}'"))

    @cached_property
    def workbook(self) -> Path:
        def make(path: Path) -> None:
            book, rows = openpyxl.Workbook(), duckdb.execute(self.select)
            for row in [[column[0] for column in rows.description], *rows.fetchall()]:
                book.worksheets[0].append(list(row))
            book.save(path)

        return made(self.folder / "orders.xlsx", make)

    @cached_property
    def sqlite(self) -> Path:
        """With a covering index for every workload."""

        def make(path: Path) -> None:
            with closing(sqlite3.connect(path)) as database, self.csv.open(newline="") as file:
                rows = csv.reader(file)
                types = {"quantity": "INTEGER", "cost": "REAL", "amount": "REAL"}
                columns = [f"{name} {types.get(name, 'TEXT')}" for name in next(rows)]
                database.executescript("PRAGMA journal_mode=OFF; PRAGMA threads=2; PRAGMA cache_size=-1000000")
                database.execute(f"CREATE TABLE orders ({', '.join(columns)})")
                database.executemany(f"INSERT INTO orders VALUES ({', '.join('?' * len(columns))})", rows)
                for number, indexed in enumerate(_INDEXES):
                    database.execute(f"CREATE INDEX covering_{number} ON orders ({indexed})")
                database.executescript("ANALYZE")

        return made(self.folder / "orders.sqlite", make)

    def duckdb_file(self, name: str, python: str = sys.executable, order: str = "") -> Path:
        """Written by the DuckDB of the Python that will read it."""
        script = "import duckdb, sys; duckdb.connect(sys.argv[1]).execute(sys.argv[2]).close()"
        load = f"CREATE TABLE orders AS FROM read_csv('{self.csv}', types={{'amount': 'DECIMAL(18, 2)'}}) {order}"
        path = self.folder / f"{name}.duckdb"
        return made(
            path, lambda path: subprocess.run([python, "-c", script, path, load], check=True, capture_output=True)
        )

    def new_command(self, folder: Path, source: Path | str) -> list[str]:
        return [KIT, "new", str(folder), "--from", str(source), "--yes", *DEFINITIONS]

    def project(self, source: Path | None = None) -> Path:
        """As `new` makes it, with no setting changed."""
        source = source or self.csv
        folder = self.folder / f"project-{source.suffix[1:]}"
        if not folder.exists():
            subprocess.run(self.new_command(folder, source), check=True, capture_output=True)
        return folder
