"""What an agent gives back."""

from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import BaseModel

from grounding_kit.payload import NOT_FOUND, Payload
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
    body: str
    model: str
    footer: str = ""
    """Added by code: how the question was read, `as_of`, the source, notes and the closing line."""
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

    @property
    def text(self) -> str:
        """What the reader sees."""
        return f"{self.body}\n\n{self.footer}" if self.footer else self.body

    @property
    def exit_code(self) -> int:
        if any(payload.status == "ok" for payload in self.evidence) and not self.body.startswith(NOT_FOUND):
            return 0
        return max(
            [int(NOT_FOUND in self.body), *(payload.exit_code for payload in self.evidence if payload.exit_code > 2)]
        )

    def __str__(self) -> str:
        return self.text
