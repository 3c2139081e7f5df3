"""A question as a row of mentions: each run of words with what it stands for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from grounding_kit.agent.question import english
from grounding_kit.agent.question.english import Cue
from grounding_kit.agent.question.vocabulary import Value, Vocabulary
from grounding_kit.agent.question.words import Word, root, singular
from grounding_kit.metrics.periods import Period


class Kind(Enum):
    METRIC = auto()
    DIMENSION = auto()
    VALUE = auto()
    PERIOD = auto()
    GRAIN = auto()
    CUE = auto()
    NUMBER = auto()
    FILLER = auto()
    UNKNOWN = auto()
    EDGE = auto()
    """Stands before the first mention and after the last."""


@dataclass(eq=False)
class Mention:
    """It holds every sense that its words can have. `kind` says which one this question means."""

    words: Sequence[Word]
    text: str
    kind: Kind = Kind.UNKNOWN
    metrics: list[str] = field(default_factory=list)
    dimensions: list[str] = field(default_factory=list)
    values: list[Value] = field(default_factory=list)
    period: Period | None = None
    cue: Cue | None = None
    loose: bool = False
    """Matched by part of a name, or despite a typing mistake."""
    previous: Mention = field(init=False, repr=False)
    next: Mention = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self.previous = self.next = self
        self.plain = " ".join(singular(word.plain) for word in self.words)
        self.roots = {root(word.plain) for word in self.words}

    @property
    def is_function_word(self) -> bool:
        return all(singular(word.plain) in english.FUNCTION_WORDS for word in self.words)

    @property
    def is_neutral(self) -> bool:
        return self.is_function_word or self.roots <= english.INCIDENTAL | english.VERBS

    @property
    def grain(self) -> str | None:
        return english.GRAINS.get(self.plain) or english.GRAIN_ADJECTIVES.get(self.plain)

    @property
    def is_number(self) -> bool:
        return bool(re.fullmatch(r"[$€£¥₹]?\d[\d.,]*(k|m|bn?)?", self.plain)) or self.plain in english.NUMBER_WORDS

    @property
    def count(self) -> int | None:
        return int(self.plain) if self.plain.isdecimal() else english.NUMBER_WORDS.get(self.plain)

    @property
    def follows_comma(self) -> bool:
        return bool(self.words) and self.words[0].before in (",", "/")

    @property
    def introduction(self) -> Mention:
        """The mention before this one, passing over `the` and `our`."""
        before = self.previous
        while before.kind is Kind.FILLER and before.plain in english.DETERMINERS:
            before = before.previous
        return before

    @property
    def is_subject(self) -> bool:
        """Whether it opens the question, or is what "What was" or "our" leads up to."""
        before = self.introduction
        is_asked = before.plain in ("is", "was", "are", "were") and before.previous.plain == "what"
        return before.kind is Kind.EDGE or is_asked or self.previous.plain == "our"

    @property
    def joined_to(self) -> Mention | None:
        """The item before this one in a list such as `A, B and C` or `A versus B`."""
        link = self.introduction
        if link.plain in english.PREPOSITIONS and link.previous.plain in ("and", "or", "than", "vs", "versus"):
            link = link.previous
        if link.plain in ("and", "or", "&", "+", "plus") or link.says(Cue.VERSUS):
            return link.previous
        if link.plain in ("to", "with") and link.previous.says(Cue.VERSUS):
            return link.previous.previous
        return self.previous if self.follows_comma else None

    def says(self, *cues: Cue) -> bool:
        return self.kind is Kind.CUE and self.cue in cues


class Sentence:
    def __init__(self, mentions: Sequence[Mention], vocabulary: Vocabulary) -> None:
        self.mentions = mentions
        self.vocabulary = vocabulary
        row = [Mention([], "", Kind.EDGE), *mentions, Mention([], "", Kind.EDGE)]
        for left, right in zip(row, row[1:], strict=False):  # noqa: RUF007
            left.next, right.previous = right, left

    def __iter__(self) -> Iterator[Mention]:
        return iter(self.mentions)

    def all(self, *kinds: Kind) -> list[Mention]:
        return [mention for mention in self if mention.kind in kinds]

    def first(self, *cues: Cue) -> Mention | None:
        return next((mention for mention in self if mention.says(*cues)), None)

    def says(self, *cues: Cue) -> bool:
        return self.first(*cues) is not None

    def uses(self, roots: frozenset[str]) -> bool:
        return any(mention.roots & roots for mention in self if mention.kind not in (Kind.VALUE, Kind.DIMENSION))


class Gap(Exception):
    """The question asks for something that the data does not have, or that one query cannot give."""

    def __init__(self, reason: str, message: str, suggestions: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.reason = reason
        self.suggestions = list(suggestions)
