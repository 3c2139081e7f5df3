"""How a question wants its figure grouped and ranked."""

from dataclasses import dataclass, field

from grounding_kit.agent.question import english
from grounding_kit.agent.question.english import Cue
from grounding_kit.agent.question.measure import asks_how_long
from grounding_kit.agent.question.mentions import Gap, Kind, Mention, Sentence
from grounding_kit.agent.question.senses import GROUPING_CUES
from grounding_kit.metrics.words import listed

DEFAULT_RANKED = 5
_MOST_CHOICES = 6
_ASKS_AFTER = {Cue.WHO: english.PEOPLE, Cue.WHERE: english.PLACES}


@dataclass
class Shape:
    groups: list[list[str]] = field(default_factory=list)
    """The candidates for each grouping."""
    top: int | None = None
    bottom: int | None = None


def read_shape(sentence: Sentence) -> Shape:
    grouping = _grouping_mentions(sentence)
    for mention in sentence.all(Kind.GRAIN):
        if mention.grain not in [each.grain for each in grouping] and not _describes_a_period(mention):
            raise Gap("invalid_period", f"cannot tell which {mention.text} is meant. Name it, as in 'March 2026'.")
    options = [[mention.grain] if mention.grain else _dimensions(mention, sentence) for mention in grouping]
    shape = Shape([list(each) for each in dict.fromkeys(map(tuple, options))])
    highest, lowest = sentence.first(Cue.HIGHEST), sentence.first(Cue.LOWEST)
    if (cue := highest or lowest) and not shape.groups:
        shape.groups = _implied_groups(sentence)
    if cue and shape.groups and not (highest and lowest) and not sentence.says(Cue.CHANGE):
        size = _ranked_size(sentence, grouping)
        # The biggest loss is the lowest profit.
        is_loss = any(mention.roots & english.LOSSES and mention.kind is not Kind.METRIC for mention in sentence)
        # The fastest takes the least time.
        is_reversed = is_loss or (asks_how_long(sentence) and cue.plain in ("fastest", "slowest"))
        shape.top, shape.bottom = (size, None) if bool(highest) != is_reversed else (None, size)
    return shape


def no_such_dimension(text: str, sentence: Sentence) -> Gap:
    known = [name.replace("_", " ") for name in sentence.vocabulary.dimensions][:12]
    return Gap("unknown_dimension", f"the data cannot be split by {text!r}. It has {listed([*known, 'time'])}.")


def is_cued(mention: Mention) -> bool:
    """Whether "by", "which", "top 3" or the like leads up to it."""
    before = mention.introduction
    while before.kind is Kind.NUMBER or before.plain in ("of", "selling", "performing", "single", "different", "the"):
        before = before.previous
    return before.says(*GROUPING_CUES)


def _grouping_mentions(sentence: Sentence) -> list[Mention]:
    nouns = [mention for mention in sentence.all(Kind.DIMENSION, Kind.GRAIN) if not _labels_something(mention)]
    grouping: list[Mention] = []
    for mention in nouns:
        is_adjective = mention.plain in english.GRAIN_ADJECTIVES or (mention.grain and mention.next.plain == "end")
        is_listed = mention.joined_to in grouping or mention.next.plain in ("wise", "breakdown", "split", "ranking")
        if is_adjective or is_listed or is_cued(mention):
            grouping.append(mention)
    ranks_or_splits = sentence.says(Cue.HIGHEST, Cue.LOWEST, Cue.VERSUS) or any(
        mention.says(Cue.EACH) and mention.plain != "by" for mention in sentence
    )
    uncued = [mention for mention in nouns if mention.kind is Kind.DIMENSION or sentence.says(Cue.HIGHEST, Cue.LOWEST)]
    return grouping or [mention for mention in uncued if ranks_or_splits or not mention.is_neutral][:1]


def _labels_something(mention: Mention) -> bool:
    """`region` in "the West region", `customers` in "corporate customers", `type` in "payment type"."""
    if mention.kind is Kind.GRAIN:
        return False
    if mention.previous.kind is Kind.DIMENSION and not mention.follows_comma:
        return True
    if mention.previous.kind is Kind.VALUE and not mention.follows_comma:
        own = {value.dimension for value in mention.previous.values}
        return bool(own & set(mention.dimensions)) or not (
            is_cued(mention.previous) and mention.previous.introduction.plain != "by"
        )
    after = mention.next.next if mention.next.plain in ("is", "was", "of") else mention.next
    return after.kind is Kind.VALUE and any(value.dimension in mention.dimensions for value in after.values)


def _dimensions(mention: Mention, sentence: Sentence) -> list[str]:
    names = mention.dimensions
    if mention.next.kind is Kind.DIMENSION and not mention.next.follows_comma:
        # "product category" is the category; "payment type" is the payment, where no dimension holds both words.
        terms = sentence.vocabulary.dimension_terms
        both = [name for name in terms.holding(mention.roots) if name in terms.holding(mention.next.roots)]
        names = both or terms.named(mention.next.plain.replace(" ", "")) or names
    return sorted(names, key=sentence.vocabulary.sizes.__getitem__)[:_MOST_CHOICES]


def _describes_a_period(mention: Mention) -> bool:
    """`month` in "the March month" or "for the whole year 2026"."""
    beside = [other for other in (mention.previous, mention.next) if other.kind is Kind.PERIOD]
    return bool(beside) and mention.grain in ("month", "quarter", "year") and mention.previous.kind is not Kind.UNKNOWN


def _implied_groups(sentence: Sentence) -> list[list[str]]:
    if sentence.says(Cue.WHEN):
        return [["month"]]
    kinds = next((kinds for cue, kinds in _ASKS_AFTER.items() if sentence.says(cue)), None)
    # "Which of the drinks" and "our best seller" ask for an item.
    among = [value.dimension for each in sentence.all(Kind.VALUE) if is_cued(each) for value in each.values]
    terms, sizes = sentence.vocabulary.dimension_terms, sentence.vocabulary.sizes
    sells = any(each.plain.startswith(("sell", "sold")) for each in sentence)
    if kinds is None and (sells or set(among) & set(terms.holding(english.GOODS))):
        kinds = english.GOODS
    names = [name for name in terms.holding(kinds or ()) if all(sizes[name] > sizes[broader] for broader in among)]
    if kinds is english.GOODS:
        names = sorted(names, key=sizes.__getitem__)[-1:]
    return [names[:_MOST_CHOICES]] if names else []


def _ranked_size(sentence: Sentence, grouping: list[Mention]) -> int:
    for mention in sentence.all(Kind.NUMBER):
        if mention.count and (
            is_cued(mention) or mention.next.says(Cue.HIGHEST, Cue.LOWEST) or mention.next in grouping
        ):
            mention.kind = Kind.FILLER
            return mention.count
    is_plural = any(mention.plain != " ".join(word.plain for word in mention.words) for mention in grouping)
    return DEFAULT_RANKED if is_plural else 1
