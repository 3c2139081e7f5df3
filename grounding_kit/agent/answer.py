"""What an agent gives back."""

from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import BaseModel

from grounding_kit.payload import Payload
from grounding_kit.verify import Claim


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: dict[str, Any]
    payload: Payload


@dataclass(frozen=True)
class Draft:
    """Text that the gate stopped. It is for traces and evals, never for the reader."""

    text: str
    reason: str


@dataclass
class Answer:
    text: str
    """What the reader sees."""
    model: str
    written_by: Literal["model", "code"] = "model"
    calls: list[Call] = field(default_factory=list)
    evidence: list[Payload] = field(default_factory=list)
    """This question's payloads, and earlier ones of the conversation that the text relies on."""
    claims: list[Claim] = field(default_factory=list)
    stopped_drafts: list[Draft] = field(default_factory=list)
    output: BaseModel | None = None
    seconds: float = 0.0
    input_tokens: int = 0
    output_tokens: int = 0
