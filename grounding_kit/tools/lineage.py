"""Telling a computed result from a constant that a model typed into its code.

The general case cannot be decided. This catches a result that reads no data, and one that repeats a literal.
"""

import ast
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from grounding_kit.errors import QueryError
from grounding_kit.tools.provenance import numbers_in

_NUMERAL = re.compile(r"-?\d+(?:\.\d+)?")
# Counters start from these, and real results are often equal to them.
_NEUTRAL = {0, 1}


class Lineage:
    """Follows one conversation's code."""

    def __init__(self, data: str) -> None:
        self._data = data
        self._derived: set[str] = set()
        self._typed: set[Decimal] = set()
        self._result_reads_data = False

    def read(self, code: str) -> None:
        try:
            module = ast.parse(code)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            raise QueryError(f"The code is not valid Python: {error}", reason="code_failed") from None
        self._typed.update(_literals(module))
        self._derived.add(self._data)
        self._result_reads_data = False
        for statement in module.body:
            self._result_reads_data = self._follow(statement)

    def doubt(self, result: Any) -> str | None:
        """Why the result of the code just read supports no figure."""
        numbers = {abs(number) for number in numbers_in(result) if number.is_finite()}
        if not numbers:
            return "the code must end with an expression that gives numbers"
        if not self._result_reads_data:
            return f"it is not computed from `{self._data}`"
        if (numbers & self._typed) - _NEUTRAL:
            return "it repeats a number typed into the code"
        return None

    def _follow(self, statement: ast.stmt) -> bool:
        """Whether it reads data. If so, whatever it assigns or may change holds data too."""
        nodes = list(ast.walk(statement))
        names = [node for node in nodes if isinstance(node, ast.Name)]
        assigned = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        used = {name.id for name in names if isinstance(name.ctx, ast.Load) or isinstance(statement, ast.AugAssign)}
        if not used & self._derived:
            self._derived -= assigned if isinstance(statement, ast.Assign | ast.AnnAssign) else set()
            return False
        owners = (node.value for node in nodes if isinstance(node, ast.Attribute | ast.Subscript))
        self._derived |= assigned | ({owner.id for owner in owners if isinstance(owner, ast.Name)})
        self._derived |= {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
        return True


def _literals(module: ast.Module) -> Iterator[Decimal]:
    """But for positions and numbers of digits, which never become a result."""
    nodes = list(ast.walk(module))
    positions = [node.slice for node in nodes if isinstance(node, ast.Subscript)]
    digits = [node.args[-1] for node in nodes if _is_rounding(node) and isinstance(node, ast.Call)]
    skipped = {id(inner) for node in positions + digits for inner in ast.walk(node)}
    for node in nodes:
        if isinstance(node, ast.Constant) and id(node) not in skipped and _NUMERAL.fullmatch(str(node.value)):
            yield abs(Decimal(str(node.value)))


def _is_rounding(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", None) == "round" and len(node.args) == 2
