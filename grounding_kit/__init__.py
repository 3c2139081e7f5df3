"""Agents that answer only from a team's own data, with `as_of` and `data_source` on every figure."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from grounding_kit.agent.agent import Agent as Agent
    from grounding_kit.agent.answer import Answer as Answer
    from grounding_kit.agent.judgement import Judgement as Judgement
    from grounding_kit.errors import ConfigError as ConfigError
    from grounding_kit.errors import DataError as DataError
    from grounding_kit.errors import GroundingError as GroundingError
    from grounding_kit.errors import ModelUnreachable as ModelUnreachable
    from grounding_kit.errors import QueryError as QueryError
    from grounding_kit.errors import SourceUnreachable as SourceUnreachable
    from grounding_kit.payload import Payload as Payload
    from grounding_kit.project.project import Project as Project
    from grounding_kit.sources.http.client import HttpClient as HttpClient
    from grounding_kit.tools.contract import Caller as Caller
    from grounding_kit.tools.contract import tool as tool
    from grounding_kit.tools.toolbox import Toolbox as Toolbox

# Loaded on first use, so that a command pays only for what it runs.
_HOMES = {
    "Agent": "agent.agent",
    "Answer": "agent.answer",
    "Caller": "tools.contract",
    "ConfigError": "errors",
    "DataError": "errors",
    "GroundingError": "errors",
    "HttpClient": "sources.http.client",
    "Judgement": "agent.judgement",
    "ModelUnreachable": "errors",
    "Payload": "payload",
    "Project": "project.project",
    "QueryError": "errors",
    "SourceUnreachable": "errors",
    "Toolbox": "tools.toolbox",
    "tool": "tools.contract",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
