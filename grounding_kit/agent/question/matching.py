"""Finding the mentions in a question: the longest match wins, then near matches for the words left over."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import groupby

from grounding_kit.agent.question import english
from grounding_kit.agent.question.chatter import without_chatter
from grounding_kit.agent.question.english import Cue
from grounding_kit.agent.question.mentions import Kind, Mention, Sentence
from grounding_kit.agent.question.senses import GROUPING_CUES, settle
from grounding_kit.agent.question.typos import correct
from grounding_kit.agent.question.vocabulary import Value, Vocabulary
from grounding_kit.agent.question.words import JOINERS, Word, phrase_key, root, singular, split_words
from grounding_kit.errors import QueryError
from grounding_kit.metrics.definitions import Calendar
from grounding_kit.metrics.periods import Period, resolve_period

MAX_WORDS = 120
_LONGEST_MENTION = 16
_RANGE = re.compile(r"\b(?<!up )(?:to(?! date)|and)\b")
_NOT_PERIOD_STARTS = english.DETERMINERS - {"a", "an", "all"} | {"in", "for", "during", "over", "on", "at", "within"}


def find_mentions(question: str, vocabulary: Vocabulary, today: date) -> Sentence:
    words = split_words(question)
    sentence = _Matcher(question, vocabulary, today).read(words)
    if any([vocabulary.search(phrase) for phrase in _unknown_phrases(sentence, question)]):  # noqa: C419
        sentence = _Matcher(question, vocabulary, today).read(words)
    unknown = {word for mention in sentence.all(Kind.UNKNOWN) for word in mention.words}
    corrected = [correct(word, vocabulary) if word in unknown else word for word in words]
    return sentence if corrected == words else _Matcher(question, vocabulary, today).read(corrected)


def _unknown_phrases(sentence: Sentence, question: str) -> Iterator[str]:
    """Also with the word before, since `ORD` in `ORD-1042` may have been matched alone."""
    for mention in sentence.all(Kind.UNKNOWN, Kind.NUMBER):
        yield mention.text
        if mention.previous.words:
            yield question[mention.previous.words[-1].start : mention.words[-1].end]


class _Matcher:
    def __init__(self, question: str, vocabulary: Vocabulary, today: date) -> None:
        self.question = question
        self.vocabulary = vocabulary
        self.today = today

    def read(self, words: Sequence[Word]) -> Sentence:
        mentions = self._cover(words, ranges=True)
        if any(mention.cue in (Cue.VERSUS, Cue.CHANGE) for mention in mentions):
            # "Compare Q2 to Q3" holds two periods, not a range.
            apart = self._cover(words, ranges=False)
            mentions = apart if sum(mention.period is not None for mention in apart) == 2 else mentions
        sentence = Sentence(self._with_parts(without_chatter(mentions)), self.vocabulary)
        settle(sentence)
        return Sentence(list(self._unknown_runs_joined(sentence)), self.vocabulary)

    def _cover(self, words: Sequence[Word], *, ranges: bool) -> list[Mention]:
        found: dict[int, Mention] = {}
        taken: set[int] = set()
        for size in range(min(_LONGEST_MENTION, len(words)), 0, -1):
            for start in range(len(words) - size + 1):
                places = range(start, start + size)
                # "Which month of 2025" asks for a month, and does not name one.
                if size > 1 and start and words[start].plain in english.GRAINS and _asks_for_one(words[start - 1]):
                    continue
                if taken.isdisjoint(places) and (mention := self._match(words[start : start + size], ranges)):
                    found[start] = mention
                    taken.update(places)
        return [found[start] for start in sorted(found)]

    def _match(self, words: Sequence[Word], ranges: bool) -> Mention | None:
        plain = [word.plain for word in words]
        # A key ignores "and", which must not be swallowed at either end.
        key = "" if len(plain) > 1 and JOINERS & {plain[0], plain[-1]} else phrase_key(plain)
        metrics = self.vocabulary.metric_terms.named(key)
        dimensions = self.vocabulary.dimension_terms.named(key)
        values = self.vocabulary.values(key)
        period = self._period(words, ranges)
        cue = english.CUES.get(tuple(map(singular, plain)))
        if len(words) > 1 and not (metrics or dimensions or values or period or cue):
            return None
        mistyped = any(word.was_mended for word in words)
        text = self._corrected_text(words) if period else self._text(words)
        return Mention(words, text, Kind.UNKNOWN, metrics, dimensions, values, period, cue, mistyped)

    def _period(self, words: Sequence[Word], ranges: bool) -> Period | None:
        text = self._corrected_text(words)
        is_range = _RANGE.search(text.lower())
        opening = words[0].plain
        # "Revenue from March" means in March, not since.
        if opening in _NOT_PERIOD_STARTS or (opening == "from" and not re.search(r"(?i) (to|through|until|on)", text)):
            return None
        try:
            return None if is_range and not ranges else resolve_period(text, self.today, self._calendar)
        except QueryError:
            return None

    @property
    def _calendar(self) -> Calendar:
        return self.vocabulary.store.definitions.calendar

    def _text(self, words: Sequence[Word]) -> str:
        return self.question[words[0].start : words[-1].end]

    def _corrected_text(self, words: Sequence[Word]) -> str:
        text = self._text(words)
        for word in words:
            if word.was_mended:
                text = text.replace(word.text, word.plain)
        return text

    def _with_parts(self, mentions: list[Mention]) -> list[Mention]:
        """Words that match nothing whole may be part of a value, such as `Mapleton` of `Mapleton Steel Ltd`."""
        row: list[Mention] = []
        for mention in mentions:
            if row and row[-1].loose and not mention.words[0].before and not mention.is_function_word:
                words = [*row[-1].words, *mention.words]
                if not mention.period and (values := self._values_holding(words, row[:-1])):
                    row[-1] = Mention(words, self._text(words), values=values, loose=True)
                    continue
            is_known = self.vocabulary.metric_terms.holding(mention.roots) or mention.roots <= self.vocabulary.own_roots
            if _matches_nothing(mention) and not is_known:
                initials = _as_initials(mention.text)
                mention.metrics = self.vocabulary.metric_terms.initials.get(initials, [])
                mention.values = self._values_holding(mention.words, row) or self.vocabulary.initials.get(initials, [])
                mention.loose = bool(mention.values)
            row.append(mention)
        return row

    def _values_holding(self, words: Sequence[Word], before: list[Mention]) -> list[Value]:
        # Among thousands of names some start with any word, and "in Paris" does not mean the customer Paris Smith.
        lead = [mention.plain for mention in before[-2:]]
        is_object = any(word in english.PREPOSITIONS or root(word) in english.VERBS for word in lead[-1:])
        is_no_name = "in" in lead or not (is_object or words[0].text[0].isupper() or not before)
        mistyped = any(word.was_mended for word in words)
        return self.vocabulary.values_holding([word.plain for word in words], few_only=is_no_name or mistyped)

    def _unknown_runs_joined(self, sentence: Sentence) -> Iterator[Mention]:
        for unknown, run in groupby(sentence, lambda mention: mention.kind is Kind.UNKNOWN):
            if unknown:
                words = [word for mention in run for word in mention.words]
                yield Mention(words, self._text(words))
            else:
                yield from run


def _asks_for_one(word: Word) -> bool:
    return english.CUES.get((word.plain,)) in GROUPING_CUES


def _as_initials(text: str) -> str:
    """`R&D` and `POs`, but no word in lower case."""
    letters = text.removesuffix("s").replace("&", "")
    return letters.lower() if letters.isupper() and len(letters) > 1 else ""


def _matches_nothing(mention: Mention) -> bool:
    matched = mention.metrics or mention.dimensions or mention.values or mention.period or mention.cue or mention.grain
    return not (matched or mention.is_neutral or mention.is_number)
