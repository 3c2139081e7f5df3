"""Which of a project's sources each dataset is, and what its fields are called there."""

from dataclasses import dataclass, field
from typing import Any

import sqlglot
from sqlglot import exp

from grounding_kit.metrics.definitions import Definitions
from grounding_kit.metrics.osi.document import Computed, Dataset, Model, Relationship
from grounding_kit.metrics.words import name_key

_DIALECTS = {"ANSI_SQL": None, "SNOWFLAKE": "snowflake", "DATABRICKS": "databricks", "BIGQUERY": "bigquery"}


class Unsupported(Exception):
    """Why something is dropped."""


def parsed(item: Computed) -> exp.Expr:
    written = {each.dialect: each.expression for each in item.expression.dialects}
    if (dialect := next((name for name in _DIALECTS if name in written), None)) is None:
        raise Unsupported("it has no SQL expression")
    try:
        return sqlglot.parse_one(written[dialect], read=_DIALECTS[dialect])
    except sqlglot.errors.SqlglotError, RecursionError:
        raise Unsupported("its SQL cannot be read") from None


@dataclass
class Mapped:
    """A source, with the datasets that it reaches through many-to-one joins."""

    source: str
    root: Dataset
    datasets: dict[str, Dataset]
    joins: dict[str, str] = field(default_factory=dict)
    """The join's name, by dataset."""
    new_joins: dict[str, dict[str, Any]] = field(default_factory=dict)

    def owner(self, column: exp.Column) -> Dataset:
        for dataset in self.datasets.values():
            has_field = any(each.name.casefold() == column.name.casefold() for each in dataset.fields)
            if dataset.name.casefold() == column.table.casefold() or (not column.table and has_field):
                return dataset
        if column.table:
            raise Unsupported(f"no source of this project leads to {column.table}")
        return self.root

    def resolve(self, column: exp.Column) -> exp.Expr:
        """A field's own expression, over the columns as the source names them."""
        dataset = self.owner(column)
        item = next((each for each in dataset.fields if each.name.casefold() == column.name.casefold()), None)
        tree = (parsed(item) if item else column).transform(
            lambda node: exp.column(node.name, self.joins.get(dataset.name)) if isinstance(node, exp.Column) else node
        )
        return tree if isinstance(tree, exp.Column) else exp.paren(tree)

    def column(self, dataset: str, name: str) -> str:
        if not isinstance(tree := self.resolve(exp.column(name, dataset)), exp.Column):
            raise Unsupported("a dimension must be a plain column")
        return ".".join(part.name for part in tree.parts)


def map_datasets(model: Model, definitions: Definitions, dropped: list[str]) -> list[Mapped]:
    """By name or by table. With one source and one table of facts, they are each other's whatever their names."""
    sources = {each.name: source for each in model.datasets if (source := _source_for(each, definitions))}
    facts = [each for each in model.datasets if all(link.to != each.name for link in model.relationships)]
    if not sources and len(facts) == len(definitions.sources) == 1:
        sources = {facts[0].name: next(iter(definitions.sources))}
    roots = sorted((each for each in model.datasets if each.name in sources), key=lambda each: each not in facts)
    mapped = [Mapped(sources[root.name], root, {root.name: root}) for root in roots]
    followed = [link for each in mapped for link in _follow(each, model, definitions, sources)]
    for link in model.relationships:
        if link not in followed:
            why = "it has a key of several columns" if link.from_columns[1:] else "no source can follow it"
            dropped.append(f"Relationship {link.name}: {why}.")
    for dataset in model.datasets:
        if all(dataset.name not in each.datasets for each in mapped):
            dropped.append(f"Dataset {dataset.name}: no source has its name. Add it with: grounding-kit add --from …")
    return mapped


def _source_for(dataset: Dataset, definitions: Definitions) -> str | None:
    names = {name_key(dataset.name), name_key(dataset.source.rpartition(".")[2])}
    for name, source in definitions.sources.items():
        if names & {name_key(name), name_key((source.table or name).rpartition(".")[2])}:
            return name
    return None


def _follow(mapped: Mapped, model: Model, definitions: Definitions, sources: dict[str, str]) -> list[Relationship]:
    source, followed = definitions.sources[mapped.source], []
    datasets, reached = {each.name: each for each in model.datasets}, [mapped.root.name]
    for origin in reached:
        for link in model.relationships:
            is_new = link.origin == origin and link.to in datasets and link.to not in reached
            if not is_new or len(link.from_columns) != 1 or len(link.to_columns) != 1:
                continue
            if source.adapter != "sql" and link.to not in sources:
                continue
            key = ".".join(filter(None, [mapped.joins.get(origin), link.from_columns[0]]))
            name = next((name for name, join in source.joins.items() if name_key(join.key) == name_key(key)), link.to)
            if name not in source.joins:
                table = {"table": ".".join(datasets[link.to].source.split(".")[-2:])}
                target = table if source.adapter == "sql" else {"source": sources[link.to]}
                mapped.new_joins[name] = {"key": key, "references": link.to_columns[0]} | target
            mapped.joins[link.to], mapped.datasets[link.to] = name, datasets[link.to]
            reached.append(link.to)
            followed.append(link)
    return followed
