"""One cell as a number, in any of the ways that people write numbers."""

import re
from dataclasses import dataclass

from grounding_kit.sources.spec import DecimalMark

# These two are also run by DuckDB, so they keep to what Python and RE2 read alike.
PARTS = (
    r"^((?:[A-Za-z]\.|[^0-9.,])*)"
    "([.,]?[0-9](?:[0-9.,'’ \u00a0\u202f\u2009]*[0-9])?(?:[eE][-+]?[0-9]{1,3})?)"
    r"([^0-9]*)$"
)
NEGATIVE = r"^[^0-9]*[-−–(]|[0-9][^0-9.,]*[-−–][^0-9]*$|[^A-Za-z][Cc][Rr]\.?\s*$"

_SIGNS = {
    "$": "USD", "US$": "USD", "€": "EUR", "£": "GBP", "Â£": "GBP", "¥": "JPY", "￥": "JPY", "円": "JPY", "元": "CNY",
    "₹": "INR", "Rs": "INR", "₩": "KRW", "₽": "RUB", "₺": "TRY", "₪": "ILS", "₦": "NGN", "₱": "PHP", "₫": "VND",
    "₴": "UAH", "฿": "THB", "R$": "BRL", "A$": "AUD", "AU$": "AUD", "C$": "CAD", "CA$": "CAD", "NZ$": "NZD",
    "HK$": "HKD", "S$": "SGD", "MX$": "MXN", "zł": "PLN", "Kč": "CZK", "Ft": "HUF", "Fr": "CHF", "Rp": "IDR",
    "lei": "RON", "kr": "kr", "Euro": "EUR", "%": "%",
    "\ufffd": None, "": None,  # The first is what some exporters leave of a currency sign.
}  # fmt: skip
CURRENCIES = frozenset(
    {unit for unit in _SIGNS.values() if unit and unit.isupper()}
    | set(re.findall(r"\w+", "AED ARS BGN CLP COP DKK EGP ISK KES MYR NOK PEN PKR SAR SEK TWD ZAR"))
)
_UNIT = r"([^-+−–()]*)"
_SIGNED = re.compile(rf"'?{_UNIT}[-+−–]?{_UNIT}#(?:[.,]-{{1,2}}|\.)?{_UNIT}")
_TRAILING_SIGN = re.compile(rf"{_UNIT}#{_UNIT}[-+−–]{_UNIT}")
_BRACKETED = re.compile(rf"{_UNIT}\({_UNIT}#{_UNIT}\){_UNIT}")
_FOOTNOTE = re.compile(r"(?:\s*(?:\*+|†|\([a-zA-Z]\)|\[[a-z]\])| (?:[bdeprsu]|[bde][epu]))\s*$")
_SIDE = re.compile(r"(?<![a-z])([cd]r)\.?\s*$", re.IGNORECASE)
_UNSIGNED = re.compile(rf"{_UNIT}#{_UNIT}")
_GROUPED = re.compile(r"[1-9]\d{0,2}(\D)\d{3}(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3}")
_DASH_FOR_ZERO = re.compile(rf"{_UNIT}[-–—]{_UNIT}")
_MARKS: tuple[DecimalMark, ...] = (".", ",")


@dataclass(frozen=True)
class Size:
    digits: int
    """Before the decimal mark."""
    scale: int


@dataclass(frozen=True)
class Numeral:
    sizes: dict[DecimalMark, Size]
    """Under each decimal mark with which the cell is a number."""
    unit: str | None = None
    is_bare: bool = False
    """Nothing but digits, as a code is written too."""
    is_padded: bool = False
    """Bare, with a leading zero."""
    side: str = ""
    """A ledger's `DR` or `CR`, in the case in which it is written. A credit is negative."""

    @property
    def is_ambiguous(self) -> bool:
        return len(set(self.sizes.values())) > 1


def parse_number(cell: str) -> Numeral | None:
    parts = re.match(PARTS, cell) if len(cell) < 80 else None
    if not parts:
        return _accounting_zero(cell)
    lead, body, tail = parts.groups()
    side = found[1] if (found := _SIDE.search(tail)) else ""
    frame = "".join(f"{lead}#{(_SIDE if side else _FOOTNOTE).sub('', tail)}".split())
    patterns = (_UNSIGNED,) if side else (_SIGNED, _TRAILING_SIGN, _BRACKETED)
    around = next(filter(None, (pattern.fullmatch(frame) for pattern in patterns)), None)
    units = _units(around.groups()) if around else None
    sizes = {mark: size for mark in _MARKS if (size := _size(body, mark))}
    if units is None or not sizes:
        return None
    is_bare = frame in ("#", "'#") and body.isdigit() and not side
    return Numeral(sizes, min(units, default=None), is_bare, is_bare and len(body) > 1 and body[0] == "0", side)


def _accounting_zero(cell: str) -> Numeral | None:
    """`$ -`, which is how an accounting format shows 0."""
    around = _DASH_FOR_ZERO.fullmatch("".join(cell.split()))
    units = _units(around.groups()) if around else None
    return Numeral(dict.fromkeys(_MARKS, Size(1, 0)), min(units)) if units else None


def _units(affixes: tuple[str, ...]) -> set[str] | None:
    """The one unit that the text around a number gives, no unit, or None for any other text."""
    signs = {affix[:-1] if affix[:-1].isalpha() and affix.endswith(".") else affix for affix in affixes}
    if codes := signs & CURRENCIES:
        signs -= {"$"}
    if not signs - codes <= _SIGNS.keys():
        return None
    units = codes | {unit for sign in signs - codes if (unit := _SIGNS[sign])}
    return units if len(units) <= 1 else None


def _size(body: str, mark: DecimalMark) -> Size | None:
    mantissa, _, exponent = body.lower().partition("e")
    if exponent:
        # No thousands are grouped before an exponent, so either mark is the decimal one.
        mantissa = mantissa.replace(",", mark).replace(".", mark)
    whole, _, fraction = mantissa.partition(mark)
    is_whole = whole.isdigit() or not whole or (not exponent and _GROUPED.fullmatch(whole))
    if not is_whole or (fraction and not fraction.isdigit()):
        return None
    shift = int(exponent or 0)
    return Size(max(sum(map(str.isdigit, whole)) + shift, 1), max(len(fraction) - shift, 0))
