"""`grounding-kit add`"""

from typing import Annotated

import typer

from grounding_kit.cli import source_flags as flag
from grounding_kit.cli.options import JsonOption, ProjectOption, on_terminal, print_json
lazy from grounding_kit.cli.review import agree, summary, tell_secrets
lazy from grounding_kit.project.project import Project
lazy from grounding_kit.scaffold.extend import extend_project
lazy from grounding_kit.scaffold.proposal import propose
lazy from grounding_kit.scaffold.request import Request


def command(
    source: Annotated[str, typer.Option("--from", metavar="SOURCE", help=flag.SOURCE_HELP)],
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
    folder: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add a source and its metrics to a project. Comments and edits in grounding.yaml stay.

    \b
    Example:
      grounding-kit add --from refunds.csv --metric 'refunds=sum(Amount)'
    """
    project = Project.open(folder)
    request = Request(
        source, adapter, table, time, metrics or (), dimensions or (), without or (),
        date_order, decimal, encoding, options or (),
    )  # fmt: skip
    ask = on_terminal() and not yes
    proposal = agree(request, lambda asked: propose(asked, project.context, project.config), ask=ask)
    extend_project(project, proposal)
    tell_secrets(proposal)
    if as_json:
        print_json({"project": project.root, **summary(proposal)})
    else:
        typer.echo(f"Added {proposal.name} to grounding.yaml. To put its metrics in the eval set, run:")
        typer.echo("  grounding-kit eval generate")
