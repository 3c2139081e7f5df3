"""`grounding-kit update`"""

import difflib
from typing import Annotated

import typer

from grounding_kit.cli.options import JsonOption, ProjectOption, print_json, tell
lazy from grounding_kit.project.project import find_root
lazy from grounding_kit.scaffold.update import Change, plan_update


def command(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would change, and change nothing.")] = False,
    folder: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Bring a project to the installed template, keeping its edits. Exits 1 if a conflict is marked.

    \b
    Example:
      grounding-kit update --dry-run
    """
    plan = plan_update(find_root(folder))
    changes = plan.changes
    conflicts = [change.path for change in changes if change.action == "conflict"]
    if not dry_run:
        plan.apply()
    if as_json:
        listed = [{"path": change.path, "action": change.action} for change in changes]
        print_json({"dry_run": dry_run, "changes": listed, "conflicts": conflicts})
    else:
        _print(changes, dry_run)
    if conflicts and not dry_run:
        tell(f"Choose between the lines marked <<<<<<< and >>>>>>> in {', '.join(conflicts)}.")
    raise typer.Exit(1 if conflicts else 0)


def _print(changes: list[Change], dry_run: bool) -> None:
    for change in changes:
        typer.echo(f"{change.action:9}{change.path}")
        if dry_run:
            diff = difflib.unified_diff(change.before.splitlines(), change.after.splitlines(), n=1, lineterm="")
            typer.echo("".join(f"    {line}\n" for line in list(diff)[2:]), nl=False)
    if not changes:
        typer.echo("The project is up to date.")
    elif dry_run:
        typer.echo("Nothing was changed.")
    elif any(change.path.endswith(".whl") for change in changes):
        typer.echo("The kit in vendor/ changed, so install the project again.")
