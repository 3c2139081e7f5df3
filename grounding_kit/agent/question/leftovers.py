"""Words that the data does not know. Ignoring one would answer a broader question than the one asked."""

from grounding_kit.agent.question import english
from grounding_kit.agent.question.english import Cue
from grounding_kit.agent.question.filters import is_excluded
from grounding_kit.agent.question.measure import counted_noun, no_such_metric
from grounding_kit.agent.question.mentions import Gap, Kind, Mention, Sentence
from grounding_kit.agent.question.shape import is_cued, no_such_dimension
from grounding_kit.agent.question.words import phrase_key, plain_words, root
from grounding_kit.metrics.words import fold, nearest

_SUGGESTED_FROM = 2000
_THRESHOLDS = ("over", "than", "between")
_GROUP_NOUNS = english.PEOPLE | english.PLACES | english.GOODS | english.EVENTS | english.THINGS | english.KINDS


def check_leftovers(sentence: Sentence) -> None:
    """Raises a `Gap` for a word, a number or a negation that no part of the query accounts for."""
    if sentence.says(Cue.FUTURE):
        raise Gap("outside_data", "the data holds what has happened, and no forecast.")
    for mention in sentence.all(Kind.UNKNOWN):
        if not _is_what_the_rows_count(mention, sentence):
            raise plain_gap(mention, sentence) or _unknown(mention, sentence)
    for mention in sentence.all(Kind.NUMBER):
        before = mention.introduction
        if before.says(Cue.THRESHOLD) or before.plain in _THRESHOLDS or mention.next.plain in ("or", "+"):
            raise Gap("unsupported_filter", "a query filters by dimensions and periods, not by the size of an amount.")
        if not _is_quoted_figure(mention):
            raise _unknown(mention, sentence)
    for mention in sentence.all(Kind.FILLER):
        if mention.roots <= _GROUP_NOUNS and not mention.plain.startswith("sell") and _wants_a_split(mention):
            raise no_such_dimension(mention.text, sentence)
    if (negation := sentence.first(Cue.NOT)) and negation.plain != "but" and not _negates_something(negation, sentence):
        raise Gap("unclear_question", f"cannot tell what {negation.text!r} leaves out. Name a value to exclude.")


def plain_gap(mention: Mention, sentence: Sentence) -> Gap | None:
    """A well-known measure or a proper name that the data lacks: no model should answer with something else."""
    if mention.roots & english.MEASURES:
        start = mention.previous if mention.previous.kind in (Kind.DIMENSION, Kind.METRIC) else None
        return no_such_metric(repr(f"{start.text} {mention.text}" if start else mention.text), sentence.vocabulary)
    if mention.words[0].is_name and mention.introduction.plain in english.PREPOSITIONS:
        return _unknown(mention, sentence)
    return None


def own_word(sentence: Sentence) -> Mention | None:
    """The question's one unknown word, where it may be the asker's own for a metric or a dimension."""
    match sentence.all(Kind.UNKNOWN):
        case [mention] if not plain_gap(mention, sentence) and not _is_what_the_rows_count(mention, sentence):
            return mention if _stands_for_a_dimension(mention) or _stands_for_a_metric(mention, sentence) else None
    return None


def known_word(mention: Mention, synonyms: list[str], sentence: Sentence) -> str | None:
    """The first synonym that is, whole, a name of what the mention may stand for."""
    vocabulary = sentence.vocabulary
    terms = vocabulary.dimension_terms if _stands_for_a_dimension(mention) else vocabulary.metric_terms
    beside = mention.previous.metrics if mention.previous.kind is Kind.METRIC else None
    for synonym in synonyms:
        words = plain_words(synonym)
        telling = [word for word in words if root(word) not in vocabulary.own_roots] or words
        names = terms.named(phrase_key(telling))
        if _is_counted(mention, sentence) and len(telling) == 1:
            # "songs" may be `tracks` of `tracks sold`, but "bicycles" are not all `items`.
            is_general = root(telling[0]) in english.THINGS | english.QUANTITIES | english.EVENTS
            names = [] if is_general and _has_goods(sentence) else names or terms.holding([root(telling[0])])
        if names and (beside is None or set(names) & set(beside)):
            return " ".join(telling)
    return None


def _stands_for_a_dimension(mention: Mention) -> bool:
    is_asked_for = mention.introduction.plain == "what" and mention.previous is not mention.introduction
    is_a_means = mention.previous.plain == "by" and bool(mention.previous.previous.roots & english.VERBS)  # paid by
    is_lower_case = mention.kind is Kind.UNKNOWN and not mention.words[0].is_name
    return is_lower_case and is_cued(mention) and not (is_asked_for or is_a_means)


def _stands_for_a_metric(mention: Mention, sentence: Sentence) -> bool:
    after, before = mention.next, mention.introduction
    modifies = after.kind in (Kind.METRIC, Kind.VALUE) or after.roots & (english.MONEY | english.THINGS | english.RATES)
    if modifies or any(word.is_name and not word.text.isupper() for word in mention.words):
        return False
    if _is_counted(mention, sentence):
        return True
    if sentence.all(Kind.METRIC):
        return mention.previous.kind is Kind.METRIC
    return before.plain not in english.PREPOSITIONS


def _is_what_the_rows_count(mention: Mention, sentence: Sentence) -> bool:
    """`homes` in "How many homes were sold?", where the verb or another word tells the metric."""
    if not _is_counted(mention, sentence) or _has_goods(sentence) or mention.roots & english.MEASURES:
        return False
    verbs = {root for each in sentence.all(Kind.FILLER) for root in each.roots} & (english.VERBS | english.INCIDENTAL)
    verbs |= {each.plain for each in sentence.all(Kind.METRIC) if each.plain.endswith("ed")}
    named = sentence.all(Kind.METRIC) and mention.next.kind is not Kind.METRIC
    is_one_word = len(mention.words) == 1 and not mention.words[0].is_name
    return is_one_word and bool(verbs if named else sentence.vocabulary.metric_terms.holding(verbs))


def _is_counted(mention: Mention, sentence: Sentence) -> bool:
    """As in "How many houses", "How many Latin songs" or "houses sold"."""
    noun = counted_noun(sentence)
    return noun is mention or (noun is mention.previous and noun.kind is Kind.VALUE) or mention.next.plain == "sold"


def _has_goods(sentence: Sentence) -> bool:
    """Where rows are about kinds of goods, "How many bicycles" asks for a kind that the data lacks."""
    return bool(sentence.vocabulary.dimension_terms.holding(english.GOODS))


def _unknown(mention: Mention, sentence: Sentence) -> Gap:
    vocabulary = sentence.vocabulary
    if _stands_for_a_dimension(mention):
        return no_such_dimension(mention.text, sentence)
    is_goods = _is_counted(mention, sentence) and _has_goods(sentence)
    if mention.kind is Kind.UNKNOWN and _stands_for_a_metric(mention, sentence) and not is_goods:
        return no_such_metric(repr(mention.text), vocabulary)
    alike = [
        value
        for dimension in vocabulary.dimensions
        for value in vocabulary.store.values(vocabulary.source, dimension, limit=_SUGGESTED_FROM)
        if abs(len(value) - len(mention.text)) <= 3 and fold(value)[:2] == fold(mention.text)[:2]
    ]
    message = f"the data has no value, dimension or metric called {mention.text!r}."
    return Gap("unknown_value", message, nearest(mention.text, dict.fromkeys(alike), limit=3))


def _is_quoted_figure(mention: Mention) -> bool:
    """As in "Was revenue $5M?". It is no filter, and the answer gives the true figure."""
    labelled = mention.introduction.kind is Kind.DIMENSION or mention.introduction.plain in ("for", "in")
    return not labelled and (mention.count is None or mention.next.kind not in (Kind.GRAIN, Kind.DIMENSION))


def _wants_a_split(mention: Mention) -> bool:
    """As in "by store" or "which supplier", where the data has none."""
    before = mention.previous
    if mention.metrics and before.plain != "per":
        return False
    is_plural = mention.plain != mention.words[-1].plain
    names_the_agent = before.plain == "by" and is_plural
    return is_cued(mention) and not names_the_agent and before.plain not in ("across", "most", "fewest")


def _negates_something(negation: Mention, sentence: Sentence) -> bool:
    is_aside = negation.previous.plain in ("if", "or")
    return is_aside or any(map(is_excluded, sentence.all(Kind.VALUE)))
