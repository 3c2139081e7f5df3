"""From the parts that an engine returns to a metric's value, or the reason why it has none."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from grounding_kit.errors import DataError
from grounding_kit.metrics.catalog import COUNTS, Recipe
from grounding_kit.metrics.formulas import divide, evaluate
from grounding_kit.metrics.parts import MERGED_BY, ROWS, Part, fraction_of
from grounding_kit.metrics.query import NoFigure

Cell = Mapping[tuple[str, str], Any]
"""The parts of one group. Empty where no row matched. A plain tuple finds a Part, and is quicker to make."""
_ZERO = Decimal(0)
_MERGERS: dict[str, Callable[[list[Any]], Any]] = {"SUM": sum, "MIN": min, "MAX": max}


class Figure(NamedTuple):
    value: Decimal | None
    problem: NoFigure | None = None
    currency: str | None = None
    snapshot_date: date | None = None


def merged(cells: list[Cell], parts: Sequence[Part]) -> Cell:
    """The parts of all the groups together: the same as reading their rows as one."""

    def merge(part: Part) -> Any:
        values = [cell[part] for cell in cells if cell[part] is not None]
        if not (part.kind.endswith("currency") or set(map(type, values)) <= {int, Decimal}):
            values = [_exact(value, part.metric) for value in values]
        return _MERGERS[MERGED_BY[part.kind]](values) if values else None

    return {part: merge(part) for part in parts}


def figure_of(recipe: Recipe, cell_of: Callable[[Recipe], Cell], snapshot_date: date | None = None) -> Figure:
    try:
        currency = _currency(recipe, cell_of) if recipe.has_row_currency else None
        return Figure(_value(recipe, cell_of, {}) + 0, None, currency, snapshot_date)
    except NoFigure as problem:
        return Figure(None, problem)


def _value(recipe: Recipe, cell_of: Callable[[Recipe], Cell], known: dict[str, Decimal]) -> Decimal:
    if recipe.formula is None:
        return _leaf_value(recipe, cell_of(recipe))
    try:
        if recipe.name not in known:
            known[recipe.name] = evaluate(recipe.formula, lambda name: _value(recipe.inputs[name], cell_of, known))
    except ZeroDivisionError as divisor:
        raise NoFigure("undefined", f"{recipe.name} is undefined: it divides by {divisor}, which is zero.") from None
    return known[recipe.name]


def _currency(recipe: Recipe, cell_of: Callable[[Recipe], Cell]) -> str | None:
    found = {
        cell_of(leaf).get(Part(kind, name))
        for name, leaf in recipe.leaves.items()
        for kind in ("first_currency", "last_currency")
    } - {None}
    if len(found) > 1:
        among = " and ".join(sorted(str(code) or "an unnamed one" for code in found))
        raise NoFigure("mixed_currencies", f"The amounts are in different currencies, among them {among}.")
    return next(iter(found), None) or None


def _leaf_value(leaf: Recipe, cell: Cell) -> Decimal:
    name, agg = leaf.name, leaf.definition.agg

    def part(kind: str) -> Decimal:
        return _number(value, name) if (value := cell.get((kind, name))) else _ZERO

    if lost := cell.get(("zero_divisors", name)):
        raise NoFigure("undefined", f"{name} is undefined: its expression divides by zero in {lost} of the rows.")
    if agg in COUNTS:
        return part("count" if agg == "count" else "distinct")
    if not (count := part("count")):
        return _without_values(leaf, cell)
    largest = part("max")
    match agg:
        case "sum" | "last":
            return part("sum")
        case "avg":
            return divide(part("sum"), count)
        case "min" | "max":
            return largest if agg == "max" else part("min")
    if Part("percentile", name) in cell:
        return part("percentile")
    return part("below") + (part("above") - part("below")) * ((count - 1) * fraction_of(leaf) % 1)


def _without_values(leaf: Recipe, cell: Cell) -> Decimal:
    """A sum of no rows is a true zero. A sum of empty cells is not."""
    if cell.get(ROWS) and not leaf.definition.filter:
        raise NoFigure("no_rows", f"{leaf.name} is empty in every matching row.")
    if leaf.definition.agg in ("sum", "last"):
        return Decimal(0)
    raise NoFigure("no_rows", f"No row matches, so {leaf.name} has no value.")


def _number(value: Any, metric: str) -> Decimal:
    if not (number := _exact(value, metric)).is_finite():
        raise NoFigure("undefined", f"{metric} is undefined: the rows hold NaN or infinity.")
    return number


def _exact(value: Any, metric: str) -> Decimal:
    match value:
        case Decimal():
            return value
        case int():
            return Decimal(value)
        case float():
            return Decimal(f"{value:.15g}")
    raise DataError(f"The column of {metric} holds {value!r}, which is not a number. Correct that cell.")
