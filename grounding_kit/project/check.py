"""Everything about a project that can be tried with no model."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    pass


@dataclass(frozen=True)
class Finding:
    subject: str
    status: Literal["ok", "warning", "failed"]
    message: str
    exit_code: int = 0

    def __str__(self) -> str:
        return f"{self.status:<8}{self.subject}: {self.message}"


@dataclass(frozen=True)
class Report:
    findings: list[Finding]

    @property
    def ok(self) -> bool:
        return self.exit_code == 0

    @property
    def exit_code(self) -> int:
        """That of the first failure."""
        return next((finding.exit_code for finding in self.findings if finding.exit_code), 0)

    def __repr__(self) -> str:
        return "\n".join(map(str, self.findings))
