"""`grounding-kit describe`."""

from typing import Any

import typer

from grounding_kit.cli.columns import aligned, one_line
from grounding_kit.cli.options import JsonOption, ProjectOption, TodayOption, print_json
lazy from grounding_kit.cli.figures import footer, show_failure
lazy from grounding_kit.project.project import Project

_VALUES_WIDTH = 60


def command(project: ProjectOption = None, as_json: JsonOption = False, today: TodayOption = None) -> None:
    """List the metrics, the dimensions and what the data covers.

    Example: grounding-kit describe --json
    """
    payload = Project.open(project).metrics.describe(today=today)
    if as_json:
        print_json({"metrics": [], "dimensions": []} | payload.to_dict() if payload.status == "ok" else payload)
    elif payload.status != "ok":
        show_failure(payload)
    else:
        fields = dict(payload)
        sections = [lines for source in fields["sources"] for lines in _sections(source, fields)]
        sections = sections or [["This project has no metrics. List its tools with: grounding-kit tools"]]
        typer.echo("\n\n".join("\n".join(lines) for lines in [*sections, footer(payload)]))
    raise typer.Exit(payload.exit_code)


def _sections(source: dict[str, Any], fields: dict[str, Any]) -> list[list[str]]:
    metrics, dimensions = (
        [each for each in fields[kind] if each["source"] == source["name"]] for kind in ("metrics", "dimensions")
    )
    covers = (
        f"{source['first']} to {source['last']}, by {source['grain']} ({source['time']})"
        if "first" in source
        else "no dates"
    )
    tables = [
        [["Metric", "Definition", "Unit", "Description"]]
        + [[each["name"], _definition(each), each.get("unit", ""), each.get("description", "")] for each in metrics],
        [["Dimension", "Column", "Values"]] + [[each["name"], each["column"], _values(each)] for each in dimensions],
    ]
    return [[one_line(f"{source['data_source']}: {covers}")], *(aligned(table) for table in tables if table[1:])]


def _definition(metric: dict[str, Any]) -> str:
    if metric["agg"] in ("ratio", "derived"):
        return str(metric.get("expr") or f"{metric['numerator']} / {metric['denominator']}")
    arguments = [metric["column"] or metric.get("expr", "rows"), metric.get("percentile")]
    call = f"{metric['agg']}({', '.join(str(each) for each in arguments if each is not None)})"
    return f"{call} where {metric['filter']}" if "filter" in metric else call


def _values(dimension: dict[str, Any]) -> str:
    values = ", ".join([*dimension.get("values", []), *["…"] * dimension.get("more_values", False)])
    return values if len(values) <= _VALUES_WIDTH else values[:_VALUES_WIDTH].rsplit(", ", 1)[0] + ", …"
