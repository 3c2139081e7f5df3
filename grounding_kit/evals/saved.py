"""A run on disk: its plan with the truths, then each answer as it arrives. Enough to score again with no model."""

import os
from datetime import date, datetime
from itertools import count
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel

from grounding_kit.errors import ConfigError
from grounding_kit.evals.cases import Case
from grounding_kit.evals.truth import Truth
from grounding_kit.payload import dumps, loads
from grounding_kit.secrets import redact
from grounding_kit.verify import Claim

ArmKind = Literal["bare", "tooled", "sql"]
RUNS_FOLDER = "runs"
NOT_ASKED = "The run stopped before this was asked."
_PLAN, _ANSWERS, _SPOILED = "run.json", "answers.jsonl", "data-changed"


class Arm(BaseModel):
    name: str
    kind: ArmKind
    model: str


class Question(BaseModel):
    case: Case
    today: date
    repeats: int
    truth: Truth


class Plan(BaseModel):
    version: Literal[1] = 1
    project: str
    started: datetime
    temperature: float
    setup: str
    """A digest of everything but the data that an answer depends on."""
    fingerprint: str
    totals: dict[str, str]
    arms: list[Arm]
    questions: list[Question]
    replies: dict[str, dict[str, Any]] = {}


class Attempt(BaseModel):
    """One repeat of one question on one arm."""

    arm: str
    case: str
    repeat: int
    error: str | None = None
    text: str = ""
    body: str = ""
    """The start of `text`, before the lines that code adds."""
    written_by: str = "model"
    calls: list[dict[str, Any]] = []
    evidence: list[dict[str, Any]] = []
    output_claims: list[Claim] | None = None
    """For a structured output, whose judgement fields only the agent can tell from figures."""
    stopped_drafts: list[dict[str, str]] = []
    seconds: float = 0.0
    tokens: int = 0
    replies: dict[str, dict[str, Any]] = {}
    """Tool replies recorded since the last answer."""


class SavedRun:
    def __init__(self, folder: Path, plan: Plan) -> None:
        self.folder = folder
        self.plan = plan
        self.attempts: dict[tuple[str, str, int], Attempt] = {}
        self.replies = dict(plan.replies)

    @classmethod
    def create(cls, runs: Path, plan: Plan) -> Self:
        stamp = plan.started.strftime("%Y-%m-%d-%H%M%S")
        folder = next(path for number in count(1) if not (path := runs / f"{stamp}-{number}").exists())
        folder.mkdir(parents=True)
        draft = folder / f"{_PLAN}.tmp"
        draft.write_text(redact(dumps(plan)), "utf-8")
        draft.replace(folder / _PLAN)
        return cls(folder, plan)

    @classmethod
    def open(cls, folder: Path) -> Self:
        if not (folder / _PLAN).is_file():
            raise ConfigError(f"{folder} holds no saved run. Name a folder that has a {_PLAN}.")
        if (folder / _SPOILED).exists():
            raise ConfigError(f"The data changed during the run in {folder}, so it cannot be scored. Run it again.")
        try:
            run = cls(folder, Plan.model_validate(loads((folder / _PLAN).read_bytes())))
            for line in run._whole_lines().splitlines():
                run._remember(Attempt.model_validate(loads(line)))
        except ValueError as error:
            raise ConfigError(
                f"The run in {folder} is damaged, or from another version of grounding-kit. "
                "Start again with: grounding-kit eval run --fresh"
            ) from error
        return run

    def prepare_to_resume(self) -> None:
        """A killed process may have left half a line."""
        if (path := self.folder / _ANSWERS).exists():
            os.truncate(path, len(self._whole_lines()))

    def spoil(self) -> None:
        (self.folder / _SPOILED).touch()

    def save(self, attempt: Attempt) -> None:
        line = redact(dumps(attempt)).encode("utf-8", "replace")
        with (self.folder / _ANSWERS).open("ab") as file:
            file.write(line + b"\n")
        self._remember(Attempt.model_validate(loads(line)))

    def pending(self, arm: Arm) -> list[tuple[Question, int]]:
        """What has no answer yet, errors included. Every question is asked once before any is repeated."""
        questions = self.plan.questions
        unanswered = [(question, a.repeat) for question in questions for a in self.repeats(arm, question) if a.error]
        return sorted(unanswered, key=lambda pair: pair[1])

    def count_pending(self) -> int:
        return sum(len(self.pending(arm)) for arm in self.plan.arms)

    def repeats(self, arm: Arm, question: Question) -> list[Attempt]:
        return [self._attempt(arm, question, repeat) for repeat in range(question.repeats)]

    def _attempt(self, arm: Arm, question: Question, repeat: int) -> Attempt:
        return self.attempts.get((arm.name, question.case.id, repeat)) or Attempt(
            arm=arm.name, case=question.case.id, repeat=repeat, error=NOT_ASKED
        )

    def _remember(self, attempt: Attempt) -> None:
        self.attempts[attempt.arm, attempt.case, attempt.repeat] = attempt
        self.replies |= attempt.replies

    def _whole_lines(self) -> bytes:
        path = self.folder / _ANSWERS
        written = path.read_bytes() if path.exists() else b""
        return written[: written.rfind(b"\n") + 1]


def latest_run(runs: Path) -> Path | None:
    plans = sorted(runs.glob(f"*/{_PLAN}"), key=lambda path: (path.stat().st_mtime_ns, path))
    return plans[-1].parent if plans else None
