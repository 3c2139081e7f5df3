"""A metric's `expr` and `filter`: SQL over one row, checked, and rewritten to mean the same on every engine."""

from dataclasses import dataclass

import sqlglot
from sqlglot import exp

from grounding_kit.metrics.definitions import Misdefined
from grounding_kit.metrics.tables import NUMERIC, Column, Table
from grounding_kit.settings import Place

MAX_LENGTH = 5000
_NOT_OF_A_ROW = (exp.Query, exp.AggFunc, exp.Window, exp.Placeholder, exp.Parameter, exp.Star, exp.Alias)


@dataclass(frozen=True)
class Expression:
    column: Column
    divisors: list[str]
    term_joins: list[frozenset[str]]
    """For each added term that uses only lookup tables, their names."""


def parse_row_sql(text: str, setting: Place) -> exp.Expr:
    if len(text) > MAX_LENGTH:
        raise Misdefined(setting, f"it is over {MAX_LENGTH} characters long. Move it into a view.")
    try:
        tree = sqlglot.parse_one(text, read="duckdb")
    except sqlglot.errors.SqlglotError, RecursionError:
        raise Misdefined(
            setting, f'{text!r} is not valid SQL. Put double quotes round a name with spaces, as in "Unit price".'
        ) from None
    if not isinstance(tree, exp.Condition) or tree.find(*_NOT_OF_A_ROW):
        raise Misdefined(setting, f"{text!r} must be an expression over one row, with no aggregate or subquery.")
    return tree


def column_name(node: exp.Column) -> str:
    return ".".join(part.name for part in node.parts)


def compile_expression(text: str, table: Table, setting: Place) -> Expression:
    root = exp.Paren(this=parse_row_sql(text, setting))
    columns = {name: table.column(name, setting) for name in map(column_name, root.find_all(exp.Column))}
    term_joins = [_only_joins([columns[column_name(c)] for c in term.find_all(exp.Column)]) for term in _terms(root)]
    for node in list(root.find_all(exp.Column)):
        column = columns[column_name(node)]
        if column.type == "text" and isinstance(node.parent, exp.Add | exp.Sub | exp.Mul | exp.Div):
            raise Misdefined(setting, f"{column_name(node)!r} holds text, not numbers.")
        numeric = column.type in NUMERIC or isinstance(node.parent, exp.Is)
        node.replace(exp.Var(this=table.filled(column) if numeric else _compared(table, column, node)))
    if table.dialect.name == "duckdb":
        _widen_products(root)
    divisors = [_guard(division) for division in reversed(list(root.find_all(exp.Div)))]
    dialect = table.dialect.name if table.dialect.native else None
    joins = frozenset().union(*(column.joins for column in columns.values()))
    sql = root.sql(dialect, comments=False)
    return Expression(
        Column(sql, "decimal", joins),
        [divisor.sql(dialect, comments=False) for divisor in divisors],
        [joins for joins in term_joins if joins],
    )


def _compared(table: Table, column: Column, node: exp.Column) -> str:
    """A file's empty cell is null and a database's may be '': both equal '', and differ from any word."""
    if column.type == "text" and isinstance(node.parent, exp.EQ | exp.NEQ | exp.In | exp.Like):
        return f"COALESCE({table.exact(column)}, '')"
    return table.exact(column)


def _terms(node: exp.Expr) -> list[exp.Expr]:
    node = node.unnest()
    return [*_terms(node.left), *_terms(node.right)] if isinstance(node, exp.Add | exp.Sub) else [node]


def _only_joins(columns: list[Column]) -> frozenset[str]:
    joins = [column.joins for column in columns]
    return frozenset().union(*joins) if all(joins) else frozenset()


def _widen_products(root: exp.Expr) -> None:
    """DuckDB keeps the product of two 18-digit decimals in 18 digits, and fails when it overflows."""
    for product in list(root.find_all(exp.Mul)):
        if not isinstance(product.left, exp.Mul):
            product.set("this", exp.Mul(this=exp.Var(this="CAST(1 AS DECIMAL(38, 0))"), expression=product.left))


def _guard(division: exp.Div) -> exp.Expr:
    """Never a whole-number division, and null on every engine where the divisor is zero."""
    divisor = division.right.copy()
    division.set("this", exp.cast(division.left, "DOUBLE"))
    division.set("expression", exp.Nullif(this=division.right, expression=exp.Literal.number(0)))
    return divisor
