"""`grounding-kit check`"""

from collections import Counter
from collections.abc import Iterator

import typer

from grounding_kit.cli.options import JsonOption, OfflineOption, ProjectOption, TodayOption, print_json, printable
from grounding_kit.errors import ConfigError
from grounding_kit.secrets import REFERENCE, redact
lazy from grounding_kit.agent.models import choose_model
lazy from grounding_kit.project.check import Finding
lazy from grounding_kit.project.project import Project


def command(
    project: ProjectOption = None,
    today: TodayOption = None,
    offline: OfflineOption = False,
    as_json: JsonOption = False,
) -> None:
    """Check the config, tools, agents, sources, freshness and known values, with no model.

    Example: grounding-kit check --project sales-agent
    """
    opened = Project.open(project)
    report = opened.check(today=today)
    report.findings.extend(_unusable_models(opened))
    if as_json:
        print_json({"ok": report.ok, "checks": report.findings})
    else:
        counts = Counter(finding.status for finding in report.findings)
        typer.echo(
            f"{printable(str(report))}\n\n" + ", ".join(f"{count} {status}" for status, count in counts.items()) + "."
        )
    raise typer.Exit(report.exit_code)


def _unusable_models(project: Project) -> Iterator[Finding]:
    """A key or a variable may be set only where the agent runs, so neither is needed here."""
    for name, spec in project.config.agents.items():
        if not REFERENCE.search(f"{spec.model} {spec.base_url}"):
            try:
                choose_model(spec.model, spec.base_url, "-", project.environment)
            except ConfigError as error:
                yield Finding(f"model of agent {name}", "failed", redact(str(error)), error.exit_code)
