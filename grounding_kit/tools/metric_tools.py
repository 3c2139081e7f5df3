"""The built-in tools over a project's metrics. Their descriptions come from the definitions, never from the source."""

from typing import Annotated, Any, get_args

from pydantic import BeforeValidator, Field

from grounding_kit.metrics.definitions import Definitions, Described, Dimension, Grain, Metric
from grounding_kit.metrics.query import MetricQuery
from grounding_kit.payload import Payload
from grounding_kit.settings import did_you_mean
from grounding_kit.tools.contract import Arguments, Caller, Tool
from grounding_kit.tools.schema import Schema
lazy from grounding_kit.metrics.store import MetricStore

MOST_VALUES = 50
_MOST_METRICS_TOLD = 40
_WHEN_TO_CALL = (
    "Call for every figure on these metrics; never state one from memory or compute one. "
    "It gives totals, shares, rankings and changes. Quote values with period, as_of, data_source and notes. "
    "If status is not ok, or nothing here fits, answer DATA_NOT_FOUND and why; do not substitute."
)

OneOrMore = Annotated[list[str], BeforeValidator(lambda value: [value] if isinstance(value, str | int) else value)]


class QueryArguments(Arguments):
    metric: str
    period: str | None = None
    where: dict[str, OneOrMore] = {}
    where_not: dict[str, OneOrMore] = {}
    by: OneOrMore = []
    compare: str | None = None
    top: int | None = None
    bottom: int | None = None

    def to_query(self) -> MetricQuery:
        """Models write an empty list or text for what they mean to leave out."""
        filters = {
            side: {name: values for name, values in getattr(self, side).items() if values}
            for side in ("where", "where_not")
        }
        return MetricQuery(**vars(self) | filters | {"period": self.period or None, "compare": self.compare or None})


class SearchArguments(Arguments):
    dimension: str
    search: Annotated[str, Field(max_length=500)] = ""


def query_metric(store: MetricStore, overview: str = "") -> Tool:
    def run(arguments: QueryArguments, caller: Caller) -> Payload:
        return store.query(arguments.to_query(), today=caller.today, scope=caller.scope)

    definitions = store.definitions
    parts = [_WHEN_TO_CALL, _tell_metrics(definitions), _tell_dimensions(definitions), overview]
    return Tool("query_metric", "\n".join(filter(None, parts)), QueryArguments, run, schema=_query_schema(definitions))


def describe_metrics(store: MetricStore) -> Tool:
    description = "Lists the metrics, dimensions and dates that the data covers."
    return Tool(
        "describe_metrics", description, Arguments, lambda _, caller: store.describe(caller.scope, today=caller.today)
    )


def search_values(store: MetricStore) -> Tool:
    def run(arguments: SearchArguments, caller: Caller) -> Payload:
        return _search(store, arguments, caller)

    properties = {
        "dimension": {"type": "string", "enum": list(dimensions_of(store.definitions))},
        "search": {"type": "string", "description": "Part of a value. Omit for the most frequent."},
    }
    schema = {"type": "object", "properties": properties, "required": ["dimension"]}
    description = "Finds a dimension's stored values."
    return Tool("search_values", description, SearchArguments, run, schema=schema)


def _search(store: MetricStore, arguments: SearchArguments, caller: Caller) -> Payload:
    dimension, definitions = arguments.dimension, store.definitions
    visible = {
        name: source for name, source in definitions.sources.items() if caller.scope.keys() <= source.dimensions.keys()
    }
    sources = [name for name, source in visible.items() if dimension in source.dimensions]
    if not sources:
        known = dict.fromkeys(name for source in visible.values() for name in source.dimensions)
        return Payload.not_found(
            "unknown_dimension", f"There is no dimension {dimension!r}. {did_you_mean(dimension, known)}"
        )
    search, scope = arguments.search or None, caller.scope
    found = (store.values(name, dimension, search=search, limit=MOST_VALUES + 1, scope=scope) for name in sources)
    values = list(dict.fromkeys(value for each in found for value in each))
    coverages = [store.coverage(name, today=caller.today) for name in sources]
    stamp: dict[str, Any] = {
        "as_of": min(str(coverage.as_of) for coverage in coverages),
        "data_source": ", ".join(coverage.data_source for coverage in coverages),
        "dimension": dimension,
    }
    if not values:
        return Payload.not_found("unknown_value", f"{dimension} has no value like {arguments.search!r}.", **stamp)
    return Payload(**stamp | {"values": values[:MOST_VALUES], "truncated": len(values) > MOST_VALUES or None})


def dimensions_of(definitions: Definitions) -> dict[str, Dimension]:
    return {name: found for source in definitions.sources.values() for name, found in source.dimensions.items()}


def _query_schema(definitions: Definitions) -> Schema:
    dimensions = dimensions_of(definitions)
    dated = any(source.time for source in definitions.sources.values())

    def text(description: str) -> Schema:
        return {"type": "string", "description": description}

    def filters(description: str) -> Schema:
        lists = {name: {"type": "array", "items": {"type": "string"}} for name in dimensions}
        return {"type": "object", "description": description, "properties": lists}

    groupings = list(dict.fromkeys([*dimensions, *(get_args(Grain) if dated else ())]))
    properties = {
        "metric": {"type": "string", "enum": list(definitions.metrics)},
        "period": dated
        and text(
            "In the user's words; do not work out dates. E.g. last month, Q3 2026, March, FY2026, ytd, "
            "last 30 days, since May, 2026-01-05..2026-02-10. Omit for all the data."
        ),
        "where": dimensions and filters("Keep only these values, as the user named them."),
        "where_not": dimensions and filters("Leave out these values."),
        "by": groupings
        and {
            "type": "array",
            "description": "One row per group; a time unit gives a series.",
            "items": {"type": "string", "enum": groupings},
        },
        "compare": dated and text("previous, year ago, or a period. Gives the change from it to period, also per row."),
        "top": groupings and {"type": "integer", "description": "With by: the N largest."},
        "bottom": groupings and {"type": "integer", "description": "With by: the N smallest."},
    }
    return {"type": "object", "properties": {name: p for name, p in properties.items() if p}, "required": ["metric"]}


def _tell_metrics(definitions: Definitions) -> str:
    lines = [f"- {name}: {_tell_metric(name, metric, definitions)}" for name, metric in definitions.metrics.items()]
    more = ["describe_metrics explains the others."] if len(lines) > _MOST_METRICS_TOLD else []
    return "\n".join(["Metrics:", *lines[:_MOST_METRICS_TOLD], *more])


def _tell_metric(name: str, metric: Metric, definitions: Definitions) -> str:
    parts = [
        (metric.description or _formula(metric)).rstrip("."),
        metric.unit and f"in {metric.unit}",
        _other_names(name, metric),
        len(definitions.sources) > 1 and f"from {definitions.source_of(name)}",
    ]
    return "; ".join(part for part in parts if part)


def _formula(metric: Metric) -> str:
    if metric.numerator:
        return f"{metric.numerator} / {metric.denominator}"
    if metric.agg is None:
        return metric.expr or ""
    aggregate = {"last": "latest level", "percentile": f"percentile {metric.percentile}"}.get(metric.agg, metric.agg)
    return f"{aggregate} of {metric.column or metric.expr or 'rows'}" + (
        f" where {metric.filter}" if metric.filter else ""
    )


def _tell_dimensions(definitions: Definitions) -> str:
    """Only what the schema's names do not already say."""
    lines = [
        f"- {name}: {told}"
        for name, dimension in dimensions_of(definitions).items()
        if (told := "; ".join(filter(None, [dimension.description, _other_names(name, dimension)])))
    ]
    if len(definitions.sources) > 1:
        lines += [
            f"- {name} has: {', '.join(source.dimensions) or 'none'}" for name, source in definitions.sources.items()
        ]
    return "\n".join(["Dimensions:", *lines]) if lines else ""


def _other_names(name: str, described: Described) -> str:
    words = [word for word in [described.label, *described.synonyms] if word and word.lower().replace(" ", "_") != name]
    return f"aka {', '.join(words)}" if words else ""
