"""Settling, once, where a reply's records are and how its pages turn. Each guess is tried on the server."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from grounding_kit.errors import AmbiguousData, SourceUnreachable
from grounding_kit.sources.http.options import Paginator, RecordOptions
from grounding_kit.sources.http.paging import Pages, Turn, next_turn, records_on
from grounding_kit.sources.http.records import as_records, find_selector
from grounding_kit.sources.http.reply import HttpError, RateLimited
from grounding_kit.sources.http.signs import Page, Signs, is_blank, is_link, plain_name

_PAGE_PARAMETER = re.compile(r"p|page|page_?(?:number|num|no|index)|page\[number\]", re.IGNORECASE)
_OFFSET_PARAMETER = re.compile(r"\$?(?:offset|skip)|start_?(?:at|index)|result_?offset|page\[offset\]", re.IGNORECASE)
_CURSOR_PARAMETERS = ("cursor", "after", "start_cursor", "starting_after", "page_token", "pagination_token")
_UNKNOWN_PARAMETER = (400, 403, 404, 405, 416, 422)


def settle(
    pages: Pages, first: Page, options: RecordOptions, names: Collection[str], *, closed: bool
) -> dict[str, Any]:
    """The options to write down. `names` are parameters that the request has; if `closed`, it can have no others."""
    selector = options.data_selector or find_selector(first.body, pages.label)
    paginator = options.paginator or _Search(pages, first, selector, names, closed).paginator()
    written = {"paginator": paginator.model_dump(exclude_none=True)} if paginator else {}
    return {"data_selector": selector} | written


class _Search:
    def __init__(self, pages: Pages, first: Page, selector: str, names: Collection[str], closed: bool) -> None:
        self._pages, self._first, self._selector, self._names, self._closed = pages, first, selector, names, closed
        self._records = records_on(first, selector, pages.label)
        self._signs = Signs(first, selector, len(self._records))

    def paginator(self) -> Paginator | None:
        signs = self._signs
        if self._first.linked_next:
            return self._with_ends(type="link_header")
        if signs.next and is_link(signs.values[signs.next[0]]) and not self._closed:
            return self._with_ends(type="next_link", next=signs.next[0])
        if signs.promise:
            if found := next(filter(self._turns, self._guesses()), None):
                return found
            raise AmbiguousData(
                f"{self._pages.label} has more to come, going by {signs.promise}, but no usual way of paging gets it. "
                "Describe its paging, as with --option paginator.type=page --option paginator.param=NAME, "
                "or say that this reply is complete.",
                flag="--option",
                choices=["paginator=none"],
            )
        if signs.next or signs.pages or signs.more:
            return self._for_later()
        return self._unannounced()

    def _for_later(self) -> Paginator | None:
        """All of it fits on one page today. Should the guess be wrong when there are two, the repeat is an error."""
        path = next(iter(self._signs.next), "")
        if re.search(r"next$|url|uri|link|href", plain_name(path)) and not self._closed:
            return self._with_ends(type="next_link", next=path)
        return next(self._guesses(), None)

    def _unannounced(self) -> Paginator | None:
        """Some APIs cut a list short without a word. Values that differ on every request are no second page."""
        try:
            found = next(filter(self._turns, self._counting_guesses()), None) if self._records else None
        except SourceUnreachable as error:
            if self._closed or error.reason == RateLimited.reason or not self._breaks_on_any_parameter():
                raise
            return None
        return found if found and self._records_at({}) == self._records else None

    def _breaks_on_any_parameter(self) -> bool:
        """Tells a server that takes no parameters from one whose second page is failing."""
        try:
            self._page_at({"unused": 1})
        except SourceUnreachable:
            return self._records_at({}) is not None
        return False

    def _guesses(self) -> Iterator[Paginator]:
        cursors = [(path, _cursor_parameters(path)) for path in self._signs.next]
        if self._signs.more and self._records and "id" in self._records[-1]:
            cursors.append((f"{self._selector}[-1].id", ["starting_after"]))
        for path, parameters in cursors:
            for parameter in self._possible(parameters):
                yield self._with_ends(type="cursor", next=path, param=parameter)
        yield from self._counting_guesses()

    def _counting_guesses(self) -> Iterator[Paginator]:
        echoed = [*self._names, *(path.rpartition(".")[2] for path in self._signs.values)]
        offsets = [name for name in echoed if _OFFSET_PARAMETER.fullmatch(name)]
        numbers = [name for name in echoed if _PAGE_PARAMETER.fullmatch(name)]
        others = ["skip", "start"] if self._signs.promise else []
        for name in self._possible([*offsets, *numbers, "page", "offset", *others]):
            if _PAGE_PARAMETER.fullmatch(name):
                yield self._with_ends(type="page", param=name, first=self._first_page_number(name))
            else:
                yield self._with_ends(type="offset", param=name, first=self._first_offset(name))

    def _first_page_number(self, name: str) -> int:
        """Pages count from 0 if page 0 has records of its own. A server that counts from 1 refuses it or repeats."""
        zero = self._records_at({name: 0})
        if zero and (zero == self._records or name in self._names) and zero != self._records_at({name: 1}):
            return 0
        return 1

    def _first_offset(self, name: str) -> int | None:
        counts_from_one = len(self._records) > 1 and self._records[0] != self._records[1]
        if counts_from_one and name not in self._names and self._records_at({name: 1}) == self._records:
            return 1
        return None

    def _possible(self, parameters: list[str]) -> list[str]:
        return [name for name in dict.fromkeys(parameters) if not self._closed or name in self._names]

    def _with_ends(self, **settings: Any) -> Paginator:
        return Paginator(**settings, total=self._signs.total, pages=self._signs.pages, more=self._signs.more)

    def _turns(self, guess: Paginator) -> bool:
        turn = next_turn(guess, self._first, 1, len(self._records))
        second = self._page_at(turn) if turn else None
        records = second and as_records(second.read(self._selector))
        if second is None or records is None:
            return False
        if guess.type == "cursor":
            return records != self._records or second.read(guess.next) != self._first.read(guess.next)
        if records == self._records and all(record == records[0] for record in records):
            return second.body != self._first.body or self._ends_somewhere(guess)
        started_later = guess.param in self._names and self._records_at({str(guess.param): guess.first or 0}) != records
        return records != self._records or (started_later and bool(records))

    def _ends_somewhere(self, guess: Paginator) -> bool:
        return self._records_at({str(guess.param): 1_000_000}) != self._records

    def _records_at(self, turn: Turn) -> list[Any] | None:
        page = self._page_at(turn)
        return as_records(page.read(self._selector)) if page else None

    def _page_at(self, turn: Turn) -> Page | None:
        try:
            return self._pages.ask(turn)
        except HttpError as error:
            if error.reply.status in _UNKNOWN_PARAMETER and error.reason != RateLimited.reason:
                return None
            raise


def _cursor_parameters(path: str) -> list[str]:
    """`nextPageToken` is usually sent back as `pageToken`, and `next_cursor` as `cursor`."""
    key = re.findall(r"[\w-]+", path)[-1]
    without_next = re.sub(r"^(?:x-)?next[_-]?(.?)", lambda match: match[1].lower(), key)
    return [name for name in (without_next, *_CURSOR_PARAMETERS, key, "page", "offset") if not is_blank(name)]
