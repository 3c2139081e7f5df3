"""What the verifier gives back."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Claim:
    """One checkable part of a text, at `text[start:end]`, with the fact that supports it or the reason none does."""

    text: str
    start: int
    end: int
    kind: str
    """One of amount, date, direction, comparison, multiple, ranking, coverage, citation and note."""
    supported: bool
    fact: str | None = None
    reason: str | None = None
    payload: int | None = None
    """The supporting payload's place in the evidence."""
    field: str | None = None
    """For a structured output, the path of the field that holds the claim."""


@dataclass(frozen=True)
class Verdict:
    verified: bool
    claims: list[Claim] = field(default_factory=list)

    @property
    def failures(self) -> list[Claim]:
        return [claim for claim in self.claims if not claim.supported]
