"""What a reply says about further pages, in the words that APIs commonly use."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from grounding_kit.sources.http.records import WHOLE, children, select, step

HEADER = "header:"
_NEXT_LINK = re.compile(r"<([^>]*)>[^<]*?;\s*rel\s*=\s*\"?(?:[\w ]* )?next\b", re.IGNORECASE)
_REL_NEXT = "[?rel=='next'] | [0].href"
_NEXT = re.compile(
    r"(?:odata)?next(?:page|records)?(?:url|uri|link|href|path|cursor|token|offset|number|key)?"
    r"|(?:end|after)?cursor|after(?:url)?|continuation(?:token)?|(?:page|pagination)token|scrollid"
)
_TOTAL = re.compile(
    r"total(?:count|records?|results?|items|elements|rows|entries|size|hits)?(?:count)?"
    r"|(?:odata|record|result|item|row)?count|numfound|nbhits|numbermatched"
)
_PAGES = re.compile(r"(?:total|num|nb|numberof)?pages|(?:total)?pagecount|lastpage")
_MORE = re.compile(
    r"has(?:more|next)(?:pages?|results|items)?|more(?:results|available)?|(?:is)?truncated|exceeded\w*limit"
)


@dataclass(frozen=True)
class Page:
    body: Any
    headers: dict[str, str] = field(default_factory=dict)
    url: str = ""

    def read(self, path: str | None) -> Any:
        if path is None:
            return None
        return self.headers.get(path[len(HEADER) :].lower()) if path.startswith(HEADER) else select(path, self.body)

    def number(self, path: str | None) -> int | None:
        return whole_number(self.read(path))

    @property
    def linked_next(self) -> str | None:
        return match[1] if (match := _NEXT_LINK.search(self.headers.get("link", ""))) else None


def whole_number(value: Any) -> int | None:
    return int(value) if re.fullmatch(r"[0-9]{1,18}", str(value)) else None


def is_link(value: Any) -> bool:
    return isinstance(value, str) and bool(re.match(r"https?://|/|[\w./-]*\?\S*=", value))


def is_blank(value: Any) -> bool:
    return value is None or value is False or value == ""


def plain_name(path: str) -> str:
    """`paging.next.href`, `"@odata.nextLink"` and `header:x-next-page` give nexthref, odatanextlink and nextpage."""
    if path.startswith(HEADER):
        return re.sub(r"^x-(?:wp-|pagination-)?|-", "", path.removeprefix(HEADER))
    *above, last = re.findall(r'"[^"]*"|\w+', path) or [""]
    name = f"next{last}" if above[-1:] == ["next"] and last != "after" else last
    return re.sub(r"[\W_]", "", name.lower())


class Signs:
    """The paths, outside the records, that look like a next page, a count or a flag."""

    def __init__(self, page: Page, selector: str, count: int) -> None:
        self.page, self.count = page, count
        headers = {f"{HEADER}{name}": value for name, value in page.headers.items()}
        values = dict(_scalars(page.body, WHOLE, selector, 0)) | headers
        numbers = {path: number for path, value in values.items() if (number := whole_number(value)) is not None}
        self.values = values
        self.next = [path for path, value in values.items() if _is_next(path, value)]
        self.next.sort(key=lambda path: (not is_link(values[path]), is_blank(values[path]), "next" not in path.lower()))
        self.pages = next((path for path in numbers if _PAGES.fullmatch(plain_name(path))), None)
        flags = (path for path, value in values.items() if isinstance(value, bool))
        self.more = next((path for path in flags if _MORE.fullmatch(plain_name(path))), None)
        # A count that equals the page's size may count this page alone.
        totals = (path for path, number in numbers.items() if number > count and _TOTAL.fullmatch(plain_name(path)))
        self.total = min(totals, key=lambda path: plain_name(path) in ("total", "count"), default=None)

    @property
    def promise(self) -> str | None:
        """The path that says that records remain."""
        if self.more:
            return self.more if self.values[self.more] else None
        if self.total:
            return self.total
        if self.pages:
            return self.pages if (self.page.number(self.pages) or 0) > 1 else None
        return next((path for path in self.next if not is_blank(self.values[path])), None)


def _is_next(path: str, value: Any) -> bool:
    airtable_cursor = path == "offset" and isinstance(value, str) and whole_number(value) is None
    return airtable_cursor or (
        value is not True and bool(_NEXT.fullmatch(plain_name(path)) or path.endswith(_REL_NEXT))
    )


def _scalars(value: Any, path: str, selector: str, depth: int) -> Iterator[tuple[str, Any]]:
    if depth > 4:
        return
    if path == selector:
        beside_rows = value.items() if isinstance(value, dict) and "columns" in value else ()
        yield from (found for key, item in beside_rows for found in _scalars(item, step(path, key), "", depth + 1))
    elif not isinstance(value, list | dict):
        yield path, value
    elif isinstance(value, dict) or depth == 0:
        for key, item in children(value):
            yield from _scalars(item, step(path, key), selector, depth + 1)
    elif link := select(_REL_NEXT, value):
        yield path + _REL_NEXT, link
