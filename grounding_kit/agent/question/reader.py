"""From a question to its reading."""

from datetime import date

from grounding_kit.agent.question import english
from grounding_kit.agent.question.english import Cue
from grounding_kit.agent.question.filters import read_filters
from grounding_kit.agent.question.follow_ups import asks_for_a_measure, carry_over, is_follow_up
from grounding_kit.agent.question.leftovers import check_leftovers
from grounding_kit.agent.question.matching import MAX_WORDS, find_mentions
from grounding_kit.agent.question.measure import Measures, no_such_metric
from grounding_kit.agent.question.mentions import Gap, Kind, Sentence
from grounding_kit.agent.question.reading import Reading
from grounding_kit.agent.question.shape import read_shape
from grounding_kit.agent.question.vocabulary import FEW_VALUES, vocabularies
from grounding_kit.agent.question.when import read_when
from grounding_kit.agent.question.words import split_words
from grounding_kit.errors import QueryError
from grounding_kit.metrics.store import MetricStore

_LONGEST = {"day": 1, "week": 7, "month": 35, "quarter": 98}
"""In days."""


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
        figures = previous.figures if previous and not asks_for_a_measure(sentence) else [Measures(sentence).implied()]
    reading = Reading(sentence.vocabulary.source, figures, filters, when, shape)
    if previous:
        reading = carry_over(reading, previous, sentence)
    _add_what_change_implies(reading, sentence)
    _require_something_to_rank(reading, sentence)
    _require_a_whole(reading, sentence)
    return reading


def _require_a_subject(sentence: Sentence) -> None:
    """A greeting, or "What can you do?", asks for no figure."""
    about_data = sentence.all(Kind.VALUE, Kind.PERIOD, Kind.DIMENSION, Kind.GRAIN, Kind.UNKNOWN)
    asks = any(mention.kind is Kind.CUE and mention.cue not in (Cue.WHICH, Cue.WHO) for mention in sentence)
    if not (about_data or asks):
        raise no_such_metric("that", sentence.vocabulary)


def _add_what_change_implies(reading: Reading, sentence: Sentence) -> None:
    """A trend is a series, growth is against the period before, and "why" asks which groups moved."""
    when, shape = reading.when, reading.shape
    # "Month on month" over several months is a series.
    step = sentence.first(Cue.PREVIOUS)
    grain = step.words[0].plain if step and step.words[0].plain == step.words[-1].plain else ""
    spans = [each.period.end - each.period.start for each in sentence.all(Kind.PERIOD) if each.period]
    if grain in _LONGEST and not shape.groups and any(span.days > _LONGEST[grain] for span in spans):
        shape.groups = [[grain]]
    has_no_rival = not (reading.asks_for_several or shape.groups)
    changes = sentence.says(Cue.CHANGE, Cue.WHY) or (sentence.says(Cue.VERSUS) and has_no_rival)
    by_time = any(options[0] in english.GRAINS for options in shape.groups)
    open_ended = not when.periods or when.periods[0].lower().startswith(("since", "after"))
    if sentence.says(Cue.TREND) or (changes and open_ended and not when.compare):
        shape.groups = shape.groups if by_time else [*shape.groups, ["month"]]
    elif changes and not when.compare and not by_time:
        when.compare = "previous"
    if sentence.says(Cue.WHY) and when.compare and not shape.groups:
        small = [name for name, size in sentence.vocabulary.sizes.items() if 1 < size <= FEW_VALUES]
        shape.groups = [[name] for name in small if name not in reading.filters.where][:1]


def _require_something_to_rank(reading: Reading, sentence: Sentence) -> None:
    """With no groups, "the largest payment" needs a metric that is a maximum."""
    extreme = sentence.first(Cue.HIGHEST, Cue.LOWEST)
    if not extreme or reading.shape.groups or reading.asks_for_several:
        return
    metrics = sentence.vocabulary.metrics
    wanted = {("max" if extreme.says(Cue.HIGHEST) else "min", metrics[name].column) for name in reading.figures[0]}
    reading.figures = [[name for name, metric in metrics.items() if (metric.agg, metric.column) in wanted]]
    if not reading.figures[0]:
        raise Gap("unclear_question", f"cannot tell what to rank for {extreme.text!r}. Name a dimension, or month.")


def _require_a_whole(reading: Reading, sentence: Sentence) -> None:
    """A percentage that is neither a share nor a change needs a metric that is a rate."""
    share = sentence.first(Cue.SHARE)
    has_a_base = reading.shape.groups or reading.filters.share_of or reading.when.compare or reading.asks_for_several
    if share and not has_a_base:
        reading.figures = [[name for name in reading.figures[0] if not sentence.vocabulary.traits[name].adds_up]]
        if not reading.figures[0]:
            raise no_such_metric(f"that {share.text}", sentence.vocabulary)
