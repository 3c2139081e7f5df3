"""From an Open Semantic Interchange document to additions for a project's definitions."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pydantic import ValidationError

from grounding_kit.metrics.catalog import find_name
from grounding_kit.metrics.definitions import Definitions, Dimension, Metric
from grounding_kit.metrics.osi.document import Computed, Document, Item, Model
from grounding_kit.metrics.osi.mapping import Mapped, Unsupported, map_datasets
from grounding_kit.metrics.osi.metrics import MetricReader
from grounding_kit.metrics.words import listed, name_key


@dataclass
class Additions:
    """Shaped like `grounding.yaml`. Nothing that a project already defines is changed."""

    sources: dict[str, dict[str, Any]] = field(default_factory=dict)
    metrics: dict[str, dict[str, Any]] = field(default_factory=dict)
    dropped: list[str] = field(default_factory=list)


def import_models(document: Document, definitions: Definitions) -> Additions:
    additions = Additions()
    for model in document.semantic_model:
        _Importer(model, definitions, additions).run()
    return additions


class _Importer:
    def __init__(self, model: Model, definitions: Definitions, additions: Additions) -> None:
        self._model = model
        self._definitions = definitions
        self._additions = additions
        self._sources = map_datasets(model, definitions, additions.dropped)

    def run(self) -> None:
        self._note_unused("Model", self._model)
        calendar = self._definitions.calendar.model_dump(exclude_defaults=True)
        if (theirs := self._model.own_settings.get("calendar", calendar)) != calendar:
            self._additions.dropped.append(f"The calendar ({theirs}) differs from this project's. Set it by hand.")
        for mapped in self._sources:
            self._extend_source(mapped)
        # Plain aggregates come first, so that a formula can use them by name.
        reader = MetricReader(self._sources, self._definitions, self._additions.metrics)
        for metric in sorted(self._model.metrics, key=reader.is_formula):
            self._add_metric(metric.name, partial(reader.read, metric))
            self._note_unused("Metric", metric)
        for name, level in self._model.own_settings.get("levels", {}).items():
            self._add_metric(name, partial(reader.adopt, name, level))

    def _add_metric(self, name: str, read: Callable[[], dict[str, dict[str, Any]]]) -> None:
        try:
            if name_key(name) in map(name_key, [*self._definitions.metrics, *self._additions.metrics]):
                raise Unsupported("the project already has a metric of that name")
            metrics = read()
            for settings in metrics.values():
                Metric.model_validate(settings)
            self._additions.metrics |= metrics
        except (Unsupported, ValidationError) as error:
            why = error.errors()[0]["msg"] if isinstance(error, ValidationError) else error
            self._additions.dropped.append(f"Metric {name}: {why}.")

    def _extend_source(self, mapped: Mapped) -> None:
        existing = self._definitions.sources[mapped.source]
        added = self._additions.sources.setdefault(mapped.source, {})
        if mapped.new_joins:
            added.setdefault("joins", {}).update(mapped.new_joins)
        for dataset in mapped.datasets.values():
            self._note_unused("Dataset", dataset)
            for each in dataset.fields:
                self._note_unused("Field", each)
                try:
                    if each.dimension is not None:
                        self._add_field(each, mapped.column(dataset.name, each.name), mapped, dataset is mapped.root)
                except Unsupported as why:
                    self._additions.dropped.append(f"Field {dataset.name}.{each.name}: {why}.")
        for key, value in mapped.root.own_settings.items():
            if key in ("grain", "currency", "freshness") and getattr(existing, key) is None:
                if key == "currency" and value not in {**existing.dimensions, **added.get("dimensions", {})}:
                    self._additions.dropped.append(f"Dataset {mapped.root.name}: its currency dimension {value}.")
                else:
                    added[key] = value

    def _add_field(self, item: Computed, column: str, mapped: Mapped, is_root: bool) -> None:
        existing, added = self._definitions.sources[mapped.source], self._additions.sources[mapped.source]
        if (item.dimension or {}).get("is_time"):
            time = existing.time or added.setdefault("time", column)
            if time.casefold() != column.casefold():
                raise Unsupported(f"a source has one time, and that of {mapped.source} is {time}")
            return
        dimensions = existing.dimensions | {name: Dimension(**it) for name, it in added.get("dimensions", {}).items()}
        if any(dimension.column.casefold() == column.casefold() for dimension in dimensions.values()):
            return
        name = column.replace(".", "_") if find_name(item.name, dimensions) and not is_root else item.name
        if find_name(name, dimensions):
            raise Unsupported("another dimension has that name")
        own = {key: value for key, value in item.own_settings.items() if key in ("label", "aliases")}
        added.setdefault("dimensions", {})[name] = {"column": column} | item.words | own

    def _note_unused(self, kind: str, item: Item) -> None:
        if item.unused and (sentence := f"{kind} {item.name}: {listed(item.unused)}.") not in self._additions.dropped:
            self._additions.dropped.append(sentence)
