"""`grounding-kit demo`"""

from datetime import date, timedelta
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from grounding_kit.cli.options import (
    BaseUrlOption,
    JsonOption,
    ModelOption,
    OfflineOption,
    TodayOption,
    printable,
    tell,
)
lazy from grounding_kit.agent.agent import Agent
lazy from grounding_kit.cli.eval import run_and_report
lazy from grounding_kit.metrics.definitions import Definitions
lazy from grounding_kit.project.project import Project
lazy from grounding_kit.scaffold import sample
lazy from grounding_kit.scaffold.bundled import write_tree
lazy from grounding_kit.scaffold.create import Choices, create_example, create_project
lazy from grounding_kit.scaffold.proposal import propose
lazy from grounding_kit.scaffold.request import Request
lazy from grounding_kit.scaffold.site import Site

_QUESTION = "What was EMEA revenue last month?"
_CASES = 14


def command(
    folder: Annotated[Path | None, typer.Argument(metavar="[DIR]", help="Default: grounding-demo.")] = None,
    example: Annotated[
        str | None, typer.Option("--example", metavar="NAME", help="A shipped example, such as market-analyst.")
    ] = None,
    offline: OfflineOption = False,
    limit: Annotated[int, typer.Option("--limit", metavar="N", min=1, help="How many cases to run.")] = _CASES,
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
    today: TodayOption = None,
    as_json: JsonOption = False,
) -> None:
    """Scaffold a project on invented sales, then compare the same model bare and grounded.

    \b
    Examples:
      grounding-kit demo
      grounding-kit demo --example market-analyst --offline
    """
    folder = folder or next(path for path in map(_default_folder, count(1)) if not path.exists())
    project = _scaffold(folder, example, today)
    tell(f"Created {folder}, " + (f"a copy of the {example} example." if example else "on invented sales."))
    if not example:
        _show_one_answer(project, model, base_url, today)
    tell("\nThe same model now answers the eval's questions, both bare and with tools.")
    repeats = None if example else 1  # An example's cases say how often they are asked.
    run_and_report(project, model=model, base_url=base_url, today=today, limit=limit, repeats=repeats, as_json=as_json)


def _default_folder(number: int) -> Path:
    return Path("grounding-demo" if number == 1 else f"grounding-demo-{number}")


def _scaffold(folder: Path, example: str | None, today: date | None) -> Project:
    with Site(folder) as site:
        if example:
            return create_example(site, example, Choices(today=today))
        site.claim([sample.FILE])
        write_tree(site.root, {sample.FILE: sample.synthetic_orders((today or date.today()) - timedelta(1))})
        proposal = propose(Request(str(site.root / sample.FILE)), site.context, Definitions())
        return create_project(site, proposal, Choices(today=today))


def _show_one_answer(project: Project, model: str | None, base_url: str | None, today: date | None) -> None:
    tell(f'\n$ grounding-kit ask "{_QUESTION}"')
    tell(printable(Agent(project, model=model, base_url=base_url, today=today).ask(_QUESTION).text))
