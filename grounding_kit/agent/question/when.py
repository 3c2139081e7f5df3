"""The periods that a question asks about, and what it compares them with."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import pairwise

from grounding_kit.agent.question.english import Cue
from grounding_kit.agent.question.mentions import Gap, Kind, Mention, Sentence
from grounding_kit.errors import QueryError
from grounding_kit.metrics.periods import Period, resolve_period

_YEAR = re.compile(r"(?:\b|fy ?)(?:19|20)\d\d\b|\b(?:last|this) year\b", re.IGNORECASE)
_RELATIVE = re.compile(r"\b(last|this|past|ago|previous|prior|current|yesterday|today|[a-z]td)\b", re.IGNORECASE)
_THE_ONE_BEFORE = re.compile(r"(previous|prior) (day|week|month|quarter|half|year)", re.IGNORECASE)
_BASELINE_WORDS = ("over", "on", "from", "since")


@dataclass
class When:
    periods: list[str] = field(default_factory=list)
    """Each gets a query of its own."""
    compare: str | None = None
    all_time: bool = False


def named_periods(sentence: Sentence, today: date) -> list[Mention]:
    """With a year that is given once shared out, as in "January versus February 2026"."""
    mentions = [mention for mention in sentence.all(Kind.PERIOD) if not _is_all_time(mention)]
    mentions = [mention for mention in mentions if _dates(mention).moment != "now"] or [
        mention for mention in mentions if mention.previous.kind is not Kind.EDGE or mention.plain != "now"
    ]
    # Beside another period, "tomorrow" is when the asker needs the answer.
    mentions = [mention for mention in mentions if mention.plain != "tomorrow"] or mentions
    dated = [(mention, found[0]) for mention in mentions if (found := _YEAR.search(mention.text))]
    for mention in mentions:
        if dated and not _YEAR.search(mention.text) and not _RELATIVE.search(mention.text):
            other, year = next((each for each in dated if each[0].words[0].start > mention.words[0].start), dated[-1])
            # In "March against March last year", the first March is this year's.
            is_its_own_baseline = other.text == year or other.text.lower().startswith(mention.text.lower())
            if not (is_its_own_baseline and _is_baseline(other)):
                _rewrite(mention, f"{mention.text} {year}", sentence, today)
    return mentions


def read_when(sentence: Sentence, today: date) -> When:
    mentions = named_periods(sentence, today)
    comparing = sentence.says(Cue.VERSUS, Cue.CHANGE, Cue.WHY) or any(map(_is_baseline, mentions[1:]))
    if not comparing or len(mentions) > 2 or sentence.says(Cue.YEAR_AGO, Cue.PREVIOUS):
        mentions = [each for each in mentions if not any(_lies_within(other, each) for other in mentions)]
    if len(mentions) == 2 and comparing:
        return _compared(*mentions)
    when = When([mention.text for mention in mentions], all_time=any(map(_is_all_time, sentence.all(Kind.PERIOD))))
    if sentence.says(Cue.YEAR_AGO):
        when.compare = "year ago"
    elif sentence.says(Cue.PREVIOUS):
        when.compare = "previous"
    elif len(mentions) > 1 and not comparing:
        when.periods += _joined(mentions)
    return when


def _compared(first: Mention, second: Mention) -> When:
    one, other = _dates(first), _dates(second)
    in_time_order = first.introduction.plain in ("from", "between") or not _is_baseline(second)
    main, baseline = (second, first) if in_time_order and one.start < other.start else (first, second)
    if _THE_ONE_BEFORE.fullmatch(second.text) or re.fullmatch(r"(?i)(a|one) year ago", second.text):
        return When([first.text], "year ago" if "year" in second.plain else "previous")
    span, against = _dates(main), _dates(baseline)
    if _days(against) >= 364 and _days(span) < 200:
        # "March against last year" means against last year's March.
        if against.start <= span.start - timedelta(365) + timedelta(1) <= against.end + timedelta(1):
            return When([main.text], "year ago")
        raise Gap("unclear_question", f"{main.text} and {baseline.text} are of different lengths. Name both in full.")
    return When([main.text], baseline.text)


def _joined(mentions: list[Mention]) -> list[str]:
    """Words such as "January and February" may mean each or both, so periods that touch are also joined."""
    spans = sorted(map(_dates, mentions), key=lambda span: span.start)
    touch = all((later.start - earlier.end).days == 1 for earlier, later in pairwise(spans))
    return [f"{spans[0].start}..{spans[-1].end}"] if touch else []


def _is_baseline(mention: Mention) -> bool:
    before = mention.introduction
    if before.plain in ("in", "to", "with"):
        before = before.previous
    return before.says(Cue.VERSUS) or (before.plain in _BASELINE_WORDS and before.previous.kind is Kind.PERIOD)


def _is_all_time(mention: Mention) -> bool:
    return (_dates(mention).start, _dates(mention).end) == (date.min, date.max)


def _lies_within(inner: Mention, outer: Mention) -> bool:
    small, large = _dates(inner), _dates(outer)
    is_repeat = (small.start, small.end) == (large.start, large.end)
    if is_repeat:
        return inner.words[0].start < outer.words[0].start
    return large.start <= small.start and small.end <= large.end and outer.joined_to is not inner


def _rewrite(mention: Mention, text: str, sentence: Sentence, today: date) -> None:
    with suppress(QueryError):
        mention.period = resolve_period(text, today, sentence.vocabulary.store.definitions.calendar)
        mention.text = text


def _dates(mention: Mention) -> Period:
    assert mention.period is not None
    return mention.period


def _days(period: Period) -> int:
    return (period.end - period.start).days + 1
