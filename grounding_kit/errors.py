"""The one exception tree. Each message names the place and the fix; each class carries its exit code.

GroundingError
├── ConfigError        grounding.yaml, tools.py or a flag needs a correction
├── QueryError         a query or a tool's arguments cannot be read
├── DataError          the source holds something that does not fit
│   └── AmbiguousData  only a person can settle it
├── LimitExceeded      past a stated limit of size, time or rate
├── Refused            a guard said no
└── Unreachable
    ├── SourceUnreachable
    └── ModelUnreachable
"""

from collections.abc import Sequence


class GroundingError(Exception):
    exit_code = 2
    reason = "failed"

    def __init__(self, message: str, *, reason: str | None = None, suggestions: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.reason = reason or self.reason
        self.suggestions = list(suggestions)


class ConfigError(GroundingError):
    reason = "invalid_config"


class QueryError(GroundingError):
    reason = "invalid_arguments"


class DataError(GroundingError):
    reason = "invalid_data"


class AmbiguousData(DataError):
    """`flag` with one of `choices` settles it, so a terminal user can be asked."""

    reason = "ambiguous_data"

    def __init__(self, problem: str, *, flag: str, choices: Sequence[str] = ()) -> None:
        options = " or ".join(f"{flag} {choice!r}" for choice in choices[:6]) or flag
        super().__init__(f"{problem} Settle it with {options}.", suggestions=choices)
        self.problem = problem
        self.flag = flag
        self.choices = list(choices)


class LimitExceeded(GroundingError):
    reason = "limit_exceeded"


class Refused(GroundingError):
    reason = "refused"


class Unreachable(GroundingError):
    exit_code = 3


class SourceUnreachable(Unreachable):
    reason = "source_unreachable"


class ModelUnreachable(Unreachable):
    reason = "model_unreachable"
