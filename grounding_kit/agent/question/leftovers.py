"""Words that the data does not know. Ignoring one would answer a broader question than the one asked."""

from grounding_kit.agent.question import english
from grounding_kit.agent.question.english import Cue
from grounding_kit.agent.question.measure import counted_noun, no_such_metric
from grounding_kit.agent.question.mentions import Gap, Kind, Mention, Sentence
from grounding_kit.agent.question.shape import is_cued, no_such_dimension
from grounding_kit.metrics.words import nearest

_SUGGESTED_FROM = 2000
_THRESHOLDS = ("over", "than", "between")
_GROUP_NOUNS = english.PEOPLE | english.PLACES | english.GOODS | english.EVENTS | english.THINGS | english.KINDS


def check_leftovers(sentence: Sentence, *, metric_known: bool) -> None:
    """Raises a `Gap`, unless what is left over may be the asker's own word for a metric."""
    for mention in sentence.all(Kind.UNKNOWN):
        if gap := plain_gap(mention, sentence):
            raise gap
        if not _may_name_the_measure(mention, sentence, metric_known):
            raise _unknown(mention, sentence)
    for mention in sentence.all(Kind.NUMBER):
        before = mention.introduction
        if before.says(Cue.THRESHOLD) or before.plain in _THRESHOLDS or mention.next.plain in ("or", "+"):
            raise Gap("unsupported_filter", "a query filters by dimensions and periods, not by the size of an amount.")
        if not _is_quoted_figure(mention):
            raise _unknown(mention, sentence)
    for mention in sentence.all(Kind.FILLER):
        if mention.roots <= _GROUP_NOUNS and not mention.plain.startswith("sell") and _wants_a_split(mention):
            raise no_such_dimension(mention.text, sentence)
    if (negation := sentence.first(Cue.NOT)) and negation.plain != "but" and not _negates_something(negation):
        raise Gap("unclear_question", f"cannot tell what {negation.text!r} leaves out. Name a value to exclude.")


def plain_gap(mention: Mention, sentence: Sentence) -> Gap | None:
    """A well-known measure or a proper name that the data lacks: no model should answer with something else."""
    if mention.roots & english.MEASURES:
        start = mention.previous if mention.previous.kind in (Kind.DIMENSION, Kind.METRIC) else None
        return no_such_metric(repr(f"{start.text} {mention.text}" if start else mention.text), sentence.vocabulary)
    if mention.words[0].is_name and mention.introduction.plain in english.PREPOSITIONS:
        return _unknown(mention, sentence)
    return None


def _may_name_the_measure(mention: Mention, sentence: Sentence, metric_known: bool) -> bool:
    narrows_the_subject = bool(mention.next.roots & (sentence.vocabulary.own_roots | english.THINGS | english.EVENTS))
    if mention.next.roots & english.MONEY or (narrows_the_subject and not mention.next.roots & english.VERBS):
        return False
    if mention.next.kind in (Kind.METRIC, Kind.VALUE) or any(word.is_name for word in mention.words):
        return False
    if mention is counted_noun(sentence) or mention.previous.plain == "how much":
        # Where rows are about kinds of goods, "How many bicycles" asks for a kind that the data lacks.
        vocabulary = sentence.vocabulary
        counts_goods = any(traits.quantity for traits in vocabulary.traits.values())
        is_sold = metric_known or counts_goods or sentence.uses(english.SELLING)
        return not (is_sold and vocabulary.dimension_terms.holding(english.GOODS))
    before = mention.introduction
    asked_for = before.plain in ("how", "is", "was", "are", "were", "me", "total") or before.says(Cue.AVERAGE)
    return not metric_known and (asked_for or (before.kind is Kind.EDGE and mention.text.islower()))


def _unknown(mention: Mention, sentence: Sentence) -> Gap:
    vocabulary = sentence.vocabulary
    if is_cued(mention) and not mention.words[0].is_name and mention.kind is Kind.UNKNOWN:
        return no_such_dimension(mention.text, sentence)
    stored = [
        value
        for dimension in vocabulary.dimensions
        for value in vocabulary.store.values(vocabulary.source, dimension, limit=_SUGGESTED_FROM)
        if abs(len(value) - len(mention.text)) <= 3
    ]
    message = f"the data has no value, dimension or metric called {mention.text!r}."
    return Gap("unknown_value", message, nearest(mention.text, dict.fromkeys(stored), limit=3))


def _is_quoted_figure(mention: Mention) -> bool:
    """As in "Was revenue $5M?". It is no filter, and the answer gives the true figure."""
    labelled = mention.introduction.kind is Kind.DIMENSION or mention.introduction.plain in ("for", "in")
    return not labelled and (mention.count is None or mention.next.kind not in (Kind.GRAIN, Kind.DIMENSION))


def _wants_a_split(mention: Mention) -> bool:
    """ "By store" or "which supplier", where the data has none."""
    before = mention.previous
    is_plural = mention.plain != mention.words[-1].plain
    if mention.metrics and before.plain != "per":
        return False
    return (
        is_cued(mention)
        and not (before.plain == "by" and is_plural)
        and before.plain not in ("across", "most", "fewest")
    )


def _negates_something(negation: Mention) -> bool:
    after = negation.next
    while after.kind in (Kind.FILLER, Kind.DIMENSION):
        after = after.next
    is_aside = negation.previous.plain in ("if", "or")
    return is_aside or after.kind is Kind.VALUE
