"""Small projects over the same rows, in a CSV file or in any database."""

import csv
from dataclasses import dataclass, field
from datetime import date, timedelta
from pathlib import Path

from grounding_kit.project.config import ProjectConfig
from grounding_kit.project.project import Project

SALES = {"day": "date", "region": "text", "amount": "decimal"}
REVENUE = {"revenue": {"agg": "sum", "column": "amount"}}
LONG_AFTER = date(2030, 1, 1)


@dataclass
class Shop:
    folder: Path
    database: object = None
    tables: dict = field(default_factory=dict)
    projects: list = field(default_factory=list)

    def create(self, table, columns, rows):
        self.tables[table] = columns
        if self.database:
            self.database.create(table, columns, rows)
            return
        with (self.folder / f"{table}.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([columns, *rows])

    def config(self, metrics=REVENUE, *, dimensions=None, calendar=None, known_values=(), **dataset):
        """The first table is the source. Its text columns are its dimensions, and its first column is its time."""
        main, columns = next(iter(self.tables.items()))
        dimensions = dimensions or {name: name for name, kind in columns.items() if kind == "text"}
        dimensions = {name: {"column": it} if isinstance(it, str) else it for name, it in dimensions.items()}
        sources = {name: self._spec(name) for name in ([main] if self.database else self.tables)}
        sources[main] |= {"time": next(iter(columns)), "dimensions": dimensions} | dataset
        for name, join in {} if self.database else dataset.get("joins", {}).items():
            join["source"] = name
        settings = {"sources": sources, "metrics": metrics, "calendar": calendar or {}, "known_values": [*known_values]}
        return {"version": 1, "name": "shop"} | settings

    def open(self, metrics=REVENUE, **settings):
        self.projects.append(Project(self.folder, ProjectConfig.model_validate(self.config(metrics, **settings))))
        return self.projects[-1]

    def selling(self, rows, metrics=REVENUE, columns=SALES, **settings):
        self.create("sales", columns, rows)
        return self.open(metrics, **settings)

    def _spec(self, table):
        if self.database:
            return {"adapter": "sql", "location": self.database.url, "table": table}
        columns = {name: {"type": kind} for name, kind in self.tables[table].items()}
        return {"adapter": "csv", "location": f"{table}.csv", "columns": columns}


def daily(first, last, *cells):
    start = date.fromisoformat(first)
    return [(start + timedelta(step), *cells) for step in range((date.fromisoformat(last) - start).days + 1)]


def ask(project, metric="revenue", today=LONG_AFTER, **query):
    return project.query(metric, today=date.fromisoformat(str(today)), **query)


def value(project, metric="revenue", **query):
    payload = ask(project, metric, **query)
    assert payload.status == "ok", payload.error
    return payload.value


def rows(project, metric="revenue", **query):
    """Each row's labels and value."""
    payload = ask(project, metric, **query)
    assert payload.status == "ok", payload.error
    return [tuple(row.values())[: len(payload.by) + 1] for row in payload.rows]


def days(span):
    return str(span.start), str(span.end)
