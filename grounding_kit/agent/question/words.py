"""Text as words, each with the forms under which it is looked up."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from grounding_kit.metrics.words import fold

_WORD = re.compile(
    r"([$€£¥₹]?\d+(?:[.,/:-]\d+)*[^\W_]*|[a-z]&[a-z]\b|[^\W_]+|[%&+])(?:['’](?:s|m|d|re|ve|ll)\b)?", re.IGNORECASE
)
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
JOINERS = {"and", "&", "+"}
_IRREGULAR = {
    "sold": "sale", "sell": "sale", "selling": "sale", "seller": "sale", "spent": "spend", "paid": "pay",
    "bought": "purchase", "buy": "purchase", "consumption": "consume", "usage": "use", "used": "use",
    "production": "produce", "lost": "loss", "lose": "loss", "losing": "loss", "won": "win", "people": "person",
    "worth": "value", "happy": "rate", "satisfied": "rate", "satisfaction": "rate", "csat": "rate", "score": "rate",
    "resolution": "resolve", "response": "respond",
}  # fmt: skip
_ENDINGS = re.compile(r"(?<=.{3})(?:ment|ing|ion|ure|ee|ed|ern|al|able|e)$")


@dataclass(frozen=True)
class Word:
    text: str
    plain: str
    """Folded, and corrected if it was mistyped."""
    start: int
    end: int
    before: str
    """The punctuation in front of it; a full stop for the first word."""
    case_tells: bool
    """False in text that is all capitals, or capitalises every word."""

    @property
    def was_mended(self) -> bool:
        return self.plain not in (fold(self.text), fold(self.text).removesuffix("s"))

    @property
    def opens_sentence(self) -> bool:
        return bool(re.search("[.?!:;\n]", self.before))

    @property
    def is_name(self) -> bool:
        is_acronym = self.text.isupper() and len(self.text) > 1
        is_capitalised = self.text[0].isupper() and not self.opens_sentence and self.text != "I"
        return self.case_tells and (is_acronym or is_capitalised)


def split_words(text: str) -> list[Word]:
    words: list[Word] = []
    reached = 0
    case_tells = len(text.split()) < 4 or any(word[0].islower() for word in text.split())
    for match in _WORD.finditer(text):
        before = text[reached : match.start()].strip(" ") if words else "."
        plain = fold(re.sub("(?<=[A-Z]{2})s$", "", match[1]))  # GPUs
        words.append(Word(match[1], plain, match.start(), match.end(1), before, case_tells))
        reached = match.end()
    return words


def plain_words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def name_words(name: str) -> list[str]:
    """`BillingCountry` and `billing_country` are two words."""
    return plain_words(_CAMEL_HUMP.sub(" ", name))


@lru_cache(maxsize=1 << 16)
def singular(word: str) -> str:
    if len(word) < 4:
        return word
    return re.sub(r"ies$|ie$", "y", word) if word.endswith(("ies", "ie")) else _drop_plural(word)


def _drop_plural(word: str) -> str:
    return re.sub(r"(?<=ch|sh|ss|us)es?$|(?<=x)es$|(?<![su])s$", "", word)


@lru_cache(maxsize=1 << 16)
def root(word: str) -> str:
    """Equal for `rated` and `ratings`, or `generated` and `generation`."""
    word = singular(word)
    return re.sub(r"(?<=..)([bdgmnpt])\1$", r"\1", _ENDINGS.sub("", _IRREGULAR.get(word, word)))


def phrase_key(words: Sequence[str]) -> str:
    """Equal for `Food & beverage` and `food and beverages`, or `e-wallet` and `Ewallet`."""
    return "".join(singular(word) for word in [word for word in words if word not in JOINERS] or words)
