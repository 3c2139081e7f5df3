"""A loaded project: the entry to the Python API."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from pydantic import BaseModel

from grounding_kit.errors import ConfigError
from grounding_kit.metrics.query import MetricQuery
from grounding_kit.payload import Payload
from grounding_kit.project.agents import AgentSpec
from grounding_kit.project.config import CONFIG_FILE as CONFIG_FILE
from grounding_kit.project.config import ProjectConfig
from grounding_kit.secrets import Environment
from grounding_kit.settings import did_you_mean, read_settings
from grounding_kit.sources.spec import SourceContext
lazy from grounding_kit.metrics.store import MetricStore
lazy from grounding_kit.project.catalog import Catalog
lazy from grounding_kit.project.check import Report, check_project
lazy from grounding_kit.project.module import load_module
lazy from grounding_kit.tools.toolbox import Toolbox

STATE_FOLDER = ".grounding"
Filters = Mapping[str, str | Sequence[str]]


class Project:
    def __init__(self, root: Path, config: ProjectConfig) -> None:
        self.root = root
        self.config = config
        self.state = root / STATE_FOLDER
        self.environment = Environment(root)
        self.context = SourceContext(root, self.state / "cache", self.environment)

    @classmethod
    def open(cls, folder: Path | str | None = None) -> Self:
        """Open the project in `folder`, or the nearest one from the current folder upward. No source is touched."""
        root = find_root(folder)
        return cls(root, read_settings(root / CONFIG_FILE, ProjectConfig))

    @cached_property
    def metrics(self) -> MetricStore:
        return MetricStore(self.config, self.context)

    def query(
        self,
        metric: str,
        *,
        period: str | None = None,
        where: Filters | None = None,
        where_not: Filters | None = None,
        by: str | Sequence[str] = (),
        compare: str | None = None,
        top: int | None = None,
        bottom: int | None = None,
        today: date | None = None,
    ) -> Payload:
        """One metric's payload, with no model. A failure is a payload too."""
        query = MetricQuery(
            metric=metric,
            period=period,
            where={name: _as_list(values) for name, values in (where or {}).items()},
            where_not={name: _as_list(values) for name, values in (where_not or {}).items()},
            by=_as_list(by),
            compare=compare,
            top=top,
            bottom=bottom,
        )
        return self.metrics.query(query, today=today)

    @cached_property
    def module(self) -> ModuleType:
        """`tools.py`, which runs when this is first read."""
        return load_module(self.root)

    @cached_property
    def catalog(self) -> Catalog:
        return Catalog(self)

    def toolbox(self, names: Iterable[str] | None = None) -> Toolbox:
        """The named tools behind the project's guards; by default, those that its server offers."""
        return self.catalog.toolbox(self.catalog.served() if names is None else names)

    def defined(self, name: str) -> Any:
        """An object of `tools.py`, such as an agent's output model."""
        public = {key: value for key, value in vars(self.module).items() if not key.startswith("_")}
        if name not in public:
            raise ConfigError(f"{self.root / 'tools.py'} does not define {name!r}. {did_you_mean(name, public)}")
        return public[name]

    def check(self, *, today: date | None = None) -> Report:
        """Try the tools, agents, sources and known values, with no model."""
        return check_project(self, today)

    def prompt(self, file: str) -> str:
        try:
            return (self.root / file).read_text("utf-8-sig")
        except (OSError, UnicodeDecodeError) as error:
            raise ConfigError(f"Cannot read the agent's prompt, {self.root / file}, as UTF-8 text: {error}") from error

    def output_model(self, name: str) -> type[BaseModel]:
        model = self.defined(name)
        if not (isinstance(model, type) and issubclass(model, BaseModel)):
            raise ConfigError(f"The agent's output, {name!r} in tools.py, is not a pydantic model.")
        return model

    def agent_spec(self, name: str | None = None) -> AgentSpec:
        agents = self.config.agents
        if name is None:
            return next(iter(agents.values()), AgentSpec(tools=["query_metric"] if self.config.metrics else []))
        if name not in agents:
            raise ConfigError(f"{CONFIG_FILE} has no agent {name!r}. {did_you_mean(name, agents)}")
        return agents[name]


def find_root(folder: Path | str | None = None) -> Path:
    start = Path(folder or ".").resolve()
    for root in [start] if folder else [start, *start.parents]:
        if (root / CONFIG_FILE).is_file():
            return root
    raise ConfigError(
        f"There is no {CONFIG_FILE} in {start}{'' if folder else ' or above it'}. Name the project with "
        "--project DIR, or make one with: grounding-kit new DIR --from SOURCE"
    )


def _as_list(values: str | Sequence[str]) -> list[str]:
    return [values] if isinstance(values, str) else list(values)
