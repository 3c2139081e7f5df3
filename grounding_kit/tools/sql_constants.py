"""Which cells of a result a query's author typed in. The general case cannot be decided; these are the plain ones."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from typing import Any

from sqlglot import exp

# Flags, decimal places and percentages are written with these, and real results are often equal to them.
_EVERYDAY = {*map(Decimal, range(5)), Decimal(100)}
_COUNTS_ROWS = (exp.Count, exp.Sum, exp.Star, exp.Window, exp.PositionalColumn, exp.Columns, exp.Exists)


class Constants:
    def __init__(self, query: exp.Query, columns: Sequence[str]) -> None:
        self._aliases: set[str] = set()
        aliases = list(query.find_all(exp.Alias))
        while found := {alias.alias.lower() for alias in aliases if self._is_constant(alias)} - self._aliases:
            self._aliases |= found
        self._positions = {index for index, name in enumerate(columns) if name.lower() in self._aliases}
        for branch in _branches(query):
            if len(branch.selects) == len(columns):
                self._positions |= {index for index, item in enumerate(branch.selects) if self._is_constant(item)}
        self._numbers = set(_typed_numbers(query)) - _EVERYDAY

    def include(self, position: int, value: Any) -> bool:
        return position in self._positions or abs(Decimal(str(value))) in self._numbers

    def _is_constant(self, expression: exp.Expr) -> bool:
        columns = expression.find_all(exp.Column)
        return not expression.find(*_COUNTS_ROWS) and all(column.name.lower() in self._aliases for column in columns)


def _branches(query: exp.Expr) -> Iterator[exp.Select]:
    query = query.unnest()
    if isinstance(query, exp.SetOperation):
        yield from _branches(query.left)
        yield from _branches(query.right)
    elif isinstance(query, exp.Select):
        yield query


def _typed_numbers(query: exp.Query) -> Iterator[Decimal]:
    """Those that can reach the result, so not those that only choose rows."""
    for literal in query.find_all(exp.Literal):
        place = literal.find_ancestor(exp.Predicate, exp.Limit, exp.Offset, exp.Order, exp.Interval, exp.Select)
        if place is None or isinstance(place, exp.Select):
            with suppress(InvalidOperation):
                if (number := Decimal(literal.name)).is_finite():
                    yield abs(number)
