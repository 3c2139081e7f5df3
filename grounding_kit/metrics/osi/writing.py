"""From the kit's definitions to an Open Semantic Interchange document."""

import re
from typing import Any

from sqlglot import exp

from grounding_kit.metrics.catalog import ROW_CURRENCY, Catalog, Recipe
from grounding_kit.metrics.definitions import Dataset, Definitions, Described
from grounding_kit.metrics.expressions import column_name, parse_row_sql
from grounding_kit.metrics.formulas import Formula, Operation
from grounding_kit.metrics.osi.document import VERSION, extension
from grounding_kit.metrics.parts import fraction_of
from grounding_kit.metrics.words import fold
from grounding_kit.sources.names import find_column


def export_model(name: str, definitions: Definitions) -> tuple[dict[str, Any], list[str]]:
    """The document, and a sentence on each thing that it leaves out. It holds no location and no secret."""
    writer = _Writer(definitions)
    return {"version": VERSION, "semantic_model": [writer.model(name)]}, writer.dropped


def _expression(sql: str) -> dict[str, Any]:
    return {"expression": {"dialects": [{"dialect": "ANSI_SQL", "expression": sql}]}}


def _words(thing: Described) -> dict[str, Any]:
    description = {"description": thing.description} if thing.description else {}
    return description | ({"ai_context": {"synonyms": thing.synonyms}} if thing.synonyms else {})


def _own(settings: Any, *keys: str) -> dict[str, Any]:
    return dict(settings.model_dump(mode="json", include=set(keys), exclude_defaults=True))


class _Writer:
    def __init__(self, definitions: Definitions) -> None:
        self.dropped: list[str] = []
        self._definitions = definitions
        self._catalog = Catalog(definitions)
        self._datasets: dict[str, dict[str, Any]] = {}
        self._fields: dict[tuple[str, str], dict[str, Any]] = {}
        self._relationships: dict[str, dict[str, Any]] = {}

    def model(self, name: str) -> dict[str, Any]:
        definitions = self._definitions
        for source, dataset in definitions.sources.items():
            own = extension(_own(dataset, "grain", "currency", "freshness"))
            table = dataset.table if dataset.adapter == "sql" else None
            self._datasets[source] = {"name": source, "source": table or source, "fields": []} | own
            self.dropped.append(f"Source {source}: where it is and how its cells are written.")
        for source, dataset in definitions.sources.items():
            self._describe_source(source, dataset)
        recipes = [self._catalog[metric] for metric in definitions.metrics]
        metrics = [self._metric(recipe) for recipe in recipes if not recipe.has_level]
        levels = {each.name: self._level(each) for each in recipes if each.has_level}
        if definitions.known_values:
            self.dropped.append("The known values.")
        calendar = definitions.calendar.model_dump(exclude_defaults=True)
        own = {key: value for key, value in {"calendar": calendar, "levels": levels}.items() if value}
        relationships = [{"name": link} | ends for link, ends in self._relationships.items()]
        parts = {"datasets": [*self._datasets.values()], "relationships": relationships, "metrics": metrics}
        return {"name": name} | {key: items for key, items in parts.items() if items} | extension(own)

    def _describe_source(self, source: str, dataset: Dataset) -> None:
        for name, join in dataset.joins.items():
            target = join.source or name
            self._datasets.setdefault(target, {"name": target, "source": join.table or name, "fields": []})
            self._datasets[target].setdefault("primary_key", [join.references])
            origin, key = self._place(source, join.key)
            ends = {"from": origin, "to": target, "from_columns": [key], "to_columns": [join.references]}
            self._relationships[f"{origin}_to_{name}"] = ends
        for name, dimension in dataset.dimensions.items():
            field = self._field(source, dimension.column, name)[1]
            field |= (
                {"dimension": {"is_time": False}} | _words(dimension) | extension(_own(dimension, "label", "aliases"))
            )
        if dataset.time and "+" in dataset.time and not find_column(dataset.time, dataset.columns):
            self.dropped.append(f"Source {source}: its time, which is made of several columns.")
        elif dataset.time:
            self._field(source, dataset.time)[1]["dimension"] = {"is_time": True}

    def _place(self, source: str, written: str) -> tuple[str, str]:
        """The dataset and the column that a name stands for."""
        dataset = self._definitions.sources[source]
        owner, dot, column = written.partition(".")
        if dot and not find_column(written, dataset.columns) and (join := find_column(owner, dataset.joins)):
            return dataset.joins[join].source or join, column
        return source, find_column(written, dataset.columns) or written

    def _field(self, source: str, written: str, name: str | None = None) -> tuple[str, dict[str, Any]]:
        owner, column = place = self._place(source, written)
        fields = self._datasets[owner]["fields"]
        if place not in self._fields:
            name = name or re.sub(r"\W+", "_", fold(column)).strip("_") or "field"
            while any(name == field["name"] for field in fields):
                name += "_"
            self._fields[place] = {"name": name} | _expression(exp.column(column).sql())
            fields.append(self._fields[place])
        return owner, self._fields[place]

    def _reference(self, source: str, written: str) -> exp.Column:
        owner, field = self._field(source, written)
        return exp.column(field["name"], table=owner)

    def _metric(self, recipe: Recipe) -> dict[str, Any]:
        metric, own = recipe.definition, _own(recipe.definition, "label", "decimals")
        if recipe.unit == ROW_CURRENCY:
            self.dropped.append(f"Metric {recipe.name}: other tools will not know to keep currencies apart.")
        elif recipe.unit:
            own["unit"] = recipe.unit
        sql = self._sql(recipe.name, recipe, bracketed=False)
        return {"name": recipe.name} | _expression(sql) | _words(metric) | extension(own | {"source": recipe.source})

    def _level(self, recipe: Recipe) -> dict[str, Any]:
        self.dropped.append(f"Metric {recipe.name}: a level has no SQL aggregate, so only grounding-kit will see it.")
        return recipe.definition.model_dump(mode="json", exclude_defaults=True) | {"source": recipe.source}

    def _sql(self, formula: Formula, recipe: Recipe, bracketed: bool = True) -> str:
        if isinstance(formula, Operation):
            left, right = self._sql(formula.left, recipe), self._sql(formula.right, recipe)
            divides = formula.operator == "/"
            sql = f"1.0 * {left} / NULLIF({right}, 0)" if divides else f"{left} {formula.operator} {right}"
            return f"({sql})" if bracketed else sql
        if not isinstance(formula, str):
            return f"{formula:f}"
        named = self._catalog[formula]
        return self._aggregate(named) if named.formula is None else self._sql(named.formula, named, bracketed)

    def _aggregate(self, leaf: Recipe) -> str:
        metric = leaf.definition
        value = self._reference(leaf.source, metric.column).sql() if metric.column else "1"
        if metric.expr:
            value = self._row_sql(leaf, "expr", metric.expr)
        if metric.filter:
            value = f"CASE WHEN {self._row_sql(leaf, 'filter', metric.filter)} THEN {value} END"
        if metric.agg in ("median", "percentile"):
            return f"PERCENTILE_CONT({fraction_of(leaf)}) WITHIN GROUP (ORDER BY {value})"
        if metric.agg == "count_distinct":
            return f"COUNT(DISTINCT {value})"
        return "COUNT(*)" if (metric.agg, value) == ("count", "1") else f"{(metric.agg or '').upper()}({value})"

    def _row_sql(self, leaf: Recipe, key: str, text: str) -> str:
        def qualified(node: exp.Expr) -> exp.Expr:
            return self._reference(leaf.source, column_name(node)) if isinstance(node, exp.Column) else node

        return parse_row_sql(text, ["metrics", leaf.name, key]).transform(qualified).sql()
