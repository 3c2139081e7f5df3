"""Agents that answer only from a team's own data, with `as_of` and `data_source` on every figure."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from grounding_kit.errors import GroundingError as GroundingError
    from grounding_kit.payload import Payload as Payload
    from grounding_kit.project.project import Project as Project

# Loaded on first use, so that a command pays only for what it runs.
_HOMES = {
    "GroundingError": "errors",
    "Payload": "payload",
    "Project": "project.project",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
