"""The shape of `grounding.yaml`."""

from typing import Literal

from grounding_kit.metrics.definitions import Definitions
from grounding_kit.project.agents import AgentSpec


class ProjectConfig(Definitions):
    version: Literal[1]
    name: str
    agents: dict[str, AgentSpec] = {}
    """The first is the default."""
