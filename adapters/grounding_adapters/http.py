"""An HTTP API that gives JSON, or a CSV file, workbook or Parquet file at a URL."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, date, datetime, time
from pathlib import Path
from typing import Literal

from pydantic import NonNegativeFloat

from grounding_kit.errors import ConfigError
from grounding_kit.settings import validate_settings
from grounding_kit.sources.adapter import DelimitedFiles, ParquetFiles, Table
from grounding_kit.sources.credentials import expand_location, expand_options
from grounding_kit.sources.fetched import Fetched, fetch_folder, stored_records, stored_rows
from grounding_kit.sources.http.options import RequestOptions, Window
from grounding_kit.sources.http.reply import Reply, shown
from grounding_kit.sources.spec import Hints, SourceContext, SourceSpec
lazy from grounding_kit.sources.http.discovery import settle
lazy from grounding_kit.sources.http.endpoint import Endpoint, as_page, client_for
lazy from grounding_kit.sources.http.paging import every_page, first_turn
lazy from grounding_kit.sources.http.records import flatten
lazy from grounding_kit.sources.workbooks.read import choose_sheet, read_workbooks

Format = Literal["json", "csv", "workbook", "parquet"]
_OPENINGS: dict[Format, bytes] = {
    "json": rb'(?:\xef\xbb\xbf)?\s*(?:\{\s*["}]|\[\s*[]["{])',
    "workbook": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "parquet": rb"PAR1",
}


class HttpOptions(RequestOptions):
    format: Format = "json"
    cache_seconds: NonNegativeFloat = 300
    """How long a fetched copy answers questions. After that it is fetched again, or the question fails."""
    period: Window | None = None
    hidden_rows: Literal["include", "exclude"] = "include"
    """Of a workbook."""


class HttpAdapter:
    def recognizes(self, location: str) -> bool:
        return location.lower().startswith(("http://", "https://"))

    def inspect(self, spec: SourceSpec, hints: Hints, context: SourceContext) -> SourceSpec:
        api = _Api(spec, context)
        with api.endpoint() as endpoint:
            reply = endpoint.send(first_turn(api.options.paginator))
            kind = api.options.format if "format" in spec.options else _format_of(reply)
            settled = {"format": kind, "cache_seconds": 300}
            if kind == "json":
                settled |= settle(endpoint, as_page(reply), api.options, endpoint.parameter_names, closed=False)
        if spec.table and kind != "workbook":
            raise ConfigError(f"{api.label} has no sheets. Leave out --table, or use --option data_selector=JMESPATH.")
        table = spec.table or (_choose_sheet(reply, api.label) if kind == "workbook" else None)
        return spec.model_copy(update={"table": table, "options": settled | spec.options})

    def open(self, spec: SourceSpec, context: SourceContext) -> Fetched:
        api = _Api(spec, context)
        folder = fetch_folder(context.cache, api.url, api.options.model_dump(mode="json", exclude={"cache_seconds"}))
        return Fetched(api.label, folder, api.options.cache_seconds, api.fetch, api.table)


class _Api:
    def __init__(self, spec: SourceSpec, context: SourceContext) -> None:
        self.url = expand_location(spec.location, context.environment)
        self.label = shown(self.url) + (f", sheet {spec.table}" if spec.table else "")
        written = expand_options(spec.options, context.environment)
        self.options = validate_settings(HttpOptions, written, f"The options of {self.label}")
        self._sheet = spec.table

    @contextmanager
    def endpoint(self) -> Iterator[Endpoint]:
        options = self.options
        if options.period:
            options = options.model_copy(update={"params": options.params | _period_parameters(options.period)})
        with closing(client_for(self.url, options)) as client:
            yield Endpoint(client, self.url, options)

    def fetch(self) -> Iterator[bytes]:
        with self.endpoint() as endpoint:
            if self.options.format != "json":
                yield from endpoint.files()
                return
            for records in every_page(endpoint, self.options):
                yield stored_rows([flatten(record, self.options.fields) for record in records])

    def table(self, paths: list[Path]) -> Table:
        if self.options.format == "json":
            return stored_records(paths, self.label)
        if self.options.format == "workbook":
            return read_workbooks(paths, self._sheet, label=shown(self.url), hidden_rows=self.options.hidden_rows)
        return ParquetFiles(paths) if self.options.format == "parquet" else DelimitedFiles(paths)


def _format_of(reply: Reply) -> Format:
    """From the bytes, as servers often give a wrong Content-Type."""
    return next((kind for kind, opening in _OPENINGS.items() if re.match(opening, reply.content)), "csv")


def _choose_sheet(reply: Reply, label: str) -> str | None:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "workbook")).write_bytes(reply.content)
        return choose_sheet(path, label=label)


def _period_parameters(window: Window) -> dict[str, str]:
    today = date.today()
    year, month = divmod(today.year * 12 + today.month - 1 - window.months, 12)
    start = datetime.combine(window.since or date(max(year, 1), month + 1, 1), time.min, UTC)
    ends = {window.start_param: start, window.end_param: datetime.combine(today, time(23, 59, 59), UTC)}
    return {
        name: f"{moment.timestamp():.0f}" if window.format == "epoch" else moment.strftime(window.format)
        for name, moment in ends.items()
        if name
    }
