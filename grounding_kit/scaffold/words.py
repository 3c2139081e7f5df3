"""Headers as words, and words as the names and labels that a person would give."""

import re
from collections.abc import Container
from itertools import count

from anyascii import anyascii

_BRACKETED = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]")
_SYSTEM_PREFIX = re.compile(r"^[A-Z]{2,4}\.(?=[A-Z][a-z])")
_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_LONGEST_NAME = 48


def slug(text: str) -> str:
    """`Côte UnitPrice %` becomes `cote_unit_price_percent`."""
    spelt = anyascii(_CAMEL_HUMP.sub(" ", text).replace("%", " percent ").replace("#", " number "))
    return "_".join(re.findall(r"[a-z0-9]+", spelt.lower().replace("'", "")))


def bracketed(header: str) -> list[str]:
    return [part.strip() for part in _BRACKETED.findall(header)]


def bare(header: str) -> str:
    """The header without what is in brackets, a currency sign, a stated rate (`Tax 5%`) or a system's prefix."""
    text = re.sub(r"[$€£¥₹]|\d[\d.,]*\s*%", " ", _BRACKETED.sub("", _SYSTEM_PREFIX.sub("", header)))
    return " ".join(text.split()) if slug(text) else header


def identifier(text: str, fallback: str) -> str:
    """A name that every model provider accepts as a key or an enum value."""
    name = slug(text)[:_LONGEST_NAME].rstrip("_")
    return name if name[:1].isalpha() else f"{fallback}_{name}".rstrip("_")


def unused(taken: Container[str], *wishes: str) -> str:
    """The first wish that is free, or else the last with a number."""
    for wish in wishes:
        if wish not in taken:
            return wish
    return next(name for number in count(2) if (name := f"{wishes[-1]}_{number}") not in taken)


def label_of(text: str) -> str:
    """`unit_price` and `UnitPrice` become `Unit price`. Acronyms, and headers written with spaces, stay."""
    if " " not in text:
        words = re.split(r"[_.\s]+", _CAMEL_HUMP.sub(" ", text))
        text = " ".join(word if word.isupper() else word.lower() for word in words).strip() or text
    return text[:1].upper() + text[1:]


def plural(noun: str) -> str:
    if noun.endswith("s"):
        return noun
    return noun[:-1] + "ies" if re.search("[^aeiou]y$", noun) else noun + "s"


def singular(noun: str) -> str:
    return re.sub("ies$", "y", noun) if noun.endswith("ies") else re.sub("(?<![su])s$", "", noun)


class Terms:
    """Words to look for in a slug. Each is a regular expression, in which `*` stands for any letters."""

    def __init__(self, terms: str) -> None:
        self._choice = "(?:" + "|".join(terms.replace("*", "[a-z]*").split()) + ")"

    def within(self, text: str) -> bool:
        return bool(re.search(rf"(?:^|_){self._choice}(?:_|$)", text))

    def starts(self, text: str) -> bool:
        return bool(re.match(rf"{self._choice}(?:_|$)", text))

    def ends(self, text: str) -> bool:
        return bool(re.search(rf"(?:^|_){self._choice}$", text))

    def without(self, text: str) -> str:
        """What comes before the term that ends the text."""
        return re.sub(rf"(?:^|_){self._choice}$", "", text)

    def covers(self, text: str) -> bool:
        """Whether the text has no other words."""
        return bool(re.fullmatch(rf"{self._choice}(?:_{self._choice})*", text))
