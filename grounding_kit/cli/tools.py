"""`grounding-kit tools`"""

from typing import Annotated, Any, Literal

import typer

from grounding_kit.cli.options import JsonOption, ProjectOption, print_json
lazy from grounding_kit.project.project import Project
lazy from grounding_kit.tools.toolbox import Toolbox


def command(
    export: Annotated[
        Literal["openai", "anthropic", "gemini"] | None,
        typer.Option(help="Print the served tools' definitions in a provider's form."),
    ] = None,
    agent: Annotated[str | None, typer.Option(metavar="NAME", help="Only the tools of this agent.")] = None,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the project's tools and who may call each, or export them for another agent framework.

    Example: grounding-kit tools --export openai > tools.json
    """
    opened = Project.open(project)
    names = opened.agent_spec(agent).tools if agent else None
    if export:
        print_json(opened.toolbox(names).export(export))
        return
    toolbox = opened.toolbox(opened.catalog.names() if names is None else names)
    entries = [_entry(opened, toolbox, name) for name in toolbox.tools]
    if as_json:
        print_json({"tools": entries})
    else:
        typer.echo("\n\n".join(map(_paragraph, entries)))


def _entry(project: Project, toolbox: Toolbox, name: str) -> dict[str, Any]:
    return {
        "name": name,
        "description": toolbox.tools[name].description,
        "arguments": toolbox.schema(name),
        "read_only": toolbox.tools[name].read_only,
        "agents": [agent for agent, spec in project.config.agents.items() if name in spec.tools],
        "served": name in project.catalog.served(),
    }


def _paragraph(entry: dict[str, Any]) -> str:
    schema = entry["arguments"]
    arguments = ", ".join(name if name in schema.get("required", []) else f"{name}?" for name in schema["properties"])
    holders = [f"agent {agent}" for agent in entry["agents"]] + ["the server"] * entry["served"]
    summary = " ".join(entry["description"].split()).split(". ")[0].rstrip(".")
    return f"{entry['name']}({arguments})\n  {summary}.\n  Listed for: {', '.join(holders) or 'nobody'}"
