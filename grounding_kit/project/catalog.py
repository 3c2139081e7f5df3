"""Every tool that a project defines. Defining one grants nothing: a toolbox holds only those named for it."""

import dataclasses
from collections.abc import Callable, Iterable
from functools import cached_property, partial

from grounding_kit.errors import ConfigError
from grounding_kit.project.config import CONFIG_FILE
from grounding_kit.project.module import TOOLS_FILE
from grounding_kit.project.overview import tell_overview
from grounding_kit.settings import did_you_mean
from grounding_kit.tools import metric_tools
from grounding_kit.tools.audit import AuditLog
from grounding_kit.tools.contract import Declaration, Tool, declaration_of
from grounding_kit.tools.toolbox import Toolbox
from grounding_kit.tools.verify_answer import verify_answer
lazy from grounding_kit.project.project import Project
lazy from grounding_kit.tools.lookups import lookup_tool
lazy from grounding_kit.tools.remote import remote_tools
lazy from grounding_kit.tools.run_python import run_python
lazy from grounding_kit.tools.run_sql import run_sql_tool

Builders = dict[str, Callable[[], Tool]]
Named = list[tuple[str, Callable[[], Tool]]]
STANDARD_TOOLS = ("query_metric", "describe_metrics", "search_values", "verify_answer")
"""Served by default, and the only ones known to keep to a caller's scope."""
BUILT_IN = (*STANDARD_TOOLS, "run_sql", "run_python")


class Catalog:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._config = project.config

    @cached_property
    def _builders(self) -> Builders:
        builders = self._built_in()
        origins = {"lookups": self._lookups(), "remote_tools": self._remote(), TOOLS_FILE: self._declared()}
        for origin, named in origins.items():
            for name, build in named:
                if name in builders:
                    raise ConfigError(f"{origin} defines {name}, but another tool has that name. Rename it.")
                builders[name] = build
        return builders

    def names(self) -> list[str]:
        return list(self._builders)

    def served(self) -> list[str]:
        listed = self._config.server.tools
        return [name for name in STANDARD_TOOLS if name in self._builders] if listed is None else listed

    def toolbox(self, names: Iterable[str]) -> Toolbox:
        self.require(self._config.guards, f"{CONFIG_FILE}, guards")
        log = self._config.audit_log
        audit = AuditLog(self._project.root / self._project.environment.expand(log)) if log else None
        return Toolbox(map(self._build, self.require(names)), self._config.limits, audit)

    def require(self, names: Iterable[str], where: str = "") -> list[str]:
        names = list(dict.fromkeys(names))
        for name in names:
            if name not in self._builders:
                problem = f"{where}: there is no tool" if where else "There is no tool"
                raise ConfigError(f"{problem} {name!r}. {self._advice(name)}", reason="unknown_tool")
        return names

    def _advice(self, name: str) -> str:
        if name in BUILT_IN:
            return f"It needs sources, metrics or dimensions that {CONFIG_FILE} does not have."
        if callable(vars(self._project.module).get(name)):
            return f"{TOOLS_FILE} has a function of that name: put @tool above it."
        return did_you_mean(name, self._builders)

    def _build(self, name: str) -> Tool:
        tool, guards = self._builders[name](), self._config.guards.get(name)
        return dataclasses.replace(tool, guards=[*tool.guards, guards]) if guards else tool

    def _built_in(self) -> Builders:
        config, project = self._config, self._project
        builders: Builders = {}
        if config.metrics:
            builders["query_metric"] = lambda: metric_tools.query_metric(project.metrics, tell_overview(project))
            builders["describe_metrics"] = lambda: metric_tools.describe_metrics(project.metrics)
        if metric_tools.dimensions_of(config):
            builders["search_values"] = lambda: metric_tools.search_values(project.metrics)
        if config.sources:
            builders["run_sql"] = self._run_sql
        return builders | {"verify_answer": verify_answer, "run_python": self._run_python}

    def _lookups(self) -> Named:
        return [(name, partial(self._lookup, name)) for name in self._config.lookups]

    def _lookup(self, name: str) -> Tool:
        return lookup_tool(name, self._config.lookups[name], self._project.metrics, self._max_rows(name))

    def _remote(self) -> Named:
        if not self._config.remote_tools:
            return []

        servers = self._config.remote_tools.items()
        return [named for name, spec in servers for named in remote_tools(name, spec, self._project.context).items()]

    def _max_rows(self, name: str) -> int:
        guards = self._config.guards.get(name)
        return (guards and guards.rows) or self._config.limits.rows

    def _declared(self) -> Named:
        found = map(declaration_of, vars(self._project.module).values())
        declarations = {id(declaration): declaration for declaration in found if declaration}
        return [(declaration.name, partial(self._bind, declaration)) for declaration in declarations.values()]

    def _bind(self, declaration: Declaration) -> Tool:
        try:
            tool = declaration.bind({Project: self._project})
            tool.arguments.model_json_schema()
        except (NameError, TypeError, ValueError, RuntimeError) as error:
            problem = str(error).partition("\n")[0]
            raise ConfigError(
                f"{TOOLS_FILE}: the parameters of {declaration.name} cannot be read: {problem}"
            ) from error
        return tool

    def _run_sql(self) -> Tool:
        return run_sql_tool(self._config.run_sql, self._project.metrics, self._max_rows("run_sql"))

    def _run_python(self) -> Tool:
        return run_python(self._config.run_python)
