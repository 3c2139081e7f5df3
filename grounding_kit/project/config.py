"""The shape of `grounding.yaml`."""

from typing import Literal

from pydantic import Field

from grounding_kit.metrics.definitions import Definitions
from grounding_kit.project.agents import AgentSpec
from grounding_kit.project.serving import ServerSpec
from grounding_kit.tools.settings import Guards, Limits, PythonLimits
from grounding_kit.tools.specs import LookupSpec, RemoteSpec, RunSqlSpec

CONFIG_FILE = "grounding.yaml"


class ProjectConfig(Definitions):
    version: Literal[1]
    name: str
    agents: dict[str, AgentSpec] = {}
    """The first is the default."""
    server: ServerSpec = Field(default_factory=ServerSpec)
    limits: Limits = Field(default_factory=Limits)
    guards: dict[str, Guards] = {}
    """By tool. They hold beside any that `tools.py` gives it."""
    audit_log: str | None = ".grounding/audit.jsonl"
    """The file to which each call is appended. `null` keeps no record."""
    lookups: dict[str, LookupSpec] = {}
    """Tools that run a parameterised SQL statement or HTTP request."""
    remote_tools: dict[str, RemoteSpec] = {}
    """Tools of other MCP servers."""
    run_sql: RunSqlSpec = Field(default_factory=RunSqlSpec)
    run_python: PythonLimits = Field(default_factory=PythonLimits)
