"""What a cell or a header looks like, before its column is settled."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from grounding_kit.sources.tables.days import parse_moment
from grounding_kit.sources.tables.numerals import parse_number

Kind = Literal["blank", "number", "date", "text"]

_SIMPLE_NUMBER = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,30}(e0)?)?")
_MISSING = re.compile(
    r"[-–—_.…/?*]*|:( [a-z]{1,2})?|x|\\n|#?n[/.]? ?[ad]\.?|#nv|null|none|nil|nan|nat|k\. ?a\.|s/?o|missing"
    r"|not (available|applicable)|no data|[(\[<](na|null|blank|empty|[cdsuwxz])[)\]>]"
    r"|0000-00-00( 00:00:00)?|00\.00\.0000"
)
_CODE_WORDS = (
    "id|ids|key|code|codes|no|nr|num|number|ref|reference|zip|postcode|postal|plz|phone|tel|mobile|sku|ean|upc|isbn|iban"
    r"|account|konto|invoice|voucher|document|version|centre|center|\w*nummer|numero|número|codigo|código"
)
_AMOUNT_WORDS = (
    r"amount|amt|total|value|price|cost|costs|sales|revenue|profit|spend|net|gross|tax|vat|fee|fees|balance|debit|credit"
    r"|qty|quantity|units|count|volume|paid|budget|salary|income|\w*betrag|\w*umsatz|\w*preis|menge|montant|prix|importe"
    r"|precio|importo|valor|bedrag|belopp"
)
_DATE_WORDS = r"date|\w*datum|fecha|dato|datetime|timestamp|dt|ts|epoch|unix|\w*stag"
_PERIOD_WORDS = "day|week|month|period|time|tag|monat|periode|période|periodo|mois|mes|jour|yyyymm|yyyymmdd|yearmonth"


def is_missing(cell: str) -> bool:
    """In a column of numbers or dates. Among text, `NA` and `None` are values like any other."""
    return bool(_MISSING.fullmatch(cell.strip().casefold()))


@lru_cache(maxsize=4096)
def kind_of(cell: str) -> Kind:
    if _SIMPLE_NUMBER.fullmatch(cell):
        return "number"
    if is_missing(cell):
        return "blank"
    if parse_number(cell):
        return "number"
    return "date" if parse_moment(cell.strip()) else "text"


def is_value(cell: str) -> bool:
    return kind_of(cell) in ("number", "date")


def usual_kind(cells: Iterable[str]) -> Kind:
    """What at least half of the filled cells are."""
    counts = Counter(map(kind_of, cells))
    filled = counts.total() - counts["blank"]
    if not filled:
        return "blank"
    if counts["date"] * 2 >= filled:
        return "date"
    return "number" if counts["number"] * 2 >= filled else "text"


def _words(header: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header))).casefold()


def names_amount(header: str) -> bool:
    return bool(re.search(rf"\b({_AMOUNT_WORDS})\b|\b(number|no) of\b", _words(header))) and not _ends_as_code(header)


def _ends_as_code(header: str) -> bool:
    return bool(re.search(rf"\b({_CODE_WORDS})$", _words(header))) or header.endswith("#")


def names_code(header: str) -> bool:
    return _ends_as_code(header) or (
        bool(re.search(rf"\b({_CODE_WORDS})\b", _words(header))) and not names_amount(header)
    )


def names_date(header: str) -> bool:
    """Strictly enough that a bare number under this header may be read as a date."""
    words = _words(header)
    if re.search(r"\b(to|per|by) (date|day|week|month)\b", words):
        return False
    if re.search(rf"\b({_DATE_WORDS})( key| id)?$| (at|on|utc)$|^(created|updated|posted|year month)$", words):
        return True
    return bool(re.search(rf"\b({_DATE_WORDS}|{_PERIOD_WORDS})\b", words)) and not names_amount(header)


def names_year(header: str) -> bool:
    return bool(re.fullmatch("year|yr|jahr|année|annee|año|ano|anno|jaar|år|rok", _words(header)))


def names_month(header: str) -> bool:
    return bool(re.fullmatch("(month|monat|mois|mes|mês|mese|maand)( (number|no|num|nr|name))?", _words(header)))
