"""The few places where engines must be spoken to differently to give the same values."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Dialect:
    """Each template takes its SQL as `{0}`. The defaults are standard SQL."""

    name: str
    quote_mark: str = '"'
    text: str = "{0}"
    """Text that compares letter for letter, whatever the column's own type and collation."""
    to_text: str = "CAST({0} AS VARCHAR)"
    day: str = "CAST({0} AS DATE)"
    date: str = "DATE '{0}'"
    timestamp: str = "TIMESTAMP '{0}'"
    utc: str = "TIMESTAMP '{0}'"
    instant: str = "{0}"
    number: str = "{0}"
    decimal_sum: str = "SUM({0})"
    sum_is_narrow: str | None = None
    """Asks whether a sum would be a single-precision float, which keeps only six digits."""
    percentile: str | None = None
    """Takes the fraction as `{1}`. Without it, rows are ranked with a window function."""
    steps: str | None = None
    """The number of `{1}`s (days or months) since the date `{2}`, divided by `{3}`."""
    write_mark: str | None = None
    """A value that changes with every write."""
    if_marked: str = ""
    """From FROM on, a query that gives a row if every change to the table `?` moves that mark."""
    checks_types: bool = True
    has_empty_text: bool = True
    native: bool = True
    """Otherwise statements are written in standard SQL, and translated."""

    def quote(self, name: str) -> str:
        return self.quote_mark + name.replace(self.quote_mark, self.quote_mark * 2) + self.quote_mark

    def table(self, name: str) -> str:
        return ".".join(map(self.quote, name.split(".")))


DUCKDB = Dialect(
    "duckdb",
    text="CAST({0} AS VARCHAR)",
    utc="TIMESTAMPTZ '{0}+00'",
    steps="DATE_DIFF('{1}', {2}, {0}) // {3}",
    # On a decimal, the interpolated value would be cut to the column's scale.
    percentile="QUANTILE_CONT(CAST({0} AS DOUBLE), {1})",
)
CACHE = replace(DUCKDB, text="{0}", has_empty_text=False)
"""The kit's own typed tables."""
# A view, a foreign or sharded table, or a row policy can give other rows with no write here. A standby hides some.
_PLAIN_POSTGRES_TABLE = """
    FROM pg_class JOIN pg_am ON pg_am.oid = relam
    WHERE pg_class.oid = to_regclass(?) AND amname = 'heap' AND pg_relation_size(pg_class.oid) > 0
    AND NOT (relhassubclass OR relrowsecurity OR pg_is_in_recovery())"""
_KNOWN = [
    DUCKDB,
    Dialect(
        "postgres",
        text="CAST({0} AS TEXT)",
        utc="TIMESTAMPTZ '{0}+00'",
        sum_is_narrow="pg_typeof(SUM({0})) = 'real'::regtype",
        percentile="PERCENTILE_CONT({1}) WITHIN GROUP (ORDER BY {0})",
        write_mark="txid_current_snapshot()::text",
        if_marked=_PLAIN_POSTGRES_TABLE,
    ),
    Dialect(
        "mysql",
        quote_mark="`",
        text="(CONVERT({0} USING utf8mb4) COLLATE utf8mb4_bin)",
        to_text="CAST({0} AS CHAR)",
    ),
    Dialect(
        "sqlite",
        text="({0} COLLATE BINARY)",
        day="SUBSTR({0}, 1, 10)",
        date="'{0}'",
        timestamp="'{0:.10}'",
        utc="'{0}'",
        instant="DATETIME({0})",
        number="NULLIF({0}, '')",
        # SQLite has only floats. Whole parts add exactly, and the rest is rounded to the digits that are sound.
        decimal_sum="ROUND(SUM(ROUND({0})) + SUM({0} - ROUND({0})), 15 - LENGTH(CAST(SUM(ABS({0})) AS INTEGER)))",
        checks_types=False,
    ),
    Dialect("trino", utc="TIMESTAMP '{0} UTC'", steps="DATE_DIFF('{1}', {2}, {0}) / {3}"),
]


def dialect_named(name: str) -> Dialect:
    return next((dialect for dialect in _KNOWN if dialect.name == name), None) or Dialect(name, native=False)
