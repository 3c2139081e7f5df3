"""The SQL aggregates that a metric is put together from. Most can be merged, which is what allows rollups."""

from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from grounding_kit.metrics.catalog import COUNTS, ROW_CURRENCY, Recipe
from grounding_kit.metrics.definitions import Misdefined
from grounding_kit.metrics.dialects import Dialect
from grounding_kit.metrics.tables import NUMERIC, Column, Table
lazy from grounding_kit.metrics.expressions import compile_expression


class Part(NamedTuple):
    kind: str
    metric: str = ""

    @property
    def name(self) -> str:
        return f"{self.kind}:{self.metric}"


ROWS = Part("rows")
MERGED_BY = {
    **dict.fromkeys(["rows", "sum", "count", "zero_divisors"], "SUM"),
    **dict.fromkeys(["min", "first_currency"], "MIN"),
    **dict.fromkeys(["max", "last_currency", "snapshot"], "MAX"),
}


@dataclass(frozen=True)
class Aggregate:
    template: str
    """Takes the argument as `{0}`; where `ranked`, also its place among the values, and their number."""
    argument: str = "*"
    joins: frozenset[str] = frozenset()
    ranked: bool = False


def fraction_of(leaf: Recipe) -> Decimal:
    return (Decimal(50) if leaf.definition.percentile is None else leaf.definition.percentile) / 100


def parts_of(leaf: Recipe, dialect: Dialect) -> list[Part]:
    metric = leaf.definition
    kinds = {
        "count": [],
        "count_distinct": ["distinct"],
        "min": ["min"],
        "max": ["max"],
        **dict.fromkeys(["median", "percentile"], ["percentile"] if dialect.percentile else ["below", "above"]),
    }.get(metric.agg or "", ["sum"])
    if metric.agg != "count_distinct":
        kinds = [*kinds, "count"]
    if "/" in (metric.expr or ""):
        kinds.append("zero_divisors")
    if leaf.unit == ROW_CURRENCY:
        kinds += ["first_currency", "last_currency"]
    if not dialect.checks_types and metric.agg not in COUNTS and "max" not in kinds:
        kinds.append("max")  # Text sorts above every number, so this finds a cell that is not one.
    return [Part(kind, leaf.name) for kind in kinds]


class Measure:
    """A metric's own column or expression, and its own filter, on the rows of one table."""

    def __init__(self, leaf: Recipe, table: Table) -> None:
        self._leaf = leaf
        self._metric = leaf.definition
        self._table = table
        self._divisors: list[str] = []
        self.cell = self._cell()

    def aggregate(self, kind: str) -> Aggregate:
        dialect, value = self._table.dialect, self._value
        match kind:
            case "sum":
                return self._over(self._sum, value)
            case "distinct":
                return self._over("COUNT(DISTINCT {0})", value)
            case "percentile":
                return self._over((dialect.percentile or "").format("{0}", fraction_of(self._leaf)), value)
            case "below" | "above":
                return replace(self._over(self._neighbour(kind), value), ranked=True)
            case "zero_divisors":
                zero = " OR ".join(f"{divisor} = 0" for divisor in self._divisors) or "1 = 0"
                lost = f"CASE WHEN {self.cell.sql} IS NULL AND ({zero}) THEN 1 END"
                return self._over("COUNT({0})", self._kept(lost))
            case "first_currency" | "last_currency":
                currency = self._table.dimension(self._table.dataset.currency or "")
                code = f"UPPER(TRIM(COALESCE({dialect.to_text.format(currency.sql)}, '')))"
                amount = self._over(MERGED_BY[kind] + "({0})", f"CASE WHEN {value} IS NOT NULL THEN {code} END")
                return replace(amount, joins=amount.joins | currency.joins)
        return self._over(kind.upper() + "({0})", value)

    def _neighbour(self, side: str) -> str:
        """The value just below or above the percentile, found with whole numbers alone."""
        numerator, denominator = fraction_of(self._leaf).as_integer_ratio()
        function, relation = ("MAX", "<=") if side == "below" else ("MIN", ">=")
        return f"{function}(CASE WHEN ({{1}} - 1) * {denominator} {relation} ({{2}} - 1) * {numerator} THEN {{0}} END)"

    def _over(self, template: str, argument: str) -> Aggregate:
        return Aggregate(template, argument, self.cell.joins | (self._filter.joins if self._filter else frozenset()))

    def _kept(self, sql: str) -> str:
        return f"CASE WHEN {self._filter.sql} THEN {sql} END" if self._filter else sql

    @cached_property
    def _sum(self) -> str:
        dialect = self._table.dialect
        if self.cell.type != "decimal":
            return "SUM({0})"
        if dialect.sum_is_narrow:
            rows = self._table.rows(self.cell.joins)
            [(is_narrow,)] = self._table.run(
                f"SELECT {dialect.sum_is_narrow.format(self.cell.sql)} FROM {rows} WHERE 1 = 0"
            )
            return "SUM(CAST({0} AS DOUBLE PRECISION))" if is_narrow else "SUM({0})"
        return dialect.decimal_sum

    @cached_property
    def _value(self) -> str:
        return self._kept(self.cell.sql)

    @cached_property
    def _filter(self) -> Column | None:
        if not self._metric.filter:
            return None

        return compile_expression(self._metric.filter, self._table, ["metrics", self._leaf.name, "filter"]).column

    def _cell(self) -> Column:
        if self._metric.column:
            return self._plain_cell(self._metric.column)
        if not self._metric.expr:
            return Column("1", "integer")

        expression = compile_expression(self._metric.expr, self._table, ["metrics", self._leaf.name, "expr"])
        for joins in expression.term_joins:
            self._refuse_repeats(joins, "expr")
        self._divisors = expression.divisors
        return expression.column

    def _plain_cell(self, written: str) -> Column:
        setting = ["metrics", self._leaf.name, "column"]
        column = self._table.column(written, setting)
        self._refuse_repeats(column.joins, "column")
        sql = self._table.filled(column)
        if self._metric.agg in COUNTS or column.type in NUMERIC:
            return replace(column, sql=sql)
        if column.type == "boolean":
            return Column(f"CASE WHEN {sql} THEN 1 WHEN NOT {sql} THEN 0 END", "integer", column.joins)
        raise Misdefined(
            setting,
            f"{written!r} is a {column.type} column, and `{self._metric.agg}` needs numbers. "
            "Name another column, or use `count` or `count_distinct`.",
        )

    def _refuse_repeats(self, joins: frozenset[str], key: str) -> None:
        if joins and self._metric.agg not in ("min", "max", "count_distinct"):
            name = min(joins)
            raise Misdefined(
                ["metrics", self._leaf.name, key],
                f"a value of {name} would be counted once for each row that repeats "
                f"its key {self._table.dataset.joins[name].key}. Add {name} as a source, and define the metric there.",
                reason="join_not_unique",
            )
