"""Fetching every page. A page that fails, repeats or goes missing is an error, never a smaller total."""

import hashlib
from collections.abc import Iterator, Mapping
from typing import Any, Protocol
from urllib.parse import urljoin

from grounding_kit.errors import DataError, LimitExceeded
from grounding_kit.sources.http.options import Paginator, RecordOptions
from grounding_kit.sources.http.records import WHOLE, Record, as_records
from grounding_kit.sources.http.reply import HttpError
from grounding_kit.sources.http.signs import Page, Signs, is_blank, is_link

Turn = str | Mapping[str, Any]
"""How a page is asked for: by a link, or by parameters that are added to the first request."""


class Pages(Protocol):
    label: str

    def ask(self, turn: Turn) -> Page: ...


def records_on(page: Page, selector: str | None, label: str) -> list[Record]:
    records = as_records(page.read(selector or WHOLE))
    if records is None:
        raise DataError(f"A reply from {label} has no records at {selector or WHOLE!r}. Check `data_selector`.")
    return records


def every_page(pages: Pages, options: RecordOptions, first: Page | None = None) -> Iterator[list[Record]]:
    """`first` is the reply to `first_turn`, where the caller has it already."""
    walk = _Walk(pages, options)
    page: Page | None = first or pages.ask(first_turn(options.paginator))
    while page:
        yield walk.take(page)
        page = walk.after(page)
    walk.finish()


def first_turn(paginator: Paginator | None) -> Turn:
    return (paginator and next_turn(paginator, Page(None), 0, 0)) or {}


def next_turn(paginator: Paginator, page: Page, pages_read: int, records_read: int) -> Turn | None:
    if paginator.type == "page":
        return {str(paginator.param): (1 if paginator.first is None else paginator.first) + pages_read}
    if paginator.type == "offset":
        return {str(paginator.param): (paginator.first or 0) + records_read}
    following = page.linked_next if paginator.type == "link_header" else page.read(paginator.next)
    if is_blank(following):
        return None
    if paginator.type == "cursor":
        return {str(paginator.param): following}
    if paginator.type == "next_link" and not is_link(following):
        raise DataError(f"The value at {paginator.next} is not a link. Set `paginator` to a cursor, with its `param`.")
    return urljoin(page.url, str(following))


class _Walk:
    def __init__(self, pages: Pages, options: RecordOptions) -> None:
        self._pages, self._options = pages, options
        self._paginator = options.paginator or Paginator(type="link_header")
        self._counts_up = self._paginator.type in ("page", "offset")
        self._sizes: list[int] = []
        self._count = 0
        self._seen: set[bytes] = set()
        self._total: int | None = None
        self._last = Page(None)

    def take(self, page: Page) -> list[Record]:
        records = records_on(page, self._options.data_selector, self._pages.label)
        self._sizes.append(len(records))
        # Records with no id may be alike, and then so may two honest pages.
        if len(records) == 1 or any(record != records[0] for record in records):
            self._note_once(records)
        self._count += len(records)
        stated = page.number(self._paginator.total)
        self._total, self._last = self._total if stated is None else stated, page
        return records

    def after(self, page: Page) -> Page | None:
        paginator, last_page = self._paginator, page.number(self._paginator.pages)
        promised = page.read(paginator.more) in (True, "true")
        counted_out = self._total is not None and self._count >= self._total
        if not promised and (
            paginator.more or counted_out or (last_page is not None and len(self._sizes) >= last_page)
        ):
            if paginator.more and page.read(paginator.more) is None and not counted_out:
                raise self._incomplete(f"has nothing at {paginator.more}")
            return None
        turn = next_turn(paginator, page, len(self._sizes), self._count)
        if turn is None or (self._counts_up and not self._sizes[-1]):
            if promised or last_page is not None:
                raise self._incomplete("says that more pages follow, but leads to none")
            return None
        return self._ask(turn)

    def finish(self) -> None:
        if self._total not in (None, self._count):
            raise self._incomplete(
                f"counts {self._total:,} records at {self._paginator.total}, but {self._count:,} came"
            )
        if self._options.paginator is None:
            signs = Signs(self._last, self._options.data_selector or WHOLE, self._count)
            if signs.promise and (len(self._sizes) == 1 or signs.promise != signs.pages):
                raise self._incomplete(f"has more to come, going by {signs.promise}, and no `paginator` is set")

    def _ask(self, turn: Turn) -> Page | None:
        self._note_once(turn)
        if len(self._sizes) >= self._options.max_pages:
            raise LimitExceeded(
                f"{self._pages.label} has over {self._options.max_pages:,} pages. "
                "Ask it for larger pages or a shorter period, or raise the option `max_pages`."
            )
        try:
            return self._pages.ask(turn)
        except HttpError as error:
            stated_end = self._paginator.total or self._paginator.pages or self._paginator.more
            if self._counts_up and not stated_end and error.reply.status == 404 and self._sizes[-1] < self._sizes[0]:
                return None
            raise

    def _note_once(self, content: object) -> None:
        mark = hashlib.sha256(repr(content).encode()).digest()
        if mark in self._seen:
            raise self._incomplete("repeats an earlier page or cursor")
        self._seen.add(mark)

    def _incomplete(self, problem: str) -> DataError:
        return DataError(
            f"Page {len(self._sizes)} of {self._pages.label} {problem}, so no total can be trusted. "
            "Try again, or correct the option `paginator`.",
            reason="incomplete_source",
        )
