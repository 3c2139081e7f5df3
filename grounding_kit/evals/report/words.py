"""The sentences that every form of the report shares."""

from collections.abc import Iterator

from grounding_kit.evals import prose
from grounding_kit.evals.grading import Response
from grounding_kit.evals.saved import Arm
from grounding_kit.evals.scorecard import CRITERIA, OUTCOMES, Scorecard, Tally
from grounding_kit.evals.statistics import SIGNIFICANT, Rate
from grounding_kit.verify import Claim

OUTCOME_NAMES = {
    "right": "Right",
    "wrong": "Wrong",
    "declined": "Declined",
    "errors": "Error",
    "ungraded": "Not graded",
}
_ARM_NAMES = {"bare": "Without tools", "tooled": "With tools", "sql": "Writing its own SQL"}
_KIND_NAMES = {
    "lookup": "A single figure",
    "filter": "One group's figure",
    "relative": "A relative period",
    "follow_up": "A follow-up",
    "unknown_value": "Trap: no such value",
    "unknown_metric": "Trap: no such metric",
    "after_data": "Trap: after the data",
    "before_data": "Trap: before the data",
    "partial": "Trap: unfinished period",
    "false_premise": "Trap: false premise",
    "outage": "Trap: source is down",
    "ranking": "A ranking",
    "comparison": "A comparison",
    "breakdown": "A breakdown",
    "own": "The team's own",
}


def arm_title(arm: Arm) -> str:
    return _ARM_NAMES[arm.kind] if arm.name == arm.kind else f"{arm.model}, with tools"


def kind_title(kind: str) -> str:
    return _KIND_NAMES.get(kind) or kind.replace("_", " ").capitalize()


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def verdict(card: Scorecard) -> list[str]:
    """One sentence for the main arm, and one for the bare arm on the same questions."""
    main = card.arms[card.main.name].only(lambda result: result.grade.outcome != "errors")
    shared = main.only(lambda result: bool(result.bare and result.bare.grade.outcome != "errors"))
    ours, theirs = shared if shared.results else main, Tally([r.bare for r in shared.results if r.bare])
    if not ours.results:
        return ["No question was answered, so there is no verdict."]
    opening = f"{arm_title(card.main)}, the model"
    if total := ours.rate("right").total:
        first = f"{opening} got {ours.counts['right']:,} of {counted(total, 'question')} right and {_wrong(ours)}."
        second = f"Without tools, it got {theirs.counts['right'] or 'none'} right and {_wrong(theirs)}."
    else:
        asked = counted(len(ours.results), "question")
        first = f"{opening} made unsupported claims on {_speculating(ours)} of {asked}."
        second = f"Without tools, it did on {_speculating(theirs)}."
    return [first, second] if theirs.results else [first]


def _wrong(tally: Tally) -> str:
    return f"{tally.counts['wrong'] or 'none'} wrong"


def _speculating(tally: Tally) -> int | str:
    return sum(bool(result.unsupported) for result in tally.results) or "none"


def confidence(card: Scorecard) -> str:
    test = card.arms[card.main.name].against_bare("right")
    if not test.shared:
        return ""
    finding = "A gap this wide is unlikely to be chance" if test.p_value < SIGNIFICANT else "That could be chance"
    return (
        f"{arm_title(card.main)} it did better on {counted(test.better, 'question')} and worse on "
        f"{test.worse or 'none'}. {finding} ({test.p_text})."
    )


def incompleteness(card: Scorecard) -> str:
    failed = sum(any(result.grade.outcome == "errors" for result in row) for row in card.rows)
    return (
        f"This run is incomplete: {failed:,} of {counted(len(card.rows), 'question')} met an error. Errors count "
        f"against no arm, and arms are compared only on questions that both answered. The first: {card.errors[0]}"
        if failed
        else ""
    )


def sources(card: Scorecard) -> list[str]:
    payloads = [payload for question in card.plan.questions for payload in question.truth.payloads]
    dated = {payload["data_source"]: str(payload["as_of"])[:10] for payload in payloads if payload.get("as_of")}
    return [f"{source}, as of {day}" for source, day in dated.items()]


def repeats(card: Scorecard) -> str:
    counts = [question.repeats for question in card.plan.questions]
    if min(counts) < max(counts):
        return f"{min(counts)} to {max(counts)} times"
    return {1: "once", 2: "twice"}.get(counts[0], f"{counts[0]} times")


def rate_text(rate: Rate) -> str:
    return f"{rate.passed}/{rate.total}  {rate.percent_text} ({rate.interval_text})" if rate.total else "–"


def sentence_of(response: Response, claim: Claim) -> tuple[str, str, str]:
    """The claim, with the words before and after it."""
    body = response.attempt.body
    if body[claim.start : claim.end] != claim.text:
        return "", claim.text, ""
    start, end = prose.sentence_around(body, claim.start, claim.end)
    return body[max(start, claim.start - 160) : claim.start], claim.text, body[claim.end : min(end, claim.end + 160)]


def outcome_rows(card: Scorecard) -> Iterator[list[str]]:
    for outcome in OUTCOMES:
        counts = [tally.counts[outcome] for tally in card.arms.values()]
        if any(counts) or outcome != "ungraded":
            title = f"Answered {outcome}" if outcome in ("right", "wrong") else OUTCOME_NAMES[outcome]
            yield [title, *map(str, counts)]


def criterion_rows(card: Scorecard) -> Iterator[list[str]]:
    for criterion, (title, _) in CRITERIA.items():
        yield [title, *(rate_text(tally.rate(criterion)) for tally in card.arms.values())]


def effort_rows(card: Scorecard) -> Iterator[list[str]]:
    tallies = card.arms.values()
    yield ["Expected tools called", *(rate_text(tally.rate("tools_called")) for tally in tallies)]
    for title, key in [("Draft stopped by the gate", "stopped_by_gate"), ("Written by code", "written_by_code")]:
        yield [title, *(f"{tally.effort[key]}/{tally.effort['answers']} answers" for tally in tallies)]
    yield ["Seconds per answer", *(f"{tally.effort['seconds_per_answer']:.1f}" for tally in tallies)]
    yield ["Tokens per answer", *(f"{tally.effort['tokens_per_answer']:,}" for tally in tallies)]
