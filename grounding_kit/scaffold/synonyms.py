"""Other words for metrics and dimensions. A word is given once, and never where it already means something else."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping

from grounding_kit.metrics.definitions import Described, Dimension, Metric
from grounding_kit.scaffold import vocabulary as words
from grounding_kit.scaffold.words import bare, label_of, slug


def add_metric_synonyms(metrics: Mapping[str, Metric], taken: Iterable[str], counted: Collection[str]) -> None:
    """`counted` are the columns that hold a number of things, whatever their header suggests."""
    used = {*metrics, *map(slug, taken), *(slug(metric.label or "") for metric in metrics.values())}
    # Names claim their words first. A column's header speaks only for a plain total of it.
    for name, metric in metrics.items():
        _give(metric, _others_for(slug(name), metrics, is_money=metric.column not in counted), used)
    for metric in metrics.values():
        _give(metric, _others_for(slug(metric.label or ""), metrics, is_money=metric.column not in counted), used)
    for metric in metrics.values():
        header = bare(metric.column or "")
        if metric.agg in ("sum", "last") and not metric.filter and not words.AMOUNT_QUALIFIER.covers(slug(header)):
            others = _others_for(slug(header), metrics, is_money=metric.column not in counted)
            _give(metric, [label_of(header).lower(), *others], used)


def _others_for(name: str, metrics: Collection[str], *, is_money: bool) -> Iterator[str]:
    if is_money and words.REVENUE.covers(re.sub(r"^(?:actual_|total_|net_)+|_amount$", "", name)):
        yield from words.REVENUE_SYNONYMS
        if not any("income" in other for other in metrics):
            yield "income"
    if name == "transactions" and any(map(words.REVENUE.covers, metrics)):
        yield "orders"
    for terms, synonyms in words.METRIC_SYNONYMS:
        if terms.ends(name) and (terms.without(name) == "" or words.FILLER.covers(terms.without(name))):
            yield from synonyms


def add_dimension_synonyms(dimensions: Mapping[str, Dimension], taken: Iterable[str]) -> None:
    used = {*dimensions, *taken}
    for name, dimension in dimensions.items():
        groups = [group for group in words.DIMENSION_SYNONYMS if name in map(slug, group)]
        _give(dimension, [word for group in groups for word in group], used)


def _give(described: Described, wishes: Iterable[str], used: set[str]) -> None:
    for wish in wishes:
        if slug(wish) and slug(wish) not in used:
            used.add(slug(wish))
            described.synonyms = [*described.synonyms, wish]
