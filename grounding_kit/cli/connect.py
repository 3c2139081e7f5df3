"""`grounding-kit connect`"""

from typing import Annotated, Literal
lazy import os

import typer
lazy from dotenv import dotenv_values

from grounding_kit.cli.options import JsonOption, ProjectOption, print_json, tell
lazy from grounding_kit.project.project import Project
lazy from grounding_kit.secrets import REFERENCE
lazy from grounding_kit.server.clients import CONFIG_FILES, client_config


def command(
    client: Annotated[
        Literal["claude-desktop", "claude-code", "cursor", "vscode"], typer.Argument()
    ] = "claude-desktop",
    url: Annotated[
        str | None, typer.Option(help="Reach a running `serve --http` instead of starting a server.")
    ] = None,
    token_variable: Annotated[
        str, typer.Option(metavar="NAME", help="With --url, the variable that holds the client's token.")
    ] = "GROUNDING_TOKEN",
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print the JSON that connects an MCP client to this project. It holds no secret.

    Example: grounding-kit connect claude-code > .mcp.json
    """
    opened = Project.open(project)
    print_json(client_config(opened, client, url, token_variable))
    tell(f"Add this to {CONFIG_FILES[client]}, then restart the client.")
    if not url and (variables := _only_in_shell(opened)):
        tell(
            f"The client will not see your shell's variables. Put {', '.join(variables)} in {opened.environment.file}."
        )


def _only_in_shell(project: Project) -> list[str]:
    used = {match[1] for match in REFERENCE.finditer(project.config.model_dump_json(exclude={"agents", "server"}))}
    return sorted(used.intersection(os.environ).difference(dotenv_values(project.environment.file)))
