"""Reading a metric's SQL as the kit's kinds: one aggregate, or arithmetic over several."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from decimal import Decimal
from keyword import iskeyword
from typing import Any

from sqlglot import exp

from grounding_kit.metrics.definitions import Definitions, Metric
from grounding_kit.metrics.expressions import column_name
from grounding_kit.metrics.formulas import Formula, Operation, names_in, spelled
from grounding_kit.metrics.osi.document import Computed
from grounding_kit.metrics.osi.mapping import Mapped, Unsupported, parsed

Settings = dict[str, Any]
_AGGREGATES: dict[type, str] = {
    exp.Sum: "sum",
    exp.Avg: "avg",
    exp.Min: "min",
    exp.Max: "max",
    exp.Median: "median",
    exp.Count: "count",
}
_OPERATORS: dict[type, str] = {exp.Add: "+", exp.Sub: "-", exp.Mul: "*", exp.Div: "/"}
_MEANING = ("source", "agg", "column", "expr", "filter", "percentile")


class MetricReader:
    def __init__(self, sources: list[Mapped], definitions: Definitions, added: Mapping[str, Settings]) -> None:
        self._sources = sources
        self._existing = {
            name: metric.model_dump() | {"source": definitions.source_of(name)}
            for name, metric in definitions.metrics.items()
        }
        self._added = added

    def is_formula(self, metric: Computed) -> bool:
        with suppress(Unsupported):
            return type(_bare(parsed(metric))) in _OPERATORS
        return False

    def read(self, metric: Computed) -> dict[str, Settings]:
        """The metric, after any aggregates that its formula needs and that have no name yet."""
        tree, own = _bare(parsed(metric)), metric.own_settings
        mapped = self._source_of(tree, own.get("source"))
        details = metric.words | {key: own[key] for key in ("label", "unit", "decimals") if key in own}
        if type(tree) not in _OPERATORS:
            return {metric.name: _aggregate(tree, mapped) | details}
        helpers: dict[str, Settings] = {}

        def name_for(node: exp.Expr) -> str:
            settings = _aggregate(node, mapped)
            name = self._same_as(settings, helpers) or f"{metric.name}_part_{len(helpers) + 1}"
            if name not in {**self._existing, **self._added}:
                helpers[name] = settings
            return name

        formula = _formula(tree, name_for)
        return helpers | {metric.name: _derived(formula, in_points=details.get("unit") == "%") | details}

    def adopt(self, name: str, settings: Settings) -> dict[str, Settings]:
        """A definition that was exported as it stood."""
        mapped = self._source_of(exp.Null(), settings.get("source"))
        formula = Metric.model_validate(settings).formula
        for other in [] if formula is None else names_in(formula):
            if other not in {**self._existing, **self._added}:
                raise Unsupported(f"it needs the metric {other}")
        return {name: settings | {"source": mapped.source}}

    def _source_of(self, tree: exp.Expr, stated: str | None) -> Mapped:
        """One that reaches every table named, and has a column of its own among them if any does."""
        columns, fitting = list(tree.find_all(exp.Column)), []
        for mapped in self._sources:
            with suppress(Unsupported):
                fitting.append((mapped, {mapped.owner(column).name for column in columns}))
        chosen = [mapped for mapped, _ in fitting if mapped.root.name == stated]
        chosen = chosen or [mapped for mapped, owners in fitting if mapped.root.name in owners]
        chosen = chosen or [mapped for mapped, _ in fitting if columns or len(fitting) == 1]
        if not chosen:
            raise Unsupported("no one source of this project can be told to hold its rows")
        return chosen[0]

    def _same_as(self, settings: Settings, helpers: Mapping[str, Settings]) -> str | None:
        others = {**self._existing, **self._added, **helpers}
        return next((name for name in others if all(others[name].get(k) == settings.get(k) for k in _MEANING)), None)


def _bare(node: exp.Expr) -> exp.Expr:
    """Without what only guards a division: brackets, casts to fractions, `1.0 *` and `NULLIF(…, 0)`."""
    if isinstance(node, exp.Paren) or (isinstance(node, exp.Cast) and node.to.is_type(*exp.DataType.REAL_TYPES)):
        return _bare(node.this)
    if isinstance(node, exp.Nullif | exp.Coalesce) and [each.sql() for each in node.iter_expressions()][1:] == ["0"]:
        return _bare(node.this)
    if isinstance(node, exp.Mul) and "1.0" in (sides := [node.left.sql(), node.right.sql()]):
        return _bare(node.right if sides[0] == "1.0" else node.left)
    return node


def _formula(node: exp.Expr, name_for: Callable[[exp.Expr], str]) -> Formula:
    node = _bare(node)
    if type(node) in _OPERATORS:
        return Operation(_OPERATORS[type(node)], _formula(node.this, name_for), _formula(node.expression, name_for))
    if isinstance(node, exp.Neg):
        return Operation("*", Decimal(-1), _formula(node.this, name_for))
    return Decimal(node.name) if node.is_number else name_for(node)


def _derived(formula: Formula, in_points: bool) -> Settings:
    if not names_in(formula):
        raise Unsupported("it aggregates nothing")
    match formula:
        case Operation("*", Operation("/", str(top), str(bottom)), scale) if in_points and scale == 100:
            return {"numerator": top, "denominator": bottom}
        case Operation("/", str(top), str(bottom)) if not in_points:
            return {"numerator": top, "denominator": bottom}
    return {"expr": spelled(formula, lambda name: name if name.isidentifier() and not iskeyword(name) else repr(name))}


def _aggregate(node: exp.Expr, mapped: Mapped) -> Settings:
    conditions = []
    if isinstance(node, exp.Filter):
        node, conditions = node.this, [node.expression.this]
    settings, value = _function(node)
    if isinstance(value, exp.Case) and len(value.args["ifs"]) == 1 and not (value.this or value.args.get("default")):
        conditions.append(value.args["ifs"][0].this)
        value = value.args["ifs"][0].args["true"]
    if not (settings["agg"] == "count" and (isinstance(value, exp.Star) or value.is_number)):
        cell = _resolved(value, mapped)
        settings |= {"column": column_name(cell)} if isinstance(cell, exp.Column) else {"expr": cell.sql("duckdb")}
    if conditions:
        settings["filter"] = _resolved(exp.and_(*conditions), mapped).sql("duckdb")
    return {"source": mapped.source} | settings


def _function(node: exp.Expr) -> tuple[Settings, exp.Expr]:
    if isinstance(node, exp.WithinGroup) and isinstance(node.this, exp.PercentileCont) and node.this.this.is_number:
        order = node.expression.expressions[0]
        rank = Decimal(node.this.this.name) * 100
        rank = 100 - rank if order.args.get("desc") else rank
        percentile = {"agg": "percentile", "percentile": int(rank) if rank == int(rank) else float(rank)}
        return {"agg": "median"} if rank == 50 else percentile, order.this
    if isinstance(node, exp.Count) and isinstance(node.this, exp.Distinct) and len(node.this.expressions) == 1:
        return {"agg": "count_distinct"}, node.this.expressions[0]
    if type(node) not in _AGGREGATES or node.this is None or isinstance(node.this, exp.Distinct):
        raise Unsupported(f"{node.sql()[:80]} is not an aggregate that the kit computes")
    return {"agg": _AGGREGATES[type(node)]}, node.this


def _resolved(node: exp.Expr, mapped: Mapped) -> exp.Expr:
    tree = node.transform(lambda each: mapped.resolve(each) if isinstance(each, exp.Column) else each).unnest()
    if tree.find(exp.Query, exp.AggFunc, exp.Window):
        raise Unsupported("it holds a subquery, a window or an aggregate of an aggregate")
    return tree
