"""Arithmetic over other metrics. It runs in Python on exact decimals, so every engine gives the same result."""

import ast
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Context, Decimal
from functools import lru_cache

_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_QUOTIENTS = Context(prec=15)
MAX_LENGTH = 1000


@dataclass(frozen=True)
class Operation:
    operator: str
    left: Formula
    right: Formula


Formula = Operation | Decimal | str
"""A string is a metric's name."""


@lru_cache(maxsize=1024)
def parse_formula(text: str) -> Formula:
    """Raises ValueError for anything but names, numbers, brackets and `+ - * /`."""
    if len(text) > MAX_LENGTH:
        raise ValueError(f"a formula may be {MAX_LENGTH} characters long. Split it into several metrics.")
    try:
        return _formula(ast.parse(" ".join(text.split()), mode="eval").body)
    except SyntaxError, RecursionError:
        raise ValueError(
            f"{text!r} is not arithmetic over other metrics, such as `revenue - cost`. "
            "For an expression over columns, add `agg`."
        ) from None


def _formula(node: ast.expr) -> Formula:
    match node:
        case ast.Name(name) | ast.Constant(str(name)):
            return name
        case ast.Constant(int(number) | float(number)) if not isinstance(number, bool):
            return Decimal(str(number))
        case ast.UnaryOp(ast.USub(), operand):
            return Operation("*", Decimal(-1), _formula(operand))
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            return Operation(_OPERATORS[type(sign)], _formula(left), _formula(right))
    raise SyntaxError


def walk(formula: Formula) -> Iterator[Formula]:
    yield formula
    if isinstance(formula, Operation):
        yield from walk(formula.left)
        yield from walk(formula.right)


def names_in(formula: Formula) -> list[str]:
    return list(dict.fromkeys(node for node in walk(formula) if isinstance(node, str)))


def divide(numerator: Decimal, denominator: Decimal) -> Decimal:
    """To 15 significant digits, which survive a reader's conversion to a float."""
    return _QUOTIENTS.divide(numerator, denominator)


def evaluate(formula: Formula, value_of: Callable[[str], Decimal]) -> Decimal:
    """Raises ZeroDivisionError with the words for the divisor."""
    if not isinstance(formula, Operation):
        return value_of(formula) if isinstance(formula, str) else formula
    left, right = evaluate(formula.left, value_of), evaluate(formula.right, value_of)
    if formula.operator == "/" and not right:
        raise ZeroDivisionError(spelled(formula.right))
    apply: Callable[[Decimal, Decimal], Decimal] = _ARITHMETIC[formula.operator]
    return apply(left, right)


def spelled(formula: Formula, name: Callable[[str], str] = str) -> str:
    if not isinstance(formula, Operation):
        return name(formula) if isinstance(formula, str) else str(formula)
    left, right = (
        f"({spelled(side, name)})" if isinstance(side, Operation) else spelled(side, name)
        for side in (formula.left, formula.right)
    )
    return f"{left} {formula.operator} {right}"


_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": divide}
