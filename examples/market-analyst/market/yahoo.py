"""The live market: Yahoo's chart endpoint, through the kit's HTTP client."""

import time
from pathlib import Path
from urllib.parse import quote

from grounding_kit import DataError, HttpClient, Payload, Project, SourceUnreachable
from pydantic import ValidationError

from market.chart import Chart, read_chart
from market.history import Range
from market.macro import SYMBOLS
from market.reply import Reply
from market.search import search_payload

SOURCE = "Yahoo Finance"
DEFAULT_BASE_URL = "https://query1.finance.yahoo.com"
# The endpoint turns away most other user agents with a 429.
HEADERS = {"User-Agent": "Mozilla/5.0 (compatible; market-analyst)", "Accept": "application/json"}
REUSE_SECONDS = 20
OFFLINE_HINT = "To work with no network, add --offline: it uses a synthetic market of invented tickers."


class Yahoo:
    gauges = SYMBOLS

    def __init__(self, project: Project, recent: dict[tuple[str, Range], tuple[float, Chart | Payload]]) -> None:
        def folder(variable: str) -> Path | None:
            name = project.environment.get(variable)
            return project.root / name if name else None

        base_url = (project.environment.get("YAHOO_BASE_URL") or DEFAULT_BASE_URL).rstrip("/")
        self._recent = recent
        self._replay = folder("MARKET_REPLAY")
        self._source = f"{SOURCE} (replayed)" if self._replay else SOURCE
        self._client = HttpClient(
            f"{base_url}/",
            headers=HEADERS,
            timeout=8,
            retries=2,
            max_bytes=20_000_000,
            record=folder("MARKET_RECORD"),
            replay=self._replay,
        )

    def chart(self, symbol: str, span: Range) -> Chart | Payload:
        """The chart, or the payload that says why there is none."""
        key = (symbol, span)
        try:
            if key not in self._recent or time.monotonic() - self._recent[key][0] > REUSE_SECONDS:
                self._recent[key] = (time.monotonic(), self._fetch(symbol, span))
            return self._recent[key][1]
        except SourceUnreachable as error:
            hinted = SourceUnreachable(f"{str(error).rstrip('.')}. {OFFLINE_HINT}", reason=error.reason)
            return Payload.from_error(hinted, data_source=self._source)
        except DataError as error:
            return Payload.from_error(error, data_source=self._source)

    def search(self, query: str) -> Payload:
        if self._replay:
            return Payload.not_found("no_rows", "searches are not recorded, so none can be replayed.")
        return search_payload(query)

    def close(self) -> None:
        self._client.close()

    def _fetch(self, symbol: str, span: Range) -> Chart | Payload:
        asked = {"range": span, "interval": "1d", "events": "splits"}
        reply = self._client.get(f"v8/finance/chart/{quote(symbol, safe='')}", asked, allow=[404])
        try:
            body = Reply.model_validate_json(reply.content).chart
        except ValidationError as error:
            raise DataError(f"{SOURCE} answered with something that is not a chart (HTTP {reply.status}).") from error
        if body.result:
            return read_chart(body.result[0], symbol, self._source)
        if body.error and body.error.code != "Not Found":
            raise SourceUnreachable(f"{SOURCE} reported an error for {symbol}: {body.error.description[:200]}.")
        message = f"{SOURCE} has no listing {symbol}. Check the symbol and its exchange suffix, such as .L or .DE."
        as_of = reply.received.date().isoformat()
        return Payload.not_found("unknown_value", message, as_of=as_of, data_source=self._source)
