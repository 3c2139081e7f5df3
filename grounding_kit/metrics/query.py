"""What can be asked of a metric."""

from collections.abc import Mapping, Sequence

from grounding_kit.errors import GroundingError
from grounding_kit.settings import Settings

Scope = Mapping[str, Sequence[str]]
"""The only values of some dimensions that a caller may see."""


class MetricQuery(Settings):
    metric: str
    period: str | None = None
    where: dict[str, list[str]] = {}
    where_not: dict[str, list[str]] = {}
    by: list[str] = []
    compare: str | None = None
    top: int | None = None
    bottom: int | None = None


class NoFigure(GroundingError):
    """The data has no answer. It becomes a `not_found` payload."""

    exit_code = 1

    def __init__(self, reason: str, message: str, suggestions: Sequence[str] = ()) -> None:
        super().__init__(message, reason=reason, suggestions=suggestions)
