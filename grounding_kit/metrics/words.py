"""Comparing words as a reader does: case, accents and spacing do not matter."""

import unicodedata
from collections.abc import Iterable, Sequence

lazy from rapidfuzz import fuzz, process

# Only the accents of Latin, Greek and Cyrillic go: in other scripts a combining mark makes another letter.
_PLAIN = dict.fromkeys(range(0x300, 0x370), "") | str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"}
)
MONTH_NAMES = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip


def fold(text: str) -> str:
    """Lower case, no accents, single spaces."""
    if text.isascii():
        return " ".join(text.lower().split())
    plain = unicodedata.normalize("NFKD", text.casefold()).lower().translate(_PLAIN)
    return " ".join(unicodedata.normalize("NFC", plain).split())


def squash(text: str) -> str:
    """Folded and with no spaces at all: equal for two spellings of one value."""
    return fold(text).replace(" ", "")


def name_key(name: str) -> str:
    """Equal for `Product line`, `product_line` and `product-line`."""
    return squash(name).replace("_", "").replace("-", "")


def nearest(word: str, choices: Iterable[str], limit: int = 5) -> list[str]:
    """The choices that a person may have meant, best first."""
    spellings = list(choices)
    found = process.extract(fold(word), map(fold, spellings), scorer=fuzz.WRatio, limit=limit, score_cutoff=65)
    return [spellings[index] for _, score, index in found if score >= found[0][1] - 15]


def listed(words: Sequence[str], joiner: str = "and") -> str:
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)
