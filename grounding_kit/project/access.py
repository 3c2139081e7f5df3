"""What each client of the server may call and see."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from grounding_kit.errors import AmbiguousData, ConfigError, DataError
from grounding_kit.metrics.query import Scope
from grounding_kit.project.catalog import STANDARD_TOOLS
from grounding_kit.project.config import CONFIG_FILE
from grounding_kit.project.serving import TokenSpec
from grounding_kit.settings import did_you_mean
from grounding_kit.tools.contract import Caller, Tool
from grounding_kit.tools.metric_tools import dimensions_of, query_metric
from grounding_kit.tools.toolbox import Toolbox
lazy from grounding_kit.project.project import Project

DEFAULT_VARIABLE = "GROUNDING_TOKEN"
SHORTEST_TOKEN = 16
_MAKE_ONE = 'Make one with: python -c "import secrets; print(secrets.token_urlsafe())"'


@dataclass(frozen=True, eq=False)
class Grant:
    name: str
    toolbox: Toolbox
    scope: Scope = field(default_factory=dict)


def local_grant(project: Project) -> Grant:
    """Whoever can start the server could read its files anyway."""
    return Grant("stdio", project.toolbox())


def token_grant(project: Project, name: str, token: TokenSpec) -> Grant:
    where = f"{CONFIG_FILE}, server.tokens.{name}"
    dimensions = dimensions_of(project.config)
    for dimension in token.where:
        if dimension not in dimensions:
            raise ConfigError(
                f"{where}.where: there is no dimension {dimension!r}. {did_you_mean(dimension, dimensions)}"
            )
    toolbox = project.toolbox(_tools_of(token, project.catalog.served(), where))
    return Grant(name, toolbox.replacing(partial(_confined, project)) if token.where else toolbox, token.scope)


def _confined(project: Project, tool: Tool) -> Tool:
    """The usual description, and an error about a bad cell, quote values from all of the data."""
    if tool.name not in STANDARD_TOOLS:
        return tool

    def run(arguments: Any, caller: Caller) -> Any:
        with suppress(DataError):
            result = tool.function(arguments, caller)
            if getattr(result, "reason", None) not in (DataError.reason, AmbiguousData.reason):
                return result
        raise DataError("The source holds a value that does not fit. Its owner can find it with: grounding-kit check")

    description = query_metric(project.metrics).description if tool.name == "query_metric" else tool.description
    return replace(tool, description=description, function=run)


def _tools_of(token: TokenSpec, served: list[str], where: str) -> list[str]:
    if token.tools is None:
        return [name for name in served if not token.where or name in STANDARD_TOOLS]
    for name in token.tools:
        if name not in served:
            raise ConfigError(f"{where}.tools: {name!r} is not among server.tools. {did_you_mean(name, served)}")
    if token.where and "run_sql" in token.tools:
        raise ConfigError(f"{where}: run_sql reads every row, so a token with `where` cannot have it. Remove one.")
    return token.tools


def grants_by_secret(project: Project) -> dict[str, Grant]:
    grants: dict[str, Grant] = {}
    tokens = project.config.server.tokens or {"default": TokenSpec(secret=f"${{{DEFAULT_VARIABLE}}}")}
    for name, token in tokens.items():
        secret = _secret_of(project, token)
        if secret in grants:
            raise ConfigError(f"The tokens {grants[secret].name} and {name} have the same secret. {_MAKE_ONE}")
        grants[secret] = token_grant(project, name, token)
    return grants


def _secret_of(project: Project, token: TokenSpec) -> str:
    try:
        secret = project.environment.expand(token.secret).strip()
    except ConfigError as error:
        raise ConfigError(f"Serving over HTTP needs a bearer token. {error} {_MAKE_ONE}") from None
    if len(secret) < SHORTEST_TOKEN or not secret.isascii():
        raise ConfigError(f"{token.secret} must be at least {SHORTEST_TOKEN} ASCII characters long. {_MAKE_ONE}")
    return secret
