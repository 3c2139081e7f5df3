"""The metrics that `--metric` names."""

import re
from collections.abc import Container, Iterable

from grounding_kit.errors import ConfigError
from grounding_kit.metrics.definitions import Metric
from grounding_kit.scaffold.catalog import Catalog
from grounding_kit.scaffold.measures import measured
from grounding_kit.scaffold.request import NamedMetric
from grounding_kit.scaffold.table import Table
from grounding_kit.scaffold.words import label_of
from grounding_kit.sources.names import find_column

_ARITHMETIC = re.compile(r"\*|\s[-+/]\s")


def named_metrics(named: Iterable[NamedMetric], table: Table, taken: Container[str]) -> dict[str, Metric]:
    metrics: dict[str, Metric] = {}
    for each in named:
        if each.name in metrics or each.name in taken:
            raise ConfigError(f"--metric: there is a metric {each.name!r} already. Give this one another name.")
        metrics[each.name] = _define(each, table)
    return metrics


def _define(named: NamedMetric, table: Table) -> Metric:
    label, flag = label_of(named.name), f"--metric {named.name}"
    if named.column is None:
        return Metric(label=label, description="Number of rows.", agg="count")
    if _ARITHMETIC.search(named.column) and not find_column(named.column, [each.header for each in table.columns]):
        return Metric(label=label, description=f"The {named.agg} of {named.column}.", agg=named.agg, expr=named.column)
    column = Catalog(table.columns, []).find(named.column, flag)
    if not column.is_number and not named.agg.startswith("count"):
        raise ConfigError(f"{flag}: {column.header!r} does not hold numbers. Count it, or name another column.")
    return measured(column, named.agg, label)
