import json

import pytest
import yaml
from typer.testing import CliRunner

from grounding_kit.cli.app import build_app
from grounding_kit.project.project import Project
from tests.metrics.shops import ask

COLUMNS = {"day": "date", "Sales region": "text", "item": "integer", "Unit price": "decimal", "units": "integer"}
ROWS = [("2025-01-05", "North", 1, "2.50", 4), ("2025-01-09", "South", 2, "10", 1), ("2025-02-01", "North", 2, "9", 3)]
METRICS = {
    "revenue": {"agg": "sum", "expr": '"Unit price" * units', "unit": "EUR", "synonyms": ["sales"], "label": "Sales"},
    "northern": {"agg": "sum", "column": "units", "filter": "\"Sales region\" = 'North'"},
    "units": {"agg": "sum", "column": "units", "description": "Items sold"},
    "orders": {"agg": "count"},
    "kinds": {"agg": "count_distinct", "column": "items.kind"},
    "p90": {"agg": "percentile", "percentile": 90, "column": "Unit price"},
    "middle": {"agg": "median", "column": "Unit price"},
    "north_share": {"numerator": "northern", "denominator": "units", "unit": "%"},
    "rest": {"expr": "(units - northern) / orders"},
    "stock": {"agg": "last", "column": "units"},
}


def osi(*arguments):
    result = CliRunner().invoke(build_app(["osi"]), ["osi", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def saved(shop, name, config):
    (folder := shop.folder / name).mkdir()
    for source in config["sources"].values():
        source["location"] = str(shop.folder / source["location"]) if not shop.database else source["location"]
    (folder / "grounding.yaml").write_text("# Kept.\n" + yaml.safe_dump(config, sort_keys=False))
    return folder


def sql(text, dialect="ANSI_SQL"):
    return {"expression": {"dialects": [{"dialect": dialect, "expression": text}]}}


@pytest.fixture
def stocked(files):
    files.create("sales", COLUMNS, ROWS)
    files.create("items", {"id": "integer", "kind": "text"}, [(1, "Tea"), (2, "Cake")])
    return files


def test_a_round_trip_gives_the_same_figures(stocked):
    dimensions = {"region": "Sales region", "kind": "items.kind"}
    joins = {"items": {"key": "item", "references": "id"}}
    original = saved(stocked, "original", stocked.config(METRICS, dimensions=dimensions, joins=joins))
    bare = stocked.config({})
    bare["sources"]["sales"] |= {"dimensions": {}, "time": None}
    copy = saved(stocked, "copy", bare)

    exported = osi("export", "--project", original)
    assert "Metric stock: a level" in exported.stderr
    assert str(stocked.folder) not in exported.stdout
    (stocked.folder / "model.json").write_text(exported.stdout)
    imported = json.loads(osi("import", stocked.folder / "model.json", "--project", copy, "--json").stdout)

    assert (sorted(imported["metrics"]), imported["dropped"]) == (sorted(METRICS), [])
    assert (copy / "grounding.yaml").read_text().startswith("# Kept.\n")
    projects = [Project.open(original), Project.open(copy)]
    stocked.projects += projects
    for metric in METRICS:
        one, other = (ask(project, metric, period="2025-01", by=["region", "kind"]) for project in projects)
        assert one.status == "ok", one.error
        assert one.to_dict() == other.to_dict()


def test_an_export_has_the_standards_shape(stocked):
    folder = saved(stocked, "original", stocked.config({"units": METRICS["units"]}))
    document = json.loads(osi("export", "--project", folder).stdout)
    [metric] = document["semantic_model"][0]["metrics"]
    assert document["version"] == "0.1.1"
    assert metric.pop("custom_extensions")[0]["vendor_name"] == "COMMON"
    assert metric == {"name": "units", "description": "Items sold"} | sql("SUM(sales.units)")


def test_another_tools_model_is_read_and_what_is_dropped_is_named(stocked):
    fields = [
        {"name": "takings"} | sql('"Unit price" * units'),
        {"name": "shouted", "dimension": {"is_time": False}} | sql('UPPER("Sales region")'),
    ]
    metrics = [
        {"name": "per_unit", "ai_context": {"examples": ["?"]}} | sql("SUM(sales.takings) / NULLIF(SUM(units), 0)"),
        {"name": "large"} | sql("COUNT(*) FILTER (WHERE sales.units > 2)"),
        {"name": "spread"} | sql("STDDEV(sales.units)"),
        {"name": "cube"} | sql("[Measures].[Units]", "MDX"),
        {"name": "staff"} | sql("SUM(people.heads)"),
        {"name": "Units"} | sql("MAX(sales.units)"),
    ]
    datasets = [{"name": "sales", "source": "db.public.sales", "fields": fields}, {"name": "people", "source": "hr"}]
    model = {"name": "theirs", "datasets": datasets, "metrics": metrics}
    (stocked.folder / "model.yaml").write_text(yaml.safe_dump({"version": "0.1.1", "semantic_model": [model]}))
    folder = saved(stocked, "copy", stocked.config({"units": METRICS["units"]}))

    report = osi("import", stocked.folder / "model.yaml", "--project", folder).stderr

    for name in ("Dataset people", "sales.shouted", "Metric spread", "Metric cube", "Metric staff", "Metric Units"):
        assert f"{name}:" in report
    assert "per_unit: ai_context examples" in report
    stocked.projects.append(project := Project.open(folder))
    assert [float(ask(project, name).value) for name in ("per_unit", "large", "units")] == [5.875, 2, 8]
