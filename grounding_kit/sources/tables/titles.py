"""What the text above a table says about it."""

import re
from collections.abc import Sequence
from datetime import date

from grounding_kit.sources.spec import DateOrder
from grounding_kit.sources.tables.days import parse_day

_AS_OF = re.compile(
    r"\b(?:as (?:of|at|on)|at|on|stand|stichtag|per|zum|au|al|updated(?: date)?|date)\b:? ?(.+)", re.IGNORECASE
)
_SCALE = re.compile(
    r"\b(?:in |[$£€] ?)(?:thousands?|millions?|billions?|tsd|mio|mrd|milliers|millionen)\b(?: of \w+)?"
    r"|[$£€] ?['’]?000s?\b|\b(?:TEUR|kEUR|in 1[ .,]?000)\b",
    re.IGNORECASE,
)


def stated_date(titles: Sequence[str], order: DateOrder | None) -> date | None:
    """The date in a title such as "Stock at 31 March 2026", if there is just one and it can be read only one way."""
    dates = set()
    for title in titles:
        words = re.findall(r"[^\s()\[\]]+", found[1]) if (found := _AS_OF.search(title)) else []
        spans = (" ".join(words[start : start + length]).strip(".,;") for start in range(3) for length in (4, 3, 2, 1))
        if day := next((day for span in spans if (day := parse_day(span)) and day.span == "day"), None):
            dates.add(day.certain or day.dates.get(order or ("dmy" if day.separator == "." else "ymd")))
    return dates.pop() if len(dates) == 1 else None


def scale_notes(titles: Sequence[str]) -> list[str]:
    """Figures are given as the cells hold them, so a reader must know if those are thousands."""
    scales = [found[0] for title in titles if (found := _SCALE.search(title))]
    return [f"The title says that figures are {scales[0]!r}; they are given as written."] if scales else []
