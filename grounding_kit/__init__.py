"""Agents that answer only from a team's own data, with `as_of` and `data_source` on every figure."""

lazy from grounding_kit.agent.agent import Agent
lazy from grounding_kit.agent.answer import Answer
lazy from grounding_kit.agent.judgement import Judgement
lazy from grounding_kit.errors import (
    ConfigError,
    DataError,
    GroundingError,
    ModelUnreachable,
    QueryError,
    SourceUnreachable,
)
lazy from grounding_kit.payload import Payload
lazy from grounding_kit.project.project import Project
lazy from grounding_kit.sources.http.client import HttpClient
lazy from grounding_kit.tools.contract import Caller, tool
lazy from grounding_kit.tools.toolbox import Toolbox

__all__ = [
    "Agent",
    "Answer",
    "Caller",
    "ConfigError",
    "DataError",
    "GroundingError",
    "HttpClient",
    "Judgement",
    "ModelUnreachable",
    "Payload",
    "Project",
    "QueryError",
    "SourceUnreachable",
    "Toolbox",
    "tool",
]
