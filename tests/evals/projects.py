"""Small projects to evaluate."""

import random
from datetime import date, timedelta

import yaml

from grounding_kit import Project

REGIONS = ["North", "South", "East", "West"]
PRODUCTS = ["Anvil", "Bellows", "Chisel", "Drill", "Easel", "File guide", "Gimlet"]


def write_project(folder, header, rows, *, metrics, time="day", dimensions=(), types=None, source=None, **config):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "data.csv").write_text("\n".join(",".join(map(str, row)) for row in [header, *rows]) + "\n", "utf-8")
    kinds = {name: "text" if name in dimensions else "date" if name == time else "decimal" for name in header}
    dataset = {
        "adapter": "csv",
        "location": "data.csv",
        "time": time,
        "columns": {name: {"type": kind} for name, kind in (kinds | (types or {})).items()},
        "dimensions": {name: {"column": name} for name in dimensions},
    }
    settings = {"version": 1, "name": "trial", "sources": {"data": dataset | (source or {})}, "metrics": metrics}
    (folder / "grounding.yaml").write_text(yaml.safe_dump(settings | config, sort_keys=False), "utf-8")
    return Project.open(folder)


def sales_project(folder):
    """Daily sales from 1 January 2023 to 14 May 2024."""
    chance = random.Random(1)
    rows = [
        [date(2023, 1, 1) + timedelta(day), region, chance.choice(PRODUCTS), chance.randrange(9000, 99000) / 100]
        for day in range(500)
        for region in REGIONS
    ]
    metrics = {"revenue": {"agg": "sum", "column": "amount", "unit": "USD"}}
    return write_project(
        folder, ["day", "region", "product", "amount"], rows, metrics=metrics, dimensions=["region", "product"]
    )


def write_cases(project, cases, **settings):
    path = project.root / "evals" / "cases.yaml"
    path.parent.mkdir(exist_ok=True)
    path.write_text(yaml.safe_dump({"version": 1, "repeats": 1, **settings, "cases": cases}), "utf-8")
    return path


def monthly_cases(count):
    months = [date(2023, month, 1) for month in range(1, count + 1)]
    return [
        {
            "id": f"{month:%b}",
            "question": f"What was revenue in {month:%B %Y}?",
            "query": {"metric": "revenue", "period": f"{month:%Y-%m}"},
        }
        for month in months
    ]


def add_sale(project, row="2024-05-15,North,Anvil,100.00"):
    with (project.root / "data.csv").open("a", encoding="utf-8") as file:
        file.write(row + "\n")
