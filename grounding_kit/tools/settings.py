"""How limits and guards are written in `grounding.yaml`."""

from decimal import Decimal
from typing import Annotated

from pydantic import Field

from grounding_kit.settings import Settings

Seconds = Annotated[float, Field(gt=0, le=86_400)]
RowCount = Annotated[int, Field(ge=1)]
ByteCount = Annotated[int, Field(ge=2_000)]


class Limits(Settings):
    """What every call is held to, unless the tool has a limit of its own."""

    seconds: Seconds = 60
    rows: RowCount = 1_000
    bytes: ByteCount = 40_000
    """Of one payload's JSON."""


class Guards(Settings):
    """What one tool is held to, whatever the model says."""

    allowed: dict[str, list[str]] = {}
    """By argument, the only values it may have."""
    approve: bool = False
    """Ask a person before every call."""
    approve_above: dict[str, Decimal] = {}
    """Ask a person when an argument, or a product such as `quantity * price`, is larger than this."""
    seconds: Seconds | None = None
    rows: RowCount | None = None
    bytes: ByteCount | None = None


class PythonLimits(Settings):
    """What one piece of `run_python` code may use."""

    seconds: Seconds = 5
    megabytes: Annotated[int, Field(ge=1)] = 128
