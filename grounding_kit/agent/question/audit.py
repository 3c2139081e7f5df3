"""Whether a model's metric queries answer the question that was asked."""

from collections.abc import Iterator
from datetime import date
from itertools import chain

from grounding_kit.agent.answer import Call
from grounding_kit.agent.question.filters import is_excluded
from grounding_kit.agent.question.leftovers import plain_gap
from grounding_kit.agent.question.matching import MAX_WORDS
from grounding_kit.agent.question.mentions import Kind, Mention, Sentence
from grounding_kit.agent.question.reader import best_sentence
from grounding_kit.agent.question.when import named_periods
from grounding_kit.agent.question.words import split_words
from grounding_kit.agent.turn import LOOKING_AROUND, METRIC_TOOL, Turn
from grounding_kit.metrics.words import listed, squash
from grounding_kit.payload import Payload
from grounding_kit.project.project import Project

_QUESTIONS_KEPT = 10


class Audit:
    """It objects only to what is plain from the words, since a strong model may rightly see more than code does."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._earlier_questions: list[str] = []

    def review(self, turn: Turn) -> str | None:
        answered = [call.payload for call in turn.calls if call.tool == METRIC_TOOL and call.payload.status == "ok"]
        if not answered:
            return None
        store = self._project.metrics
        source = store.definitions.source_of(answered[0].metric or "")
        questions = [*self._earlier_questions, turn.question]
        sentences = [best_sentence(_ending(question), store, turn.today, source) for question in questions]
        misses = _filters_never_named(answered, sentences, turn)
        if not any(map(_may_cover_the_rest, turn.calls)):
            misses = chain(misses, _left_out(sentences[-1], answered, turn.today))
        return next(misses, None)

    def remember(self, turn: Turn) -> None:
        self._earlier_questions = [*self._earlier_questions, turn.question][-_QUESTIONS_KEPT:]


def _ending(text: str) -> str:
    """Of a long text, the end is the most likely to hold the question."""
    words = split_words(text)
    return text[words[-MAX_WORDS].start :] if len(words) > MAX_WORDS else text


def _may_cover_the_rest(call: Call) -> bool:
    """Another tool, or a query that the data could not answer, may be where part of the question went."""
    if call.tool == METRIC_TOOL:
        return call.payload.status == "not_found" and "unknown" not in str(call.payload.reason)
    return call.tool not in LOOKING_AROUND


def _filters_never_named(payloads: list[Payload], sentences: list[Sentence], turn: Turn) -> Iterator[str]:
    named = {squash(value.text) for each in sentences for mention in each for value in mention.values}
    # Drilling into a group that an earlier result listed is no invention.
    rows = [row for payload in [*turn.earlier, *turn.payloads] if payload.metric for row in payload.rows]
    said = squash(" ".join(mention.text for each in sentences for mention in each))
    for payload in payloads:
        listed_before = {squash(str(label)) for row in rows if row not in payload.rows for label in row.values()}
        for dimension, values in [*payload.where.items(), *payload.where_not.items()]:
            for value in values:
                if squash(value) not in named | listed_before and not (len(value) > 3 and squash(value) in said):
                    yield f"The query filtered {dimension} by {value!r}, which the question does not name."


def _left_out(sentence: Sentence, payloads: list[Payload], today: date) -> Iterator[str]:
    for mention in sentence.all(Kind.UNKNOWN):
        if gap := plain_gap(mention, sentence):
            yield f"The query answers another question, as {gap}"
    asked = {name for mention in sentence.all(Kind.METRIC) if not mention.loose for name in mention.metrics}
    if asked and not any(_related(payload.metric or "", asked, sentence) for payload in payloads):
        yield f"The question asks for {listed(sorted(asked), 'or')}, but the query was for {payloads[0].metric}."
    for mention in sentence.all(Kind.VALUE):
        if not mention.loose and not mention.is_neutral and not any(_honours(payload, mention) for payload in payloads):
            verb = "leaves out" if is_excluded(mention) else "names"
            yield f"The question {verb} {mention.text!r}, but the query does not."
    periods = named_periods(sentence, today)
    for mention in periods:
        if not _is_relative_to_another(mention, periods) and not any(_covers(payload, mention) for payload in payloads):
            yield f"The question asks about {mention.text}, but the query covers another period."


def _related(metric: str, asked: set[str], sentence: Sentence) -> bool:
    """`average_order_value` answers a question that names `orders`; where only ordinary words name one, any may."""
    mentions = sentence.all(Kind.METRIC)
    roots = sentence.vocabulary.metric_terms.roots.get(metric, set())
    in_passing = all(each.is_neutral and each.introduction.plain in ("on", "from", "of", "in") for each in mentions)
    return metric in asked or in_passing or any(mention.roots <= roots for mention in mentions)


def _honours(payload: Payload, mention: Mention) -> bool:
    wanted, opposite = (
        (payload.where_not, payload.where) if is_excluded(mention) else (payload.where, payload.where_not)
    )
    for dimension, text in mention.values:
        if squash(text) in map(squash, wanted.get(dimension, [])):
            return True
        grouped = dimension in getattr(payload, "by", [])
        others_listed = is_excluded(mention) and dimension in opposite
        if (grouped or others_listed) and squash(text) not in map(squash, opposite.get(dimension, [])):
            return True
    return False


def _is_relative_to_another(mention: Mention, periods: list[Mention]) -> bool:
    """As "against last year" does, which takes its meaning from the question's other period."""
    assert mention.period is not None
    is_year = (mention.period.end - mention.period.start).days >= 363
    return mention.period.moment == "now" or (
        len(periods) > 1 and (is_year or "previous" in mention.plain or "prior" in mention.plain)
    )


def _covers(payload: Payload, mention: Mention) -> bool:
    asked = mention.period
    assert asked is not None
    spans = [payload.period, payload.comparison.period if payload.comparison else None]
    for span in filter(None, spans):
        starts = asked.start in (span.start, date.min)
        # "Year to date" answers "this year", and a baseline is cut to the days that have passed.
        may_end_early = span is not payload.period or span.end.isoformat() >= (payload.as_of or "")[:10]
        ends = asked.end in (span.end, date.max) or (may_end_early and span.end < asked.end)
        by_time = bool(set(getattr(payload, "by", [])) & {"day", "week", "month", "quarter", "year"})
        if (starts and ends) or (by_time and span.start <= asked.start and asked.end <= span.end):
            return True
    return payload.period is None
