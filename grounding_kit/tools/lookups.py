"""A parameterised SQL query or HTTP request, declared in `grounding.yaml`, as a tool."""

import re
from collections.abc import Mapping
from datetime import date
from decimal import Decimal, InvalidOperation
from functools import cached_property
from typing import Annotated, Any
from urllib.parse import quote, urlsplit

from pydantic import BaseModel, Field, create_model

from grounding_kit.errors import ConfigError, DataError, QueryError
from grounding_kit.payload import Payload
from grounding_kit.settings import did_you_mean
from grounding_kit.sources.credentials import expand_location, expand_options
from grounding_kit.sources.sql.urls import source_dialect
from grounding_kit.tools.contract import Arguments, Caller, Tool
from grounding_kit.tools.rows import Row, as_rows, dated, rows_payload, standing_of
from grounding_kit.tools.specs import LookupSpec, Parameter
lazy from grounding_kit.metrics.store import MetricStore
lazy from grounding_kit.sources.http.client import HttpClient
lazy from grounding_kit.sources.http.endpoint import Endpoint, client_for
lazy from grounding_kit.sources.http.paging import every_page, first_turn
lazy from grounding_kit.sources.http.records import WHOLE, as_records, flatten
lazy from grounding_kit.sources.http.reply import HttpError
lazy from grounding_kit.sources.http.signs import Page
lazy from grounding_kit.sources.sql.statements import with_marks

_TYPES: dict[str, Any] = {
    "text": Annotated[str, Field(max_length=1_000)],
    "integer": Annotated[int, Field(gt=-(2**63), lt=2**63)],
    "decimal": Decimal,
    "boolean": bool,
    "date": date,
}
_SLOT = re.compile(r"(?<!\$)\{([A-Za-z_]\w*)\}")


def lookup_tool(name: str, spec: LookupSpec, store: MetricStore, max_rows: int) -> Tool:
    lookup = (_SqlLookup if spec.sql else _HttpLookup)(f"lookups.{name}", spec, store, max_rows)
    if unknown := sorted(lookup.slots - spec.parameters.keys()):
        advice = did_you_mean(unknown[0], spec.parameters)
        raise ConfigError(f"lookups.{name} uses {unknown[0]!r}, which is not among its parameters. {advice}")
    if unused := sorted(spec.parameters.keys() - lookup.slots):
        raise ConfigError(f"lookups.{name} never uses its parameter {unused[0]!r}. Use it or remove it.")
    fields: dict[str, Any] = {key: _field(parameter) for key, parameter in spec.parameters.items()}
    return Tool(name, spec.description, create_model(name, __base__=Arguments, **fields), lookup.run)


def _field(parameter: Parameter) -> tuple[Any, Any]:
    kind, default = _TYPES[parameter.type], parameter.default if "default" in parameter.model_fields_set else ...
    described = Field(default, description=parameter.description, validate_default=True)
    return kind | None if default is None else kind, described


class _SqlLookup:
    def __init__(self, where: str, spec: LookupSpec, store: MetricStore, max_rows: int) -> None:
        sources = store.definitions.sources
        self._where, self._spec, self._store, self._max_rows = where, spec, store, max_rows
        self._source = spec.source or next(iter(sources), "")
        if self._source not in sources:
            raise ConfigError(f"{where}: there is no source {self._source!r}. {did_you_mean(self._source, sources)}")
        self._sql, self._order = with_marks(str(spec.sql), source_dialect(sources[self._source], store.context))
        self.slots = set(self._order)

    def run(self, arguments: BaseModel, caller: Caller) -> Payload:
        snapshot, standing = self._store.snapshot(self._source), standing_of(self._store, self._source, caller.today)
        if standing.status != "ok":
            return standing
        values = [getattr(arguments, name) for name in self._order]
        found = snapshot.engine.run(self._sql, values, max_rows=self._max_rows)
        rows, column = _with_numbers(as_rows(found), self._spec, self._where), self._spec.as_of
        if column and column not in found.columns:
            raise ConfigError(f"{self._where}.as_of: no column {column!r}. {did_you_mean(column, found.columns)}")
        as_of, notes = dated(row[column] for row in rows) if column and rows else (standing.as_of, [])
        stamp = {"as_of": as_of, "data_source": self._spec.label or standing.data_source, "arguments": dict(arguments)}
        return rows_payload(rows, truncated=found.truncated, notes=[*standing.notes, *notes], **stamp)


class _HttpLookup:
    def __init__(self, where: str, spec: LookupSpec, store: MetricStore, max_rows: int) -> None:
        self._where, self._spec, self._max_rows = where, spec, max_rows
        self._environment = store.context.environment
        self.slots = set(_SLOT.findall(f"{spec.url} {spec.params} {spec.body}"))
        if _SLOT.search(urlsplit(str(spec.url)).netloc) or _SLOT.match(str(spec.url)):
            raise ConfigError(f"{where}.url: an argument cannot choose the host. Move it to the path or to `params`.")

    def run(self, arguments: BaseModel, caller: Caller) -> Payload:
        endpoint = self._endpoint(dict(arguments))
        stamp = {"data_source": self._spec.label or endpoint.label, "arguments": dict(arguments)}
        try:
            page = endpoint.ask(first_turn(self._spec.paginator))
        except HttpError as error:
            if error.reply.status != 404:
                raise
            return Payload.not_found("no_rows", f"{endpoint.label} has no such item.", as_of=dated([])[0], **stamp)
        rows, path = _with_numbers(self._rows(endpoint, page), self._spec, self._where), self._spec.as_of
        as_of, notes = dated([row[path] for row in rows if path in row] or [page.read(path)] if path else [])
        truncated = len(rows) > self._max_rows
        return rows_payload(rows[: self._max_rows], truncated=truncated, notes=notes, as_of=as_of, **stamp)

    def _rows(self, endpoint: Endpoint, page: Page) -> list[Row]:
        spec = self._spec
        selected = page.read(spec.data_selector or WHOLE)
        if as_records(selected) is None:
            return [flatten(selected if isinstance(selected, dict) else {"value": selected}, spec.fields)]
        rows: list[Row] = []
        for records in every_page(endpoint, spec, page):
            rows += [flatten(record, spec.fields) for record in records]
            if len(rows) > self._max_rows:
                break
        return rows

    def _endpoint(self, values: Mapping[str, Any]) -> Endpoint:
        # Variables are filled in before arguments are, so an argument cannot name one.
        url, options, client = self._expanded
        url = _SLOT.sub(lambda slot: _in_url(slot[1], values), url)
        filled = {"params": _filled(options.params, values), "body": _filled(options.body, values)}
        return Endpoint(client, url, options.model_copy(update=filled))

    @cached_property
    def _expanded(self) -> tuple[str, LookupSpec, HttpClient]:
        url = expand_location(str(self._spec.url), self._environment)
        options = LookupSpec(**expand_options(self._spec.model_dump(exclude_unset=True), self._environment))
        return url, options, client_for(url, options)


def _in_url(name: str, values: Mapping[str, Any]) -> str:
    text = "" if values[name] is None else _as_text(values[name])
    if not text.strip("."):
        raise QueryError(f"{name} must not be empty or only dots.")
    return quote(text, safe="")


def _filled(template: Any, values: Mapping[str, Any]) -> Any:
    """A setting that is one slot takes its value's type, and is left out when an optional argument is."""
    if isinstance(template, dict):
        filled = {key: _filled(item, values) for key, item in template.items()}
        return {key: item for key, item in filled.items() if item is not None or template[key] is None}
    if isinstance(template, list):
        return [_filled(item, values) for item in template]
    if not isinstance(template, str):
        return template
    if whole := _SLOT.fullmatch(template):
        return values[whole[1]]
    return _SLOT.sub(lambda slot: "" if values[slot[1]] is None else _as_text(values[slot[1]]), template)


def _as_text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _with_numbers(rows: list[Row], spec: LookupSpec, where: str) -> list[Row]:
    def number(name: str, cell: Any) -> Decimal | None:
        try:
            return Decimal(str(cell)) if any(character.isdigit() for character in str(cell)) else None
        except InvalidOperation as error:
            raise DataError(f"{where}: {name} holds {cell!r}, which is not a plain number.") from error

    return [row | {name: number(name, row[name]) for name in spec.numbers if name in row} for row in rows]
