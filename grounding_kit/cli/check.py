"""`grounding-kit check`"""

from collections import Counter

import typer

from grounding_kit.cli.options import JsonOption, OfflineOption, ProjectOption, TodayOption, print_json, printable


def command(
    project: ProjectOption = None,
    today: TodayOption = None,
    offline: OfflineOption = False,
    as_json: JsonOption = False,
) -> None:
    """Check the config, tools, agents, sources, freshness and known values, with no model.

    Example: grounding-kit check --project sales-agent
    """
    from grounding_kit.project.project import Project

    report = Project.open(project).check(today=today)
    if as_json:
        print_json({"ok": report.ok, "checks": report.findings})
    else:
        counts = Counter(finding.status for finding in report.findings)
        typer.echo(
            f"{printable(str(report))}\n\n" + ", ".join(f"{count} {status}" for status, count in counts.items()) + "."
        )
    raise typer.Exit(report.exit_code)
