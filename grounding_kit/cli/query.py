"""`grounding-kit query`."""

from pathlib import Path
from typing import Annotated

import typer

from grounding_kit.cli.options import JsonOption, ProjectOption, TodayOption, print_json, tell
from grounding_kit.errors import QueryError
lazy from grounding_kit.cli.export import refuse_sources, write_table
lazy from grounding_kit.cli.figures import show_payload
lazy from grounding_kit.metrics.query import MetricQuery
lazy from grounding_kit.project.project import Project


def command(
    metric: Annotated[str, typer.Argument(metavar="METRIC", help="A metric's name, label or synonym.")],
    period: Annotated[
        str | None,
        typer.Option(
            metavar="TEXT", help="Such as 'last month', 'Q3 2026', ytd or 2026-01-05..2026-02-10. Default: all."
        ),
    ] = None,
    where: Annotated[
        list[str] | None,
        typer.Option(metavar="DIM=VALUE", help="Or DIM!=VALUE. Repeatable; the same DIM twice means either."),
    ] = None,
    by: Annotated[
        list[str] | None, typer.Option(metavar="DIM", help="Repeatable; also day, week, month, quarter or year.")
    ] = None,
    compare: Annotated[str | None, typer.Option(metavar="TEXT", help="previous, 'year ago', or a period.")] = None,
    top: Annotated[int | None, typer.Option(metavar="N", help="Only the N largest groups.")] = None,
    bottom: Annotated[int | None, typer.Option(metavar="N", help="Only the N smallest groups.")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show the SQL.")] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Also write a .csv or .xlsx file.")
    ] = None,
    project: ProjectOption = None,
    as_json: JsonOption = False,
    today: TodayOption = None,
) -> None:
    """Print one metric's figure, with no model.

    Example: grounding-kit query revenue --period "last month" --where region=emea --compare previous
    """
    wanted, unwanted = _filters(where or [])
    query = MetricQuery(
        metric=metric,
        period=period,
        where=wanted,
        where_not=unwanted,
        by=[name.strip() for names in by or [] for name in names.split(",")],
        compare=compare,
        top=top,
        bottom=bottom,
    )
    opened = Project.open(project)
    payload = opened.metrics.query(query, today=today, explain=explain)
    if output and payload.status == "ok":
        refuse_sources(opened, output)
        write_table(payload, output)
        tell(f"Wrote {output}")
    if as_json:
        print_json(payload)
    else:
        show_payload(payload)
    raise typer.Exit(payload.exit_code)


def _filters(conditions: list[str]) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    wanted: dict[str, list[str]] = {}
    unwanted: dict[str, list[str]] = {}
    for condition in conditions:
        name, equals, value = condition.partition("=")
        if not (equals and name.strip("! ")):
            raise QueryError(f"Cannot read --where {condition!r}. Write it as DIM=VALUE or DIM!=VALUE.")
        (unwanted if name.endswith("!") else wanted).setdefault(name.removesuffix("!").strip(), []).append(value)
    return wanted, unwanted
