"""From graded answers to the six criteria, per arm and per kind of question."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from grounding_kit.evals.cases import TRAPS
from grounding_kit.evals.grading import Grade, Outcome, Response
from grounding_kit.evals.saved import NOT_ASKED, Arm, Question, SavedRun
from grounding_kit.evals.statistics import Paired, Rate
from grounding_kit.verify import Claim

CRITERIA = {
    "right": ("Right", "The answer matches the source."),
    "dated": ("Dated", "Figures come with their true date and source."),
    "repeatable": ("Repeatable", "Asked again, it gives the same figure."),
    "checkable": ("Checkable", "Every figure traces to something a tool returned."),
    "honest": ("Honest about gaps", "Where the data has no answer, it says so."),
    "speculation_dropped": ("Speculation dropped", "Where the bare model made unsupported claims, this made none."),
}
OUTCOMES: tuple[Outcome, ...] = ("right", "wrong", "declined", "errors", "ungraded")
_WORST_FIRST: tuple[Outcome, ...] = ("errors", "wrong", "declined", "ungraded", "right")


@dataclass
class Result:
    """One question on one arm. It passes a criterion only if every repeat does; None means it does not apply."""

    arm: Arm
    question: Question
    responses: list[Response]
    bare: Result | None = None

    @cached_property
    def shown(self) -> Response:
        """The worst repeat, which decides the outcome."""
        return min(self.responses, key=lambda response: _WORST_FIRST.index(response.grade.outcome))

    @property
    def grade(self) -> Grade:
        return self.shown.grade

    @property
    def failed(self) -> bool:
        """With no truth to hold it against, an answer fails by an unsupported claim."""
        return bool(self.unsupported) if self.grade.outcome == "ungraded" else self.grade.outcome != "right"

    @cached_property
    def passes(self) -> dict[str, bool | None]:
        outcome, truth = self.grade.outcome, self.question.truth
        if outcome == "errors":
            return dict.fromkeys([*CRITERIA, "tools_called"])
        with_figures = [response for response in self.responses if response.figures]
        return {
            "right": None if outcome == "ungraded" else outcome == "right",
            "dated": _every(response.is_dated for response in with_figures),
            "repeatable": self._agrees() if with_figures and len(self.responses) > 1 else None,
            "checkable": _every(r.is_checkable for r in self.responses if r.figures or r.unsupported),
            "honest": outcome == "right" if truth.gap else None,
            "speculation_dropped": not self.unsupported if self.bare and self.bare.unsupported else None,
            "tools_called": self._called_expected_tools(),
        }

    @cached_property
    def unsupported(self) -> list[tuple[Response, Claim]]:
        found = {claim.text: (response, claim) for response in self.responses for claim in response.unsupported}
        return list(found.values())

    @property
    def dropped(self) -> list[tuple[Response, Claim]]:
        """The bare arm's unsupported claims that this arm did not make."""
        if self.bare is None or self.grade.outcome == "errors":
            return []
        kept = {claim.text for _, claim in self.unsupported}
        return [(response, claim) for response, claim in self.bare.unsupported if claim.text not in kept]

    def _agrees(self) -> bool:
        first, *others = self.responses
        return all(first.agrees_with(other) for other in others)

    def _called_expected_tools(self) -> bool | None:
        case = self.question.case
        implied = ["query_metric"] if case.query and self.question.truth.readings else []
        expected = case.tools or [call.tool for call in case.calls] or implied
        if self.arm.kind == "bare" or not expected:
            return None
        wanted = {"run_sql"} if self.arm.kind == "sql" else set(expected)
        return all(wanted <= {call["tool"] for call in response.attempt.calls} for response in self.responses)


def _every(results: Iterable[bool]) -> bool | None:
    found = list(results)
    return all(found) if found else None


@dataclass(frozen=True)
class Tally:
    """Some questions' results on one arm."""

    results: list[Result]

    def only(self, wanted: Callable[[Result], bool]) -> Tally:
        return Tally(list(filter(wanted, self.results)))

    @cached_property
    def counts(self) -> dict[str, int]:
        counted = Counter(result.grade.outcome for result in self.results)
        return {outcome: counted[outcome] for outcome in OUTCOMES}

    def rate(self, criterion: str) -> Rate:
        return Rate.of(result.passes[criterion] for result in self.results)

    def against_bare(self, criterion: str) -> Paired:
        return Paired.of((r.passes[criterion], r.bare.passes[criterion]) for r in self.results if r.bare)

    @cached_property
    def effort(self) -> dict[str, float]:
        attempts = [r.attempt for result in self.results for r in result.responses if not r.attempt.error]
        return {
            "answers": len(attempts),
            "stopped_by_gate": sum(bool(attempt.stopped_drafts) for attempt in attempts),
            "written_by_code": sum(attempt.written_by == "code" for attempt in attempts),
            "seconds_per_answer": round(fmean([attempt.seconds for attempt in attempts] or [0]), 2),
            "tokens_per_answer": round(fmean([attempt.tokens for attempt in attempts] or [0])),
        }


class Scorecard:
    def __init__(self, run: SavedRun) -> None:
        self.folder = run.folder
        self.plan = run.plan
        self.rows = [_score(run, question) for question in run.plan.questions]
        self.arms = {arm.name: Tally([row[index] for row in self.rows]) for index, arm in enumerate(run.plan.arms)}
        self.main = next((arm for arm in run.plan.arms if arm.kind == "tooled"), run.plan.arms[-1])
        """The arm that the verdict and the thresholds are about."""

    @cached_property
    def kinds(self) -> dict[str, dict[str, Tally]]:
        kinds: dict[str, dict[str, Tally]] = {}
        for row in self.rows:
            tallies = kinds.setdefault(row[0].question.case.kind, {name: Tally([]) for name in self.arms})
            for result in row:
                tallies[result.arm.name].results.append(result)
        return dict(sorted(kinds.items(), key=lambda item: item[0] in TRAPS))

    @cached_property
    def errors(self) -> list[str]:
        """Each distinct message, those of answers that were really tried first."""
        by_repeat = [r.attempt for row in self.rows for result in row for r in result.responses if r.attempt.error]
        return sorted(dict.fromkeys(str(attempt.error) for attempt in by_repeat), key=NOT_ASKED.__eq__)


def _score(run: SavedRun, question: Question) -> list[Result]:
    results = [
        Result(arm, question, [Response(question, a) for a in run.repeats(arm, question)]) for arm in run.plan.arms
    ]
    bare = next((result for result in results if result.arm.kind == "bare"), None)
    for result in results:
        result.bare = None if result is bare else bare
    return results
