"""Everything about a project that can be tried with no model."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Literal

from grounding_kit.errors import ConfigError, GroundingError, Unreachable
from grounding_kit.metrics.display import format_value
from grounding_kit.project.access import token_grant
from grounding_kit.project.agents import AgentSpec
from grounding_kit.project.catalog import BUILT_IN
from grounding_kit.project.config import CONFIG_FILE
from grounding_kit.project.overview import remember_overview
from grounding_kit.secrets import redact
lazy from grounding_kit.project.project import Project

Status = Literal["ok", "warning", "failed"]
Outcomes = Iterator[tuple[Status, str]]
_STATUS_OF_AGE: dict[str, Status] = {"fresh": "ok", "warn": "warning", "error": "failed"}


@dataclass(frozen=True)
class Finding:
    subject: str
    status: Status
    message: str
    exit_code: int = 0

    def __str__(self) -> str:
        return f"{self.status:<8}{self.subject}: {self.message}"


@dataclass(frozen=True)
class Report:
    findings: list[Finding]

    @property
    def ok(self) -> bool:
        return self.exit_code == 0

    @property
    def exit_code(self) -> int:
        """That of the first failure."""
        return next((finding.exit_code for finding in self.findings if finding.exit_code), 0)

    def __repr__(self) -> str:
        return "\n".join(map(str, self.findings))


def check_project(project: Project, today: date | None) -> Report:
    return _Checker(project, today).report()


class _Checker:
    """What rests on something that failed is skipped, so that each fault is reported once."""

    def __init__(self, project: Project, today: date | None) -> None:
        self._project, self._config, self._today = project, project.config, today
        self._findings: list[Finding] = []

    def report(self) -> Report:
        if self._passes(CONFIG_FILE, self._definitions):
            if self._passes("tools", self._catalog):
                self._check_bindings()
            self._check_data()
        return Report(self._findings)

    def _check_bindings(self) -> None:
        catalog = self._project.catalog
        listed = set(catalog.served()).union(*(spec.tools for spec in self._config.agents.values()))
        names = [name for name in catalog.names() if name in listed or name not in BUILT_IN]
        sound = [self._passes(f"tool {name}", partial(self._tool, name, name in listed)) for name in names]
        for name, spec in self._config.agents.items():
            self._passes(f"agent {name}", partial(self._agent, name, spec))
        if all(sound):
            self._passes("server", self._server)

    def _check_data(self) -> None:
        sources = {name: self._passes(f"source {name}", partial(self._source, name)) for name in self._config.sources}
        metrics = [name for name in self._config.metrics if sources[self._config.source_of(name)]]
        sound = [self._passes(f"metric {name}", partial(self._metric, name)) for name in metrics]
        if all([*sources.values(), *sound]):
            self._passes("known value", self._known_values)
            self._passes("server", self._scopes)
            with suppress(GroundingError):
                remember_overview(self._project)

    def _passes(self, subject: str, step: Callable[[], Outcomes]) -> bool:
        found = []
        try:
            for status, message in step():
                found.append(Finding(subject, status, redact(message), exit_code=int(status == "failed")))
        except GroundingError as error:
            found.append(Finding(subject, "failed", redact(str(error)), error.exit_code))
        self._findings += found
        return Report(found).ok

    def _definitions(self) -> Outcomes:
        yield "ok", f"defines {', '.join(self._project.metrics.definitions.metrics) or 'no metrics'}."

    def _catalog(self) -> Outcomes:
        self._project.toolbox([])
        own = [name for name in self._project.catalog.names() if name not in BUILT_IN]
        yield "ok", f"the project defines {', '.join(own) or 'none of its own'}."

    def _tool(self, name: str, listed: bool) -> Outcomes:
        self._project.toolbox([name]).schema(name)
        if not listed:
            yield "ok", "no agent and no server lists it, so only `call` can use it."

    def _agent(self, name: str, spec: AgentSpec) -> Outcomes:
        self._project.catalog.require(spec.tools, f"{CONFIG_FILE}, agents.{name}.tools")
        if spec.prompt:
            self._project.prompt(spec.prompt)
        if spec.output:
            self._project.output_model(spec.output)
        for pattern in spec.expand:
            try:
                re.compile(pattern)
            except re.error as error:
                raise ConfigError(f"{CONFIG_FILE}, agents.{name}.expand: {pattern!r} is no pattern: {error}.") from None
        yield "ok", f"has {', '.join(spec.tools) or 'no tools'}."

    def _server(self) -> Outcomes:
        served = self._project.catalog.require(self._project.catalog.served(), f"{CONFIG_FILE}, server.tools")
        for name, token in self._config.server.tokens.items():
            token_grant(self._project, name, token)
        yield "ok", f"offers {', '.join(served) or 'no tools'}."

    def _source(self, name: str) -> Outcomes:
        store = self._project.metrics
        coverage = store.coverage(name, today=self._today)
        for dimension in self._config.sources[name].dimensions:
            store.values(name, dimension, limit=1)
        span = f"runs from {coverage.first} to {coverage.last}" if coverage.first else f"is dated {coverage.as_of}"
        yield "ok", " ".join([f"{coverage.data_source} {span}.", *store.snapshot(name).notes])
        if age := store.freshness(name, today=self._today):
            yield _STATUS_OF_AGE[age.status], age.message

    def _metric(self, name: str) -> Outcomes:
        payload = self._project.query(name, today=self._today)
        if payload.status == "error":
            kind = Unreachable if payload.exit_code == Unreachable.exit_code else ConfigError
            raise kind(str(payload.error))
        if payload.reason in ("mixed_currencies", "stale_data"):
            yield "ok", "valid, with no total to show."
        elif payload.value is None:
            yield "warning", payload.error or " ".join(payload.notes)
        elif payload.value == 0 and (condition := self._config.metrics[name].filter):
            yield "warning", f"0 over all the data. Check the spelling and case of the values in: {condition}"
        else:
            yield "ok", f"{format_value(payload.value, payload.unit)} over all the data."

    def _known_values(self) -> Outcomes:
        for result in self._project.metrics.reconcile(today=self._today):
            yield ("ok" if result.ok else "failed"), result.message

    def _scopes(self) -> Outcomes:
        for name, token in self._config.server.tokens.items():
            for dimension, values in token.scope.items():
                sources = [source for source, spec in self._config.sources.items() if dimension in spec.dimensions]
                for value in values:
                    found = (
                        self._project.metrics.values(each, dimension, limit=1, scope={dimension: [value]})
                        for each in sources
                    )
                    if sources and not any(found):
                        yield "warning", f"the token {name} is limited to {dimension} {value!r}, which no row has."
