"""The report for a pull request or a CI summary."""

import re
from collections.abc import Iterable, Sequence

from grounding_kit.evals.report import words
from grounding_kit.evals.scorecard import Scorecard
from grounding_kit.evals.thresholds import Check

MOST_LISTED = 50
# With @ and the colon of a link escaped, a model's text neither pings nor links.
_MARKUP = re.compile(r"[\\`*\[\]<>|&~$@!#]|(?<!\w)_|_(?!\w)|:(?=//)")


def markdown(card: Scorecard, checks: Sequence[Check]) -> str:
    arms = [words.arm_title(arm) for arm in card.plan.arms]
    main = card.arms[card.main.name].results
    by_kind = [
        [words.kind_title(kind), *(words.rate_text(tally.rate("right")) for tally in tallies.values())]
        for kind, tallies in card.kinds.items()
    ]
    failures = [
        [r.question.case.question, "; ".join(r.question.truth.lines()), r.shown.attempt.body, r.grade.reason]
        for r in main
        if r.grade.outcome in ("wrong", "declined")
    ]
    said = [(r.question.case.question, "".join(words.sentence_of(*found))) for r in main for found in r.dropped]
    dropped = [list(row) for row in dict.fromkeys(said)]
    thresholds = [[check.name, "Passed" if check.passed else "Failed", check.detail] for check in checks]
    facts = [f"Model: {card.main.model}", *(f"Source: {source}" for source in words.sources(card))]
    blocks = [
        f"# Eval of {_text(card.plan.project)}",
        f"**{_text(' '.join(words.verdict(card)))}** {_text(words.confidence(card))}",
        _text(words.incompleteness(card)),
        _text(f"{'. '.join(facts)}. Each question was asked {words.repeats(card)}, and counts once."),
        _table(["Questions", *arms], words.outcome_rows(card)),
        _section("Thresholds", ["Threshold", "Result", "Detail"], thresholds),
        _section(
            "Scorecard", ["Criterion (95% interval)", *arms], [*words.criterion_rows(card), *words.effort_rows(card)]
        ),
        _section("Right, by kind of question", ["Kind", *arms], by_kind),
        _section("Failures", ["Question", "Truth", words.arm_title(card.main), "Why"], failures),
        _section("Speculation dropped", ["Question", "Claimed without tools"], dropped),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _section(title: str, heads: list[str], rows: list[list[str]]) -> str:
    more = f"\n\nAnd {len(rows) - MOST_LISTED:,} more, in the HTML report." if rows[MOST_LISTED:] else ""
    return f"## {title}\n\n{_table(heads, rows[:MOST_LISTED])}{more}" if rows else ""


def _table(heads: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(map(_text, row))} |" for row in [heads, ["---"] * len(heads), *rows])


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
