"""What a run must reach for CI to pass."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from grounding_kit.errors import ConfigError
from grounding_kit.evals.scorecard import CRITERIA, Scorecard
from grounding_kit.evals.statistics import Paired
from grounding_kit.payload import loads
from grounding_kit.settings import did_you_mean


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool
    detail: str


@dataclass(frozen=True)
class Baseline:
    """An earlier run's outcomes on its main arm, by case."""

    outcomes: Mapping[str, str]

    @classmethod
    def read(cls, path: Path) -> Self:
        file = path / "report.json" if path.is_dir() else path
        try:
            report = loads(file.read_bytes())
            return cls({row["id"]: row["arms"][report["main_arm"]]["outcome"] for row in report["questions"]})
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise ConfigError(
                f"{file} is not a saved report. Give --baseline a run's folder or report.json."
            ) from error


@dataclass(frozen=True)
class Thresholds:
    """In percent of the main arm's questions."""

    minimums: Mapping[str, float] = field(default_factory=dict)
    max_wrong: float | None = None
    baseline: Baseline | None = None
    max_drop: float = 0.0

    def __post_init__(self) -> None:
        if unknown := [name for name in self.minimums if name not in CRITERIA]:
            raise ConfigError(f"There is no criterion {unknown[0]!r}. {did_you_mean(unknown[0], CRITERIA)}")

    def check(self, card: Scorecard) -> list[Check]:
        checks = [_at_least(card, criterion, percent) for criterion, percent in self.minimums.items()]
        if self.max_wrong is not None:
            checks.append(_wrong_at_most(card, self.max_wrong))
        if self.baseline:
            checks.append(_holds_up(card, self.baseline, self.max_drop))
        return checks


def _at_least(card: Scorecard, criterion: str, percent: float) -> Check:
    rate = card.arms[card.main.name].rate(criterion)
    name = f"{CRITERIA[criterion][0]} at least {percent:g}%"
    if not rate.total:
        return Check(name, False, "No question measures it.")
    return Check(name, rate.passed * 100 >= percent * rate.total, f"{rate.passed} of {rate.total} ({rate.percent:g}%).")


def _wrong_at_most(card: Scorecard, percent: float) -> Check:
    tally = card.arms[card.main.name]
    wrong, total = tally.counts["wrong"], tally.rate("right").total
    return Check(f"Wrong at most {percent:g}%", bool(total) and wrong * 100 <= percent * total, f"{wrong} of {total}.")


def _holds_up(card: Scorecard, baseline: Baseline, max_drop: float) -> Check:
    """A refusal that becomes an invention is a step back too, though neither is right."""
    pairs = list(_shared(card, baseline))
    if not pairs:
        return Check("No worse than the baseline", False, "The two runs have no graded case in common.")
    right = Paired.of((now == "right", then == "right") for _, now, then in pairs)
    wrong = Paired.of((now != "wrong", then != "wrong") for _, now, then in pairs)
    drop = max(test.worse - test.better for test in (right, wrong))
    worse = [name for name, now, then in pairs if now != then and (then == "right" or now == "wrong")]
    detail = f"Of {len(pairs)} shared questions, {right.better} became right and {right.worse} ceased to be"
    named = f" Worse: {', '.join(worse[:10])}{', …' if worse[10:] else '.'}" if worse else ""
    return Check(
        "No worse than the baseline", drop * 100 <= max_drop * len(pairs), f"{detail} ({right.p_text}).{named}"
    )


def _shared(card: Scorecard, baseline: Baseline) -> Iterator[tuple[str, str, str]]:
    for result in card.arms[card.main.name].results:
        name = result.question.case.id
        now, then = result.grade.outcome, baseline.outcomes.get(name, "ungraded")
        if {now, then} <= {"right", "wrong", "declined"}:
            yield name, now, then
