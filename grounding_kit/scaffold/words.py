"""Headers as words, and words as the names and labels that a person would give."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import chain, count

from anyascii import anyascii

from grounding_kit.metrics.words import name_key

_BRACKETED = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]")
# As in `FIN.Amount`, and a cloud bill's `lineItem/UsageType`, `bill/PayerAccountId` and `line_item_usage_type`.
_SYSTEM_PREFIX = re.compile(
    r"^(?:[A-Z]{2,4}\.(?=[A-Z][a-z])|(?:lineItem|bill|identity)/|resourceTags/(?:user:)?|resource_tags_user_"
    r"|line_item_(?=usage_|(?:net_)?(?:un)?blended_|(?:product|currency)_code|line_item_))"
)
_CAMEL_HUMP = re.compile(r"(?<=[A-Za-z][a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_LONGEST_NAME = 48
_name_key = cache(name_key)
_RUN_WORD = "({})".format(
    "|".join(
        """account address amount billing category city class code contact cost country customer date deal discount due
        each employee first gross id invoice item key last line name net no num number order ordered payment per phone
        postal price product profit qty quantity rate region revenue row sales sale ship shipped size sold status stock
        store supplier tax total transaction type unit units user value vendor""".split()  # noqa: SIM905
    )
)
_RUN = re.compile(f"{_RUN_WORD}{_RUN_WORD}{_RUN_WORD}?")


def slug(text: str) -> str:
    """`Côte UnitPrice %` becomes `cote_unit_price_percent`."""
    spelt = anyascii(_CAMEL_HUMP.sub(" ", text).replace("%", " percent ").replace("#", " number "))
    words = re.findall(r"[a-z0-9]+", re.sub(r"\b(cost|price|spend) ?/", r"\1 per ", spelt.lower()).replace("'", ""))
    return "_".join(part for word in words for part in _split_run(word))


def _split_run(word: str) -> list[str]:
    """`ORDERNUMBER`, as many databases write it, is two words."""
    run = _RUN.fullmatch(word)
    return [part for part in run.groups() if part] if run else [word]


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


def unused(taken: Iterable[str], *wishes: str) -> str:
    """The first wish that is free, or else the last with a number."""
    keys = set(map(_name_key, taken))
    numbered = (f"{wishes[-1]}_{number}" for number in count(2))
    return next(name for name in chain(wishes, numbered) if _name_key(name) not in keys)


def label_of(text: str) -> str:
    """`unit_price` and `UNITPRICE` become `Unit price`. Acronyms, and headers written with spaces, stay."""
    if re.fullmatch("[a-z]+|[A-Z_]{5,}", text):
        text = slug(text)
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
