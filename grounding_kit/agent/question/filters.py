"""The values that a question keeps or leaves out."""

from dataclasses import dataclass, field

from grounding_kit.agent.question.english import Cue
from grounding_kit.agent.question.mentions import Gap, Kind, Mention, Sentence
from grounding_kit.agent.question.vocabulary import Value
from grounding_kit.agent.question.words import plain_words
from grounding_kit.metrics.words import listed

_NEGATION_CARRIES_OVER = (Kind.VALUE, Kind.FILLER, Kind.DIMENSION)


@dataclass
class Filters:
    where: dict[str, list[str]] = field(default_factory=dict)
    where_not: dict[str, list[str]] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    share_of: str | None = None
    """The dimension whose kept values are asked for as a share of the whole."""


def read_filters(sentence: Sentence) -> Filters:
    filters = Filters()
    chosen = {mention: _choose(mention, sentence, filters.remarks) for mention in sentence.all(Kind.VALUE)}
    for mention, value in chosen.items():
        other = mention.joined_to
        if other in chosen and chosen[other].dimension != value.dimension and not mention.follows_comma:
            kinds = f"{other.text!r} is a {chosen[other].dimension} and {mention.text!r} a {value.dimension}"
            raise Gap("unclear_question", f"{kinds}, which one query cannot add or compare. Ask for each.")
        values = (filters.where_not if is_excluded(mention) else filters.where).setdefault(value.dimension, [])
        values += [] if value.text in values else [value.text]
    kept = [mention for mention in chosen if not is_excluded(mention)]
    if kept and (share := sentence.first(Cue.SHARE)) and not sentence.says(Cue.CHANGE, Cue.VERSUS):
        filters.share_of = chosen[_part_of_whole(share, kept)].dimension
    return filters


def is_excluded(mention: Mention) -> bool:
    """Whether a word such as "except" leads up to it, directly or through a list."""
    if mention.next.plain in ("excluded", "left out"):
        return True
    before, steps = mention.previous, 0
    while (before.kind in _NEGATION_CARRIES_OVER or before.plain == "by") and steps < 4:
        if before.kind is Kind.VALUE:
            return is_excluded(before) and mention.joined_to is not None
        before, steps = before.previous, steps + 1
    return (
        before.says(Cue.NOT)
        and before.plain not in ("excluded", "left out")
        and (before.plain != "but" or before.previous.plain != "not")
    )


def _part_of_whole(share: Mention, values: list[Mention]) -> Mention:
    before = [mention for mention in values if mention.words[0].start < share.words[0].start]
    credited = [
        mention for mention in values if mention.introduction.plain in ("from", "was", "were", "is", "by", "to")
    ]
    return (before[-1:] or credited or values[-1:])[0]


def _choose(mention: Mention, sentence: Sentence, remarks: list[str]) -> Value:
    """By the dimension named beside it, then that of the values listed with it, then the broadest."""
    typed = plain_words(mention.text)
    values = [value for value in mention.values if plain_words(value.text) == typed] or mention.values
    labels = {*mention.introduction.dimensions, *mention.next.dimensions, *mention.previous.previous.dimensions}
    company = [other for other in sentence.all(Kind.VALUE) if mention.joined_to is other or other.joined_to is mention]
    for dimensions in (labels, {value.dimension for other in company for value in other.values}):
        values = [value for value in values if value.dimension in dimensions] or values
    best = min(values, key=lambda value: sentence.vocabulary.sizes[value.dimension])
    rivals = [value for value in values if plain_words(value.text) != plain_words(best.text)]
    if any(mention.loose or rival.dimension == best.dimension for rival in rivals):
        options = list(dict.fromkeys(value.text for value in values))[:5]
        raise Gap("unknown_value", f"{mention.text!r} could be several values.", options)
    if mention.loose:
        remarks.append(f"Note: {mention.text!r} was read as {best.text!r}.")
    if others := [value.dimension for value in values if value.dimension != best.dimension]:
        remarks.append(
            f"Note: {best.text!r} was read as a value of {best.dimension}. It is also one of {listed(others)}."
        )
    return best
