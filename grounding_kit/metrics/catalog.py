"""What follows from the definitions alone: finding a name, and a metric's unit and kind."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from grounding_kit.metrics.definitions import Definitions, Described, Dimension, Metric, Misdefined
from grounding_kit.metrics.formulas import Formula, Operation, names_in, walk
from grounding_kit.metrics.query import NoFigure
from grounding_kit.metrics.words import name_key, nearest
from grounding_kit.sources.names import find_column

COUNTS = ("count", "count_distinct")
ROW_CURRENCY = "currency"
"""Stands for the unit of an amount whose currency is in each row."""
_CURRENCIES = "AED AUD BRL CAD CHF CNY CZK DKK EUR GBP HKD HUF IDR ILS INR JPY KRW MXN NOK NZD PLN SEK SGD TRY USD ZAR"


def find_name(word: str, things: Mapping[str, Described]) -> str | None:
    """By name, or else by source column, label or synonym, provided that it means one thing."""
    if word in things:
        return word
    spellings = [{name: [name] for name in things}]
    spellings.append({name: [thing.column] for name, thing in things.items() if isinstance(thing, Dimension)})
    spellings.append({name: [thing.label or name, *thing.synonyms] for name, thing in things.items()})
    for words in spellings:
        if found := [name for name in words if name_key(word) in map(name_key, words[name])]:
            return found[0] if len(found) == 1 or words is spellings[1] else None
    return None


def match_name(word: str, things: Mapping[str, Described], kind: str) -> str:
    if (name := find_name(word, things)) is not None:
        return name
    known = f"The {kind}s are: {', '.join(list(things)[:30])}." if things else f"No {kind} is defined."
    suggestions = nearest(word[:200], things) or list(things)[:10]
    raise NoFigure(f"unknown_{kind}", f"There is no {kind} {word[:200]!r}. {known}", suggestions)


@dataclass(frozen=True)
class Recipe:
    """A metric, with what its definition implies."""

    name: str
    definition: Metric
    source: str
    inputs: Mapping[str, Recipe]
    declared_unit: str | None

    @cached_property
    def leaves(self) -> dict[str, Recipe]:
        """The aggregates of rows that it comes down to."""
        below = {name: leaf for recipe in self.inputs.values() for name, leaf in recipe.leaves.items()}
        return below or {self.name: self}

    @cached_property
    def formula(self) -> Formula | None:
        """A quotient in `%` is scaled to points, unless the formula does that itself."""
        formula = self.definition.formula
        if formula is None or self.definition.unit != "%":
            return formula
        nodes = list(walk(formula))
        divides = any(isinstance(node, Operation) and self._is_quotient(node) for node in nodes)
        scaled = Decimal(100) in nodes or Decimal("0.01") in nodes
        is_fraction = divides or all(recipe.inputs and recipe.unit is None for recipe in self.inputs.values())
        return Operation("*", formula, Decimal(100)) if is_fraction and not scaled else formula

    @cached_property
    def unit(self) -> str | None:
        implied = None if self.definition.formula is None else self._unit_of(self.definition.formula)
        return self.declared_unit or implied

    @cached_property
    def is_level(self) -> bool:
        return all(leaf.definition.agg == "last" for leaf in self.leaves.values())

    @cached_property
    def has_level(self) -> bool:
        return any(leaf.is_level for leaf in self.leaves.values())

    @cached_property
    def has_row_currency(self) -> bool:
        return any(leaf.unit == ROW_CURRENCY for leaf in self.leaves.values())

    @cached_property
    def is_additive(self) -> bool:
        """Whether groups add up to the total, so that shares and drivers mean something."""
        if self.formula is None:
            return self.definition.agg in ("sum", "count", "last")
        return self._is_linear(self.formula)

    def _is_quotient(self, node: Operation) -> bool:
        in_points = [any(self.inputs[name].unit == "%" for name in names_in(side)) for side in (node.left, node.right)]
        return node.operator == "/" and bool(names_in(node.right)) and in_points[0] == in_points[1]

    def _is_linear(self, formula: Formula) -> bool:
        if not isinstance(formula, Operation):
            return isinstance(formula, str) and self.inputs[formula].is_additive
        if formula.operator in "+-":
            return self._is_linear(formula.left) and self._is_linear(formula.right)
        if isinstance(formula.right, Decimal):
            return self._is_linear(formula.left)
        return formula.operator == "*" and isinstance(formula.left, Decimal) and self._is_linear(formula.right)

    def _unit_of(self, formula: Formula) -> str | None:
        if not isinstance(formula, Operation):
            return self.inputs[formula].unit if isinstance(formula, str) else None
        left, right = self._unit_of(formula.left), self._unit_of(formula.right)
        if formula.operator in "+-":
            if left != right and _is_currency(left) and _is_currency(right):
                raise Misdefined(
                    ["metrics", self.name, "expr"], f"it adds amounts in {left} and {right}. Convert one first."
                )
            return left if left == right else None
        per_count = isinstance(formula.right, str) and self.inputs[formula.right].definition.agg in COUNTS
        return left if formula.operator == "/" and per_count and _is_currency(left) else None


def _is_currency(unit: str | None) -> bool:
    return unit == ROW_CURRENCY or bool(unit and (unit in _CURRENCIES.split() or re.fullmatch("[$€£¥₹]", unit)))


class Catalog:
    def __init__(self, definitions: Definitions) -> None:
        self._definitions = definitions
        self._recipes: dict[str, Recipe] = {}

    def find(self, word: str) -> Recipe:
        return self[match_name(word, self._definitions.metrics, "metric")]

    def aggregates_of(self, source: str) -> list[Recipe]:
        recipes = map(self.__getitem__, self._definitions.metrics)
        return [recipe for recipe in recipes if recipe.source == source and not recipe.inputs]

    def __getitem__(self, name: str) -> Recipe:
        if name not in self._recipes:
            metric, source = self._definitions.metrics[name], self._definitions.source_of(name)
            inputs = {} if metric.formula is None else {other: self[other] for other in names_in(metric.formula)}
            self._recipes[name] = Recipe(name, metric, source, inputs, metric.unit or self._cell_unit(metric, source))
        return self._recipes[name]

    def _cell_unit(self, metric: Metric, source: str) -> str | None:
        if metric.agg is None or metric.agg in COUNTS:
            return None
        dataset = self._definitions.sources[source]
        column = metric.column and find_column(metric.column, dataset.columns)
        unit = dataset.columns[column].unit if column else None
        return ROW_CURRENCY if dataset.currency and (unit is None or _is_currency(unit)) else unit
