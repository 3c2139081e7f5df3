"""From a source to the definitions that an analyst would have written for it."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from grounding_kit.errors import ConfigError, DataError, SourceUnreachable
from grounding_kit.metrics.definitions import Dataset, Definitions, Dimension, Metric
from grounding_kit.project.project import Project
from grounding_kit.scaffold import vocabulary as words
from grounding_kit.scaffold.aggregates import judgements
from grounding_kit.scaffold.business_date import time_choices
from grounding_kit.scaffold.catalog import Catalog, find_lookups
from grounding_kit.scaffold.config_text import variables_in
from grounding_kit.scaffold.dimensions import name_dimensions, worth_exposing
from grounding_kit.scaffold.location import Location, settle_location
from grounding_kit.scaffold.measures import counts_of_things, is_not_money, propose_metrics
from grounding_kit.scaffold.named import named_metrics
from grounding_kit.scaffold.profile import Column, profile
from grounding_kit.scaffold.request import Request
from grounding_kit.scaffold.roles import Role
from grounding_kit.scaffold.synonyms import add_dimension_synonyms, add_metric_synonyms
from grounding_kit.scaffold.table import Table
from grounding_kit.scaffold.units import currency_column
from grounding_kit.scaffold.words import identifier, label_of, slug, unused
from grounding_kit.secrets import Environment
from grounding_kit.settings import did_you_mean
from grounding_kit.sources.source import Source, inspect_source
from grounding_kit.sources.spec import SourceContext

_NOT_THE_DEFINITIONS_FAULT = ("timeout", "mixed_currencies")


@dataclass(frozen=True)
class Proposal:
    name: str
    """The source's."""
    label: str
    source: Dataset
    metrics: dict[str, Metric]
    location: Location
    findings: list[str]


def propose(request: Request, context: SourceContext, existing: Definitions) -> Proposal:
    hints = request.hints()
    location = settle_location(request.source, hints.options or {}, context, set(variables_in(existing)))
    context = replace(context, environment=Environment(context.root, location.secrets))
    inspection = inspect_source(location.text, replace(hints, options=location.options), context, request.adapter)
    spec = inspection.spec
    subject = spec.table if spec.table and not words.UNNAMED.covers(slug(spec.table)) else location.name
    name = unused(existing.sources, identifier(subject, "data"))
    with closing(Source(name, spec, context)) as source:
        snapshot = source.snapshot()
        engine, relation = snapshot.engine, snapshot.tables[name]
        cached = bool(spec.columns and snapshot.version)  # A server's columns are noted too, but it has no version.
        columns = profile(engine, relation, cached=cached, units=snapshot.units)
        if not columns or not columns[0].values:
            raise DataError(f"{snapshot.label} has no rows. Give a source that holds data.")
        catalog = Catalog(columns, find_lookups(engine, relation))
        time, findings = _settle_time(request, catalog)
        table = Table(f"{slug(location.name)}_{slug(subject)}", columns, time)
        metrics = _metrics(request, table, name, existing)
        dimensions = _dimensions(request, table, catalog, metrics)
        currency = _currency(table, dimensions, metrics)
        _leave_out(request.without, metrics, dimensions)
        joins = catalog.joins_for([*(column.path for column in time), *(each.column for each in dimensions.values())])
    if currency and currency not in dimensions:
        raise ConfigError(f"--without: {currency} keeps amounts in different currencies apart, so it has to stay.")
    written = "+".join(column.path for column in time) or None
    dataset = Dataset(**dict(spec), time=written, currency=currency, joins=joins, dimensions=dimensions)
    _add_synonyms(table, metrics, dimensions, existing)
    findings = [*inspection.findings, *findings, *_remarks(table, dimensions, request)]
    return Proposal(name, snapshot.label, dataset, metrics, location, findings)


def try_out(project: Project, proposal: Proposal) -> None:
    """Raise if the main metric, or one written as an expression, cannot be computed."""
    for index, (name, metric) in enumerate(proposal.metrics.items()):
        if index == 0 or metric.expr:
            payload = project.query(name)
            if payload.status == "error" and payload.reason not in _NOT_THE_DEFINITIONS_FAULT:
                failure = SourceUnreachable if payload.reason == SourceUnreachable.reason else ConfigError
                raise failure(payload.error or f"{name} cannot be computed.", reason=payload.reason)


def _settle_time(request: Request, catalog: Catalog) -> tuple[list[Column], list[str]]:
    if request.undated:
        return [], []
    if request.time:
        return catalog.dating(request.time), []
    choices = time_choices(catalog.own, catalog.looked_up(hops=2))
    if not choices:
        return [], ["No column dates the rows, so figures cover the whole table. Name one with --time."]
    others = ", ".join(map(repr, choices[1:6]))
    findings = [f"{choices[0]!r} is taken as the business date, not {others}. Choose another with --time."]
    return catalog.dating(choices[0]), findings if others else []


def _metrics(request: Request, table: Table, source: str, existing: Definitions) -> dict[str, Metric]:
    if request.metrics:
        metrics = named_metrics(request.named_metrics, table, existing.metrics)
    else:
        metrics = _apart_from(existing, source, propose_metrics(table))
    for metric in metrics.values():
        metric.source = source if existing.sources else None
    return metrics


def _leave_out(names: Sequence[str], metrics: dict[str, Metric], dimensions: dict[str, Dimension]) -> None:
    proposed = [*metrics, *dimensions]
    if unknown := next((name for name in names if name not in proposed), None):
        raise ConfigError(f"--without: nothing called {unknown!r} is proposed. {did_you_mean(unknown, proposed)}")
    ratios = [name for name, metric in metrics.items() if {metric.numerator, metric.denominator} & set(names)]
    for name in (*names, *ratios):
        metrics.pop(name, None)
        dimensions.pop(name, None)
    if not metrics:
        raise ConfigError("No metric is left. Keep one, or name one with --metric 'NAME=AGG(COLUMN)'.")


def _apart_from(existing: Definitions, source: str, metrics: dict[str, Metric]) -> dict[str, Metric]:
    """Where a project already has `revenue`, a second source's becomes `web_revenue`."""
    names: dict[str | None, str] = {}
    for name, metric in metrics.items():
        names[name] = unused(existing.metrics, name, f"{source}_{name}")
        if names[name] != name:
            metric.label = label_of(names[name])
        metric.numerator, metric.denominator = names.get(metric.numerator), names.get(metric.denominator)
    return {names[name]: metric for name, metric in metrics.items()}


def _dimensions(request: Request, table: Table, catalog: Catalog, metrics: dict[str, Metric]) -> dict[str, Dimension]:
    summed = {metric.column for metric in metrics.values() if metric.agg not in ("count", "count_distinct")}
    inferred = [column for column in worth_exposing(table, catalog.lookups) if column.path not in summed]
    if table.splitter in inferred and not request.metrics:
        inferred.remove(table.splitter)
    asked = [catalog.find(written, "--dimension") for written in request.dimensions]
    return name_dimensions(list(dict.fromkeys([*inferred, *asked])), metrics, table.row_noun or "")


def _currency(table: Table, dimensions: dict[str, Dimension], metrics: dict[str, Metric]) -> str | None:
    """The dimension that holds each row's currency. Metrics that are not money are marked, so that it skips them."""
    names = {dimension.column: name for name, dimension in dimensions.items()}
    column = currency_column([column for column in table.columns if column.path in names])
    if column is None:
        return None
    by_header = {each.header: each for each in table.columns}
    for metric in metrics.values():
        measure = by_header.get(metric.column or "")
        if measure and not metric.unit and not str(metric.agg).startswith("count") and is_not_money(measure):
            metric.unit = "units"
    return names[column.path]


def _add_synonyms(
    table: Table, metrics: dict[str, Metric], dimensions: dict[str, Dimension], existing: Definitions
) -> None:
    taken = [word for name, metric in existing.metrics.items() for word in (name, *metric.synonyms)]
    add_metric_synonyms(metrics, [*taken, *dimensions], counts_of_things(table))
    add_dimension_synonyms(dimensions, metrics)


def _remarks(table: Table, dimensions: dict[str, Dimension], request: Request) -> Iterator[str]:
    exposed = {dimension.column for dimension in dimensions.values()}
    if private := [repr(column.header) for column in table.having(Role.PRIVATE) if column.path not in exposed]:
        yield f"Not exposed, as they look personal: {', '.join(private)}. Expose one with --dimension."
    if not request.metrics:
        yield from judgements(table)
