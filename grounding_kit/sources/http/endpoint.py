"""One configured request, which can be asked for any of its pages."""

import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import parse_qsl, urljoin, urlsplit

from grounding_kit.errors import DataError, LimitExceeded
from grounding_kit.payload import loads
from grounding_kit.sources.http.client import HttpClient
from grounding_kit.sources.http.options import RequestOptions
from grounding_kit.sources.http.paging import Turn
from grounding_kit.sources.http.reply import Reply, shown
from grounding_kit.sources.http.signs import Page

_JSON_LINES = re.compile(rb"\s*\{[^\n]*\}[ \r]*\n\s*\{")


def client_for(url: str, options: RequestOptions) -> HttpClient:
    return HttpClient(url, headers=options.headers, auth=options.auth, timeout=options.timeout, retries=options.retries)


class Endpoint:
    def __init__(self, client: HttpClient, url: str, options: RequestOptions) -> None:
        self.label = shown(url)
        self._client, self._url, self._options = client, url, options

    @property
    def parameter_names(self) -> list[str]:
        in_url = [name for name, _ in parse_qsl(urlsplit(self._url).query, keep_blank_values=True)]
        return [*in_url, *self._options.params, *(self._options.body or {})]

    def ask(self, turn: Turn) -> Page:
        return as_page(self.send(turn))

    def send(self, turn: Turn) -> Reply:
        options = self._options
        if isinstance(turn, str):
            return self._client.request(options.method, turn, json=options.body)
        params: Mapping[str, Any] = options.params
        if options.body is None:
            return self._client.request(options.method, self._url, {**params, **turn})
        return self._client.request(options.method, self._url, params, json={**options.body, **turn})

    def files(self) -> Iterator[bytes]:
        """A file, and any further ones that Link headers lead to."""
        reply, seen = self.send({}), set()
        while True:
            if _is_web_page(reply):
                raise DataError(f"{self.label} gave a web page, not data. Check that it needs no login, and the URL.")
            if reply.content in seen:
                raise DataError(f"{self.label} repeats a page, so no total can be trusted.", reason="incomplete_source")
            yield reply.content
            if not (link := Page(None, reply.headers).linked_next):
                return
            seen.add(reply.content)
            if len(seen) >= self._options.max_pages:
                raise LimitExceeded(f"{self.label} has over {len(seen):,} pages. Raise the option `max_pages`.")
            reply = self.send(urljoin(reply.url, link))


def as_page(reply: Reply) -> Page:
    if not _JSON_LINES.match(reply.content):
        return Page(reply.json(), reply.headers, reply.url)
    try:
        return Page([loads(line) for line in reply.content.splitlines() if line.strip()], reply.headers, reply.url)
    except (ValueError, RecursionError) as error:
        raise DataError(f"A line of the reply from {shown(reply.url)} is not JSON, or is cut short.") from error


def _is_web_page(reply: Reply) -> bool:
    return bool(re.match(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|head|body|!--)", reply.content, re.IGNORECASE))
