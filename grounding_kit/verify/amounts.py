"""Amounts in text: their value, unit, precision and hedge."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise

from grounding_kit.verify import numerals, units

_HEDGES = {
    "about": "about|around|roughly|approximately|approx\\.?|circa|some|close to|near|~|≈",
    "nearly": "nearly|almost|just under|just below|(?:just )?(?:shy|short) of"
    "|(?:a little|slightly) (?:under|less than)",
    "just over": "just over|just above|(?:a little|slightly) (?:over|more than)",
    "over": "(?:no|not) (?:less|fewer) than|over|above|(?:more|greater|higher) than|at least|exceed(?:ed|s|ing)?"
    "|in excess of|north of|topp(?:ed|ing)|surpass(?:ed|es|ing)|passed|crossed|upwards of|>|≥",
    "under": "(?:no|not) more than|under|below|(?:less|fewer|lower) than|at most|<|≤",
}
_HEDGE = re.compile(
    r"(?<![a-z])(?:well )?(?:" + "|".join(f"({words})" for words in _HEDGES.values()) + r") *(?:an? +)?$", re.IGNORECASE
)


def _any_of(names: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))


_CODES = _any_of(units.CURRENCY_CODES)
_SIGNS = _any_of(name for name in units.CURRENCY_NAMES if not name.isalpha() or name in ("rs", "kr", "rmb"))
_AMOUNT = re.compile(
    rf"""
    (?<![\w.])(?<![A-Za-z][-/])(?P<sign>[-+–]|(?i:minus|negative)\ )?
    (?:(?P<before>{_CODES}|(?i:{_SIGNS}))\ {{0,3}}(?P<inner>[-+–(])?\$?)?
    (?:(?P<digits>{numerals.DIGITS})|(?P<words>{numerals.WORDS}))(?(inner)\)?)
    (?:[ -]{{0,3}}(?P<scale>(?i:{_any_of(numerals.SCALES)}))(?![\w&'-])(?:(?<=Mio|Mrd|Tsd)\.)?)?
    (?:(?:[ ]{{0,3}}|-)(?:
        (?P<points>(?i:(?:percentage[ -]|%\ ?)?(?:points?|pts?)|pp|p\.p\.|ppts?))
      | (?P<basis>(?i:basis[ -]points?|bps?))
      | (?P<percent>%|(?i:per\ ?cent|pct))
      | (?P<times>[x×]|(?i:times|fold))
      | (?P<minor>{_any_of(units.MINOR_CURRENCIES)})
      | (?P<nation>(?:US|U\.S\.|Canadian|Australian)\ )?(?P<after>{_CODES}|(?i:{_any_of(units.CURRENCY_NAMES)}))
      | (?P<unit>(?i:{_any_of(units.UNIT_NAMES)}))
      | (?<=\d)(?!st\b|nd\b|rd\b|th\b)(?P<glued>[a-z]{{2,20}})
    )(?!\w))?
    (?!\w|[.,]\d)
    """,
    re.VERBOSE,
)
_LARGE = "hundred|thousand|million|billion|trillion"
_VAGUE = re.compile(
    rf"\b(?:(?:several|a few|a couple(?: of)?) (?P<few>{_LARGE})|(?P<many>{_LARGE})s of|in the (?P<among>{_LARGE})s)\b",
    re.IGNORECASE,
)
_NATIONS = {"U": "USD", "C": "CAD", "A": "AUD"}
_RANGE_JOINT = re.compile(r" ?[-–] ?| to ")
_LOOSE = Decimal("0.1")


@dataclass(frozen=True)
class Amount:
    text: str
    start: int
    end: int
    value: Decimal
    unit: str | None = None
    """A currency code, "%", "points", "times" or a unit of measure."""
    step: Decimal = Decimal(1)
    """The size of the last place shown."""
    signed: bool = False
    hedge: str | None = None
    currencies: frozenset[str] = frozenset()
    """Every currency that its sign may stand for."""
    in_words: bool = False
    scale: Decimal = Decimal(1)
    ceiling: Decimal | None = None
    """For "in the millions" and "a few thousand": the most that it may mean."""

    @property
    def is_verb(self) -> bool:
        """As "doubled" is, and "double" is not."""
        return self.text.lower().endswith(("ed", "ing"))

    def matches(self, value: Decimal | int | float) -> bool:
        """Whether the text is a fair way to write `value`, at the precision shown."""
        number = Decimal(str(value))
        if not number.is_finite():
            return False
        low, high = self.bounds()
        return low <= (-number if self.value < 0 else number) <= high

    def bounds(self) -> tuple[Decimal, Decimal]:
        """The least and greatest magnitudes that it may stand for."""
        size = abs(self.value)
        if self.ceiling:
            return size, self.ceiling
        if not size:
            return (-self.step / 2, self.step / 2) if self.step < 1 or self.hedge else (size, size)
        # Trailing zeros are rounding where a hedge says so, or where three digits stand before them.
        digits = size.normalize().as_tuple()
        round_step = max(self.step, Decimal(1).scaleb(int(digits.exponent)))
        step = round_step if self.hedge or (len(digits.digits) >= 3 and round_step >= 100) else self.step
        slack = step / 2 if step <= 1 else min(step / 2, size * _LOOSE)
        near, far = max(slack, size / 20), max(min(step, size), size / 4)
        below, above = {
            None: (slack, slack),
            "about": (max(slack, size / 100),) * 2,
            "nearly": (near, self.step / 20),
            "just over": (Decimal(0), near),
            "over": (Decimal(0), far),
            "under": (far, Decimal(0)),
        }[self.hedge]
        return size - below, size + above

    def scaled(self, scale: Decimal) -> Amount:
        return replace(self, value=self.value * scale, step=self.step * scale, scale=scale)


def scan_amounts(text: str) -> list[Amount]:
    """Every amount in a text whose dates, links and names have been blanked."""
    amounts = sorted([*_scan(text), *_vague(text)], key=lambda amount: amount.start)
    for place, (first, second) in enumerate(pairwise(amounts)):
        if _RANGE_JOINT.fullmatch(text, first.end, second.start):
            amounts[place] = _completed(first, second)
    return amounts


def hedge_before(text: str, position: int) -> tuple[str | None, int]:
    """The hedge that ends at `position`, and where it starts."""
    found = _HEDGE.search(text, max(0, position - 26), position)
    return (list(_HEDGES)[(found.lastindex or 1) - 1], found.start()) if found else (None, position)


def _scan(text: str) -> Iterator[Amount]:
    for found in _AMOUNT.finditer(text):
        amount = _read(found)
        bracketed = text[amount.start - 1 : amount.start] == "(" and text[amount.end : amount.end + 1] == ")"
        if bracketed and not amount.signed and _stands_alone(text, amount.start - 1):
            amount = replace(amount, value=-amount.value, signed=True)
        yield amount


def _vague(text: str) -> Iterator[Amount]:
    for found in _VAGUE.finditer(text):
        low, high = (Decimal("1.5"), 10) if found["few"] else (Decimal(1), 1000)
        scale = numerals.SCALES[(found["few"] or found["many"] or found["among"]).lower()]
        yield Amount(found[0], *found.span(), low * scale, step=scale, in_words=True, scale=scale, ceiling=high * scale)


def _stands_alone(text: str, bracket: int) -> bool:
    """Brackets mean a negative where they hold the figure itself, not an aside on the words before."""
    before = text[max(0, bracket - 12) : bracket]
    return bool(re.search(r"(?:^|[|:=]|\b(?:was|were|is|of|at|to)) *$", before)) and (
        bracket < 12 or bool(before.strip())
    )


def _read(found: re.Match[str]) -> Amount:
    value, step = numerals.read_digits(found["digits"]) if found["digits"] else numerals.read_words(found["words"])
    unit, currencies = _unit(found)
    scale_word = (found["scale"] or "").lower()
    if found["scale"] in ("t", "mm") and not currencies:
        unit, scale_word = scale_word, ""
    scale = numerals.SCALES.get(scale_word, Decimal(1))
    factor = scale / 100 if found["minor"] or found["basis"] else scale
    sign = found["inner"] or found["sign"]
    value = -value if sign and sign != "+" else value
    hedge, _ = hedge_before(found.string, found.start())
    start, end = found.span()
    in_words = bool(found["words"])
    return Amount(
        found[0], start, end, value * factor, unit, step * factor, bool(sign), hedge, currencies, in_words, scale
    )


def _unit(found: re.Match[str]) -> tuple[str | None, frozenset[str]]:
    if found["minor"] or found["nation"]:
        code = units.MINOR_CURRENCIES[found["minor"]] if found["minor"] else _NATIONS[found["nation"][0]]
        return code, units.currencies_meant("$") | {"EUR"} if found["minor"] and code == "USD" else frozenset([code])
    if sign := found["after"] or found["before"]:
        return units.unit_named(sign), units.currencies_meant(sign)
    if found["points"] or found["basis"]:
        return units.POINTS, frozenset()
    if found["percent"] or found["times"]:
        return units.PERCENT if found["percent"] else units.TIMES, frozenset()
    unit = units.unit_named(found["unit"] or found["glued"] or "")
    return unit, frozenset([unit] if unit and unit in units.CURRENCY_CODES else [])


def _completed(first: Amount, second: Amount) -> Amount:
    """In "1.2 to 1.3 million" and "5-6%", the first end takes the second's scale and unit."""
    if first.unit not in (None, second.unit):
        return first
    if (
        first.scale == 1 < second.scale
        and abs(second.value) / 5 <= abs(first.value) * second.scale <= abs(second.value) * 5
    ):
        first = first.scaled(second.scale)
    return replace(first, unit=second.unit, currencies=second.currencies)
