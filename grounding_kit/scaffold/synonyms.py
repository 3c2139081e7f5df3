"""Other words for metrics and dimensions. A word is given once, and never where it already means something else."""

from collections.abc import Iterable, Mapping

from grounding_kit.metrics.definitions import Described, Dimension, Metric
from grounding_kit.scaffold import vocabulary as words
from grounding_kit.scaffold.words import bare, label_of, slug


def add_metric_synonyms(metrics: Mapping[str, Metric], taken: Iterable[str], counted: Iterable[str | None]) -> None:
    """`counted` are the columns that hold a number of things, whatever their header suggests."""
    used, not_money = {*metrics, *map(slug, taken)}, set(counted)
    for name, metric in metrics.items():
        header = bare(metric.column or "") if metric.agg in ("sum", "last") and not metric.filter else ""
        wishes = [] if words.AMOUNT_QUALIFIER.covers(slug(header)) else [label_of(header).lower()]
        if words.REVENUE.covers(
            name.removeprefix("actual_").removeprefix("total_").removeprefix("net_").removesuffix("_amount")
        ):
            wishes += [] if metric.column in not_money else words.REVENUE_SYNONYMS
        for terms, synonyms in words.METRIC_SYNONYMS:
            if terms.ends(name) and words.FILLER.covers(f"total_{terms.without(name)}".rstrip("_")):
                wishes += synonyms
        if name == "transactions" and any(map(words.REVENUE.covers, metrics)):
            wishes.append("orders")
        _give(metric, wishes, used)


def add_dimension_synonyms(dimensions: Mapping[str, Dimension], taken: Iterable[str]) -> None:
    used = {*dimensions, *taken}
    for name, dimension in dimensions.items():
        _give(dimension, [word for group in words.DIMENSION_SYNONYMS if name in group for word in group], used)


def _give(described: Described, wishes: list[str], used: set[str]) -> None:
    for wish in wishes:
        if slug(wish) and slug(wish) not in used:
            used.add(slug(wish))
            described.synonyms = [*described.synonyms, wish]
