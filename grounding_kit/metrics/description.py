"""What a project can be asked: its metrics, its dimensions, and what its data covers."""

from datetime import date
from typing import Any

from grounding_kit.errors import Refused
from grounding_kit.metrics.definitions import Dataset, Described
from grounding_kit.metrics.freshness import age_of
from grounding_kit.metrics.query import Scope
from grounding_kit.metrics.state import SourceState, scoped_dimensions
from grounding_kit.payload import Payload
from grounding_kit.sources.names import find_column, tidy
lazy from grounding_kit.metrics.store import MetricStore

VALUES_SHOWN = 12


def describe(store: MetricStore, scope: Scope, today: date) -> Payload:
    definitions = store.definitions
    states = {name: store.state(name, fresh=True) for name in _visible(definitions.sources, scope)}
    coverages = [state.coverage(today) for state in states.values()]
    ages = [age_of(state, today) for state in states.values()]
    notes = [age.message for age in ages if age and age.status != "fresh"]
    notes += [note for state in states.values() for note in state.notes(today)]
    return Payload(
        as_of=min((coverage.as_of for coverage in coverages), default=today.isoformat()),
        data_source=", ".join(dict.fromkeys(coverage.data_source for coverage in coverages)) or "grounding.yaml",
        notes=list(dict.fromkeys(notes)),
        metrics=[_metric(store, name) for name in definitions.metrics if definitions.source_of(name) in states],
        dimensions=[_dimension(state, name, scope) for state in states.values() for name in state.dataset.dimensions],
        sources=[_source(name, state, today) for name, state in states.items()],
    )


def _visible(sources: dict[str, Dataset], scope: Scope) -> list[str]:
    """A limited caller sees nothing of a source that cannot be limited."""
    names, refusal = [], None
    for name, dataset in sources.items():
        try:
            scoped_dimensions(dataset, scope)
            names.append(name)
        except Refused as error:
            refusal = error
    if refusal and not names:
        raise refusal
    return names


def _metric(store: MetricStore, name: str) -> dict[str, Any]:
    metric, source = store.definitions.metrics[name], store.definitions.source_of(name)
    agg = metric.agg or ("ratio" if metric.numerator else "derived")
    column = _header(metric.column, store.definitions.sources[source]) if metric.column else None
    details = metric.model_dump(include={"expr", "percentile", "filter", "numerator", "denominator"}, exclude_none=True)
    stated = _filled(unit=store.unit(name), source=source, **_words(metric))
    return {"name": name, "agg": agg, "column": column} | details | stated


def _dimension(state: SourceState, name: str, scope: Scope) -> dict[str, Any]:
    dimension = state.dataset.dimensions[name]
    values = state.values(name, state.scope_filters(scope)).commonest(VALUES_SHOWN + 1)
    shown = _filled(values=values[:VALUES_SHOWN], more_values=len(values) > VALUES_SHOWN, **_words(dimension))
    return {"name": name, "column": _header(dimension.column, state.dataset), "source": state.table.name} | shown


def _source(name: str, state: SourceState, today: date) -> dict[str, Any]:
    coverage = state.coverage(today)
    return _filled(
        name=name,
        data_source=coverage.data_source,
        as_of=coverage.as_of,
        time=state.dataset.time,
        first=coverage.first,
        last=coverage.last,
        grain=coverage.grain,
    )


def _header(written: str, dataset: Dataset) -> str:
    return find_column(written, dataset.columns) or tidy(written)


def _words(thing: Described) -> dict[str, Any]:
    return {"label": thing.label, "description": thing.description, "synonyms": thing.synonyms}


def _filled(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}
