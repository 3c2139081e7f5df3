"""Settling what each mention means, where its words could mean several things."""

from grounding_kit.agent.question import english
from grounding_kit.agent.question.english import Cue
from grounding_kit.agent.question.mentions import Kind, Mention, Sentence
from grounding_kit.agent.question.vocabulary import FEW_VALUES, SUFFIXES, Vocabulary
from grounding_kit.metrics.words import fold

GROUPING_CUES = (Cue.EACH, Cue.WHICH, Cue.HIGHEST, Cue.LOWEST)
_LINKS = ("is", "was", "of", "the", "named", "called")


def settle(sentence: Sentence) -> None:
    vocabulary = sentence.vocabulary
    for mention in sentence:
        is_verb = mention.roots <= english.VERBS and not _follows_grouping_cue(mention)
        is_grammar = mention.is_function_word or mention.cue or mention.is_number or mention.grain or is_verb
        if not (mention.dimensions or is_grammar or mention.plain in SUFFIXES):
            mention.dimensions = vocabulary.dimension_terms.holding(mention.roots) if len(mention.words) == 1 else []
        if not mention.dimensions and mention.roots <= english.ANY_PLACE and _follows_grouping_cue(mention):
            mention.dimensions = vocabulary.dimension_terms.holding(english.PLACES)
    for mention in sentence:
        mention.kind = _other_sense(mention, vocabulary)
    named = [mention for mention in sentence if mention.metrics and not _names_a_group(mention)]
    named = [mention for mention in named if not _is_verb_for_a_count(mention, vocabulary)]
    named = [mention for mention in named if mention.previous.plain not in ("we", "they")] or named
    # "Revenue from German guests" and "How did guests rate it?" do not ask for the number of guests.
    named = [mention for mention in named if not _is_who_did_it(mention, len(named))]
    certain = [mention for mention in named if _is_certainly_the_metric(mention)]
    likely = certain or [mention for mention in named if mention.kind is not Kind.CUE] or named
    for mention in named:
        if mention in likely or mention.joined_to in likely or any(other.joined_to is mention for other in likely):
            mention.kind = Kind.METRIC
    for mention in sentence.all(Kind.UNKNOWN):
        starts_it = mention.previous.plain in ("we", "they") and mention.roots <= english.STARTING
        is_head = mention.previous.kind is Kind.METRIC and mention.roots <= english.HEADS
        # With a metric's name, it is a verb here, as in "the customers we invoiced".
        if (
            mention.metrics
            or starts_it
            or (is_head and all(vocabulary.traits[name].counts for name in mention.previous.metrics))
        ):
            mention.kind = Kind.FILLER
    for mention in sentence.all(Kind.FILLER):
        if _is_verb_used_as_noun(mention, vocabulary):
            mention.kind = Kind.VALUE if mention.values else Kind.UNKNOWN
    _settle_parts_of_names(sentence)
    _settle_losses(sentence)


def _is_who_did_it(mention: Mention, metrics_named: int) -> bool:
    if not mention.roots <= english.PATRONS or mention.joined_to or mention.next.plain in ("and", "vs"):
        return False
    before = mention.introduction
    acts = before.plain in ("did", "do") and bool(mention.next.roots & english.VERBS) and not mention.next.cue
    return acts or (metrics_named > 1 and before.plain in ("where", "whose"))


def _is_verb_for_a_count(mention: Mention, vocabulary: Vocabulary) -> bool:
    """As in "How much did we invoice?", which does not ask for the number of invoices."""
    return mention.previous.plain in ("we", "they") and all(vocabulary.traits[name].tally for name in mention.metrics)


def _settle_losses(sentence: Sentence) -> None:
    """To have "lost money" is about profit, but "lost orders" are something that the data does not have."""
    profits = set(sentence.vocabulary.profits)
    if not sentence.says(Cue.HOW_MANY) and all(profits & set(each.metrics) for each in sentence.all(Kind.METRIC)):
        for mention in sentence.all(Kind.UNKNOWN):
            mention.kind = Kind.FILLER if mention.roots <= english.LOSING else Kind.UNKNOWN


def _is_verb_used_as_noun(mention: Mention, vocabulary: Vocabulary) -> bool:
    if (
        mention.is_function_word
        or mention.cue
        or mention.metrics
        or mention.roots <= english.INCIDENTAL | vocabulary.own_roots
    ):
        return False
    if mention.roots & english.SPENDING or mention.plain in ("end", "total"):
        return False
    before = mention.introduction
    is_object = before.plain in ("on", "for", "from", "of", "in") or mention.previous.says(Cue.HOW_MANY)
    # "What was our rating?" names a measure, though "rate" alone is harmless.
    is_noun = mention.is_subject or (bool(mention.previous.roots & english.PATRONS) and mention.plain.endswith("tion"))
    is_measure = (
        is_noun and not mention.plain.endswith("ed") and not mention.roots & (english.SELLING | english.EARNING)
    )
    return (
        is_object
        or is_measure
        or (mention.next.kind is Kind.METRIC and mention.previous.plain not in ("we", "to", "they", "it"))
    )


def _other_sense(mention: Mention, vocabulary: Vocabulary) -> Kind:
    """What it is if it is not a metric."""
    if mention.values and (_is_labelled(mention) or not _could_be_ordinary(mention, vocabulary)):
        return Kind.VALUE
    if _is_an_unknown_name(mention):
        return Kind.UNKNOWN
    if mention.cue is Cue.IDIOM:
        return Kind.FILLER
    if mention.cue and not (mention.dimensions and _follows_grouping_cue(mention)):
        return Kind.CUE
    if mention.period and not (mention.plain == "may" and mention.next.plain in ("i", "we")):
        return Kind.PERIOD
    if mention.grain:
        return Kind.GRAIN
    if mention.dimensions:
        return Kind.DIMENSION
    if mention.is_number and mention.plain != "one":
        return Kind.NUMBER
    return Kind.FILLER if mention.is_neutral or mention.roots <= vocabulary.own_roots else Kind.UNKNOWN


def _is_an_unknown_name(mention: Mention) -> bool:
    """An ordinary word used as a name: "the Growth team", "spend with Post"."""
    word = mention.words[0]
    has_a_sense = mention.metrics or mention.dimensions or mention.period or mention.grain or mention.is_function_word
    if has_a_sense or not word.is_name or word.text.isupper() or len(mention.words) > 1:
        return False
    labelled = bool(mention.next.dimensions) and not mention.next.words[0].is_name
    if mention.cue:
        return labelled and mention.cue not in GROUPING_CUES
    return labelled or (mention.introduction.plain in english.PREPOSITIONS and not mention.next.metrics)


def _could_be_ordinary(mention: Mention, vocabulary: Vocabulary) -> bool:
    """Values such as `A`, `IN`, `12`, `May` or `Best` count only beside their dimension, or in their own capitals."""
    if mention.period or mention.is_number:
        return True
    word = mention.words[0]
    as_stored = word.is_name and (len(word.text) > 1 or mention.previous.plain in (*english.PREPOSITIONS, "and", "or"))
    if mention.is_function_word or mention.cue or mention.grain:
        return not as_stored
    if mention.dimensions and _follows_grouping_cue(mention):
        return True
    among_many = all(vocabulary.sizes[value.dimension] > FEW_VALUES for value in mention.values)
    if among_many and not word.is_name and mention.plain == word.plain and len(mention.words) == 1:
        # Plurals are forgiven, but "water" is not the composer Waters.
        only_as_plural = all(fold(value.text) == f"{word.plain}s" for value in mention.values)
        if only_as_plural and mention.introduction.plain not in english.PREPOSITIONS:
            return True
    if not mention.is_neutral or as_stored or len(mention.words) > 1:
        return False
    return mention.previous.plain == "we" or (among_many and mention.previous.plain not in english.PREPOSITIONS)


def _is_labelled(mention: Mention) -> bool:
    """Whether it stands beside the name of its dimension, or in a list that does."""
    own = {value.dimension for value in mention.values}
    before = mention.previous
    while before.plain in _LINKS:
        before = before.previous
    if mention.is_function_word and not mention.words[0].is_name and len(mention.plain) > 1:
        return False
    if own & set(before.dimensions) and not before.values:
        return True
    listed_after = mention.joined_to
    if listed_after and listed_after.kind is Kind.VALUE and own & {value.dimension for value in listed_after.values}:
        return True
    is_ordinary = mention.cue or mention.is_number or mention.plain == "a"
    return bool(own & set(mention.next.dimensions)) and (not is_ordinary or mention.words[0].is_name)


def _follows_grouping_cue(mention: Mention) -> bool:
    before = mention.introduction
    return before.cue in GROUPING_CUES or (before.is_number and before.previous.cue in GROUPING_CUES)


def _names_a_group(mention: Mention) -> bool:
    """`customers` in "top 5 customers by revenue", though it is a metric too."""
    before = mention.introduction
    ranked = before.cue in (Cue.HIGHEST, Cue.LOWEST) and before.plain not in ("top", "bottom", "best", "worst")
    by_metric = before.plain == "by" and before.previous.kind is Kind.DIMENSION
    is_asked_for = before.plain == "what" and mention.previous is not before
    if mention.kind is Kind.VALUE:
        return _is_labelled(mention)
    return (
        mention.kind is Kind.DIMENSION and _follows_grouping_cue(mention) and not (ranked or by_metric or is_asked_for)
    )


def _is_certainly_the_metric(mention: Mention) -> bool:
    before = mention.previous.previous if mention.previous.plain in english.DISTINCT else mention.previous
    asked = before.says(Cue.HOW_MANY) or before.plain == "how much"
    return mention.kind is Kind.UNKNOWN or (asked and mention.kind is not Kind.VALUE)


def _settle_parts_of_names(sentence: Sentence) -> None:
    """`margin` stands for `gross margin`, unless another metric is named: `gross sales` is not `sales`."""
    terms = sentence.vocabulary.metric_terms
    named = {name for mention in sentence.all(Kind.METRIC) for name in mention.metrics}
    parts = {mention: terms.holding(mention.roots) for mention in sentence.all(Kind.UNKNOWN)}
    parts = {mention: metrics for mention, metrics in parts.items() if metrics}
    fitting = [name for name in terms.roots if all(name in metrics for metrics in parts.values())]
    for mention in sentence.all(Kind.METRIC):
        # The rest of a longer name: "sales before tax", where `sales` is a metric too.
        longer = [name for name in fitting if mention.roots - english.EMPTY_IN_A_NAME <= terms.roots[name]]
        if parts and longer and not set(longer) & set(mention.metrics):
            mention.metrics = longer
            named |= set(longer)
    for mention, metrics in parts.items():
        if named & set(metrics):
            mention.kind = Kind.FILLER
        elif mention.joined_to or any(other.joined_to is mention for other in sentence.all(Kind.METRIC)):
            mention.kind, mention.metrics, mention.loose = Kind.METRIC, metrics, True
        elif all(other.is_neutral for other in sentence.all(Kind.METRIC) if not other.loose):
            mention.kind, mention.metrics, mention.loose = Kind.METRIC, fitting or metrics, True
