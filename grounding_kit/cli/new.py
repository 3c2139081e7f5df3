"""`grounding-kit new`"""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from grounding_kit.cli import source_flags as flag
from grounding_kit.cli.options import (
    BaseUrlOption,
    JsonOption,
    ModelOption,
    TodayOption,
    on_terminal,
    print_json,
    printable,
    tell,
)
from grounding_kit.errors import ConfigError
lazy from grounding_kit.cli.review import agree, summary, tell_secrets
lazy from grounding_kit.metrics.definitions import Definitions
lazy from grounding_kit.scaffold.create import Choices, create_example, create_project, values_written
lazy from grounding_kit.scaffold.proposal import propose
lazy from grounding_kit.scaffold.request import Request
lazy from grounding_kit.scaffold.site import Site


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.", show_default=False)],
    source: Annotated[str | None, typer.Option("--from", metavar="SOURCE", help=flag.SOURCE_HELP)] = None,
    example: Annotated[
        str | None, typer.Option("--example", metavar="NAME", help="A shipped example, such as market-analyst.")
    ] = None,
    yes: flag.Yes = False,
    table: flag.Table = None,
    time: flag.Time = None,
    metrics: flag.Metrics = None,
    dimensions: flag.Dimensions = None,
    without: flag.Without = None,
    date_order: flag.Order = None,
    decimal: flag.Decimal = None,
    encoding: flag.Encoding = None,
    adapter: flag.Adapter = None,
    options: flag.Options = None,
    template: Annotated[
        str | None, typer.Option("--template", metavar="URL_OR_DIR", help="Your company's own copier template.")
    ] = None,
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
    today: TodayOption = None,
    as_json: JsonOption = False,
) -> None:
    """Scaffold a project from a source: definitions, an agent, an MCP server and an eval.

    \b
    Examples:
      grounding-kit new sales-agent --from orders.csv
      grounding-kit new stock --from stock.xlsx --table Counts --metric 'stock=last(On hand)'
      grounding-kit new analyst --example market-analyst
    """
    choices = Choices(template, model, base_url, today)
    request = Request(
        source or "", adapter, table, time, metrics or (), dimensions or (), without or (),
        date_order, decimal, encoding, options or (),
    )  # fmt: skip
    if example and (request != Request("") or model or base_url):
        raise ConfigError("An example brings its own source and agents. Give --example without the flags for those.")
    if example:
        _from_example(folder, example, choices, as_json)
    elif source:
        _from_source(folder, request, choices, ask=on_terminal() and not yes, as_json=as_json)
    else:
        raise ConfigError("Name the data with --from SOURCE, or an example with --example NAME.")


def _from_source(folder: Path, request: Request, choices: Choices, *, ask: bool, as_json: bool) -> None:
    with Site(folder, request.source) as site:
        proposal = agree(request, lambda asked: propose(asked, site.context, Definitions()), ask=ask)
        project = create_project(site, proposal, choices)
    written = values_written(project)
    tell_secrets(proposal)
    tell("Files that git will commit hold your column names and the proposal above.")
    tell("The questions in evals/cases.yaml name some periods" + (", and these values:" if written else "."))
    for dimension, values in written.items():
        tell(printable(f"  {dimension}: {', '.join(values)}"))
    if as_json:
        print_json({"project": project.root, **summary(proposal), "values_written": written})
        return
    name, metric = next(iter(proposal.metrics.items()))
    group = "month" if proposal.source.time else next(iter(proposal.source.dimensions), None)
    query = f"query {shlex.quote(name)}" + (f" --by {group}" if group else "")
    question = f"Show {(metric.label or name).lower()}" + (f" by {group.replace('_', ' ')}" if group else "")
    _next_steps(folder, [query, f"ask {shlex.quote(question)}", "eval run"])


def _from_example(folder: Path, name: str, choices: Choices, as_json: bool) -> None:
    with Site(folder) as site:
        project = create_example(site, name, choices)
    if as_json:
        print_json({"project": project.root, "example": name})
    else:
        _next_steps(folder, ["check"])
        typer.echo("Its README.md walks through the rest.")


def _next_steps(folder: Path, commands: list[str]) -> None:
    typer.echo(f"Created {folder}. Next:\n  cd {shlex.quote(str(folder))}")
    for each in commands:
        typer.echo(f"  grounding-kit {each}")
