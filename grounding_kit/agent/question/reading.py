"""A question's reading: what its words settle, and the choices that are left for the model."""

from dataclasses import dataclass, field, replace
from datetime import date

from grounding_kit.agent.question import english
from grounding_kit.agent.question.english import Cue
from grounding_kit.agent.question.filters import Filters, read_filters
from grounding_kit.agent.question.leftovers import check_leftovers
from grounding_kit.agent.question.matching import MAX_WORDS, find_mentions
from grounding_kit.agent.question.measure import Measures, no_such_metric
from grounding_kit.agent.question.mentions import Gap, Kind, Sentence
from grounding_kit.agent.question.shape import Shape, read_shape
from grounding_kit.agent.question.vocabulary import FEW_VALUES, vocabularies
from grounding_kit.agent.question.when import When, read_when
from grounding_kit.agent.question.words import split_words
from grounding_kit.errors import QueryError
from grounding_kit.metrics.query import MetricQuery
from grounding_kit.metrics.store import MetricStore

_CONTINUATIONS = ("and", "what about", "how about", "same", "now", "also", "only", "just", "but", "then", "ok")


@dataclass
class Reading:
    source: str
    figures: list[list[str]]
    """For each figure asked for, the metrics that could be it."""
    filters: Filters = field(default_factory=Filters)
    when: When = field(default_factory=When)
    shape: Shape = field(default_factory=Shape)

    def queries(self) -> list[MetricQuery]:
        """Once every choice has been narrowed to one."""
        where = {name: values for name, values in self.filters.where.items() if name != self.filters.share_of}
        by = [options[0] for options in self.shape.groups]
        # "Texas and Ohio" may mean each or both, so the answer gives both.
        listed = [name for name, values in self.filters.where.items() if len(values) > 1 or name not in where]
        periods: list[str | None] = [*self.when.periods] or [None]
        return [
            MetricQuery(
                metric=metrics[0],
                period=period,
                where=where,
                where_not=self.filters.where_not,
                by=by
                if self.shape.top or self.shape.bottom
                else list(dict.fromkeys([*by, *listed]))[: max(2, len(by))],
                compare=self.when.compare,
                top=self.shape.top,
                bottom=self.shape.bottom,
            )
            for metrics in self.figures
            for period in periods
        ]


def best_sentence(question: str, store: MetricStore, today: date, source: str | None = None) -> Sentence:
    """The question in the words of the source that explains most of it."""
    if len(split_words(question)) > MAX_WORDS:
        raise QueryError(f"The question has more than {MAX_WORDS} words. Ask for one thing at a time.")
    sentences = [find_mentions(question, vocabulary, today) for vocabulary in vocabularies(store)]
    return min(
        sentences,
        key=lambda each: (len(each.all(Kind.UNKNOWN)), not each.all(Kind.METRIC), each.vocabulary.source != source),
    )


def read_question(sentence: Sentence, today: date, previous: Reading | None = None) -> Reading:
    """Raises a `Gap` where the data cannot answer what is asked."""
    if previous and not (previous.source == sentence.vocabulary.source and is_follow_up(sentence)):
        previous = None
    filters, when, shape = read_filters(sentence), read_when(sentence, today), read_shape(sentence)
    figures = Measures(sentence).named()
    check_leftovers(sentence)
    if not figures:
        _require_a_subject(sentence)
        figures = previous.figures if previous and not _asks_for_a_measure(sentence) else [Measures(sentence).implied()]
    reading = Reading(sentence.vocabulary.source, figures, filters, when, shape)
    if previous:
        reading = _carry_over(reading, previous, sentence)
    _complete(reading, sentence)
    return reading


def is_follow_up(sentence: Sentence) -> bool:
    text = " ".join(mention.plain for mention in sentence)
    if any(f"{text} ".startswith(f"{opening} ") for opening in _CONTINUATIONS):
        return True
    refers_back = any(
        mention.plain in english.PRONOUNS and mention.previous.plain not in ("were", "are", "is")
        for mention in sentence
    )
    is_fragment = not sentence.all(Kind.METRIC) and not any(
        mention.plain in ("did", "do", "was", "were") for mention in sentence
    )
    return (
        refers_back
        or (is_fragment and not _asks_for_a_measure(sentence))
        or (sentence.says(Cue.WHY) and not sentence.all(Kind.PERIOD))
    )


def _asks_for_a_measure(sentence: Sentence) -> bool:
    verbs = english.LOSING | english.SPENDING
    return sentence.says(Cue.HOW_MANY, Cue.AVERAGE, Cue.MEDIAN) or sentence.uses(verbs)


def _require_a_subject(sentence: Sentence) -> None:
    """ "Hello" and "What can you do?" ask for no figure."""
    about_data = sentence.all(Kind.VALUE, Kind.PERIOD, Kind.DIMENSION, Kind.GRAIN, Kind.UNKNOWN)
    asks = any(mention.kind is Kind.CUE and mention.cue not in (Cue.WHICH, Cue.WHO) for mention in sentence)
    if not (about_data or asks):
        raise no_such_metric("that", sentence.vocabulary)


def _carry_over(reading: Reading, previous: Reading, sentence: Sentence) -> Reading:
    """What a follow-up names replaces its like; the rest stays."""
    new, old = reading.filters, previous.filters
    regrouped = {name for options in reading.shape.groups for name in options}
    replaced = {*new.where, *new.where_not, *regrouped}
    filters = replace(
        new,
        where={name: values for name, values in old.where.items() if name not in replaced} | new.where,
        where_not={name: values for name, values in old.where_not.items() if name not in replaced} | new.where_not,
        share_of=new.share_of or (old.share_of if not regrouped else None),
    )
    when = reading.when
    if sentence.says(Cue.VERSUS) and len(when.periods) == 1 and not when.compare and previous.when.periods:
        when = When(previous.when.periods, when.periods[0])
    elif not when.periods and not when.all_time:
        when = When(previous.when.periods, when.compare or previous.when.compare)
    keeps_shape = not reading.shape.groups and not any(options[0] in new.where for options in previous.shape.groups)
    shape = replace(previous.shape) if keeps_shape else reading.shape
    if keeps_shape and shape.groups and (cue := sentence.first(Cue.HIGHEST, Cue.LOWEST)):
        size = shape.top or shape.bottom or 1
        shape.top, shape.bottom = (size, None) if cue.says(Cue.HIGHEST) else (None, size)
    return replace(reading, filters=filters, when=when, shape=shape)


def _complete(reading: Reading, sentence: Sentence) -> None:
    """Fills in what words such as "grow", "trend" and "why" imply, and refuses what no query can give."""
    vocabulary, when, shape = sentence.vocabulary, reading.when, reading.shape
    several = (
        len(reading.figures) > 1
        or len(when.periods) > 1
        or any(len(each) > 1 for each in reading.filters.where.values())
    )
    changes = sentence.says(Cue.CHANGE, Cue.WHY) or (sentence.says(Cue.VERSUS) and not several and not shape.groups)
    by_time = any(options[0] in english.GRAINS for options in shape.groups)
    open_ended = not when.periods or when.periods[0].lower().startswith(("since", "after"))
    if sentence.says(Cue.TREND) or (changes and open_ended and not when.compare):
        shape.groups = shape.groups if by_time else [*shape.groups, ["month"]]
    elif changes and not when.compare and not by_time:
        when.compare = "previous"
    if sentence.says(Cue.WHY) and when.compare and not shape.groups:
        small = [name for name, size in vocabulary.sizes.items() if 1 < size <= FEW_VALUES]
        shape.groups = [[name] for name in small if name not in reading.filters.where][:1]
    if (extreme := sentence.first(Cue.HIGHEST, Cue.LOWEST)) and not shape.groups and not several:
        columns = {vocabulary.metrics[name].column for name in reading.figures[0]}
        wanted = "max" if extreme.says(Cue.HIGHEST) else "min"
        fitting = [
            name for name, metric in vocabulary.metrics.items() if metric.agg == wanted and metric.column in columns
        ]
        if not fitting:
            raise Gap("unclear_question", f"cannot tell what to rank for {extreme.text!r}. Name a dimension, or month.")
        reading.figures = [fitting]
    share = sentence.first(Cue.SHARE)
    if share and not (shape.groups or reading.filters.share_of or when.compare or several):
        rates = [name for name in reading.figures[0] if not vocabulary.traits[name].adds_up]
        if not rates:
            raise no_such_metric(f"that {share.text}", vocabulary)
        reading.figures = [rates]
