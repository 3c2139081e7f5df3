"""Finding the records in a JSON document, and making flat rows of them."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError

from grounding_kit.errors import AmbiguousData, ConfigError, DataError
from grounding_kit.payload import dumps
from grounding_kit.sources.names import distinct_names

Record = dict[str, Any]
WHOLE = "@"
_DEEPEST_RECORDS = 4
_DEEPEST_FIELD = 6
_USUAL_NAMES = {"data", "items", "results", "records", "rows", "value", "values", "observations", "result", "entries"}
_BESIDE_RECORDS = {"links", "_links", "errors", "warnings", "messages", "included", "columns", "fields", "facets"}
_DATE_KEY = re.compile(r"\d{4}-\d\d.*")


def select(path: str, document: Any) -> Any:
    try:
        return jmespath.search(path, document)
    except JMESPathError as error:
        raise ConfigError(f"{path!r} is not a JMESPath that fits here: {str(error).splitlines()[0]}") from error


def step(path: str, key: str | int) -> str:
    """The JMESPath one key or index below `path`."""
    above = "" if path == WHOLE else path
    if isinstance(key, int):
        return f"{above}[{key}]"
    name = key if key.isascii() and key.isidentifier() else json.dumps(key)
    return f"{above}.{name}" if above else name


def as_records(value: Any) -> list[Record] | None:
    """Objects in a list, rows under a header, columns of one length, or objects by date. None for anything else."""
    if isinstance(value, list) and all(isinstance(item, dict) for item in value):
        return value
    if isinstance(value, list) and all(isinstance(item, list) for item in value):
        return _from_rows(value[0], value[1:]) or _from_rows([f"column_{n + 1}" for n in range(len(value[0]))], value)
    if not isinstance(value, dict) or not value:
        return None
    if all(_DATE_KEY.fullmatch(key) for key in value):
        return [{"date": key} | (item if isinstance(item, dict) else {"value": item}) for key, item in value.items()]
    if isinstance(value.get("columns"), list) and (rows := value.get("rows", value.get("data"))) is not None:
        names = [column.get("name") if isinstance(column, dict) else column for column in value["columns"]]
        return _from_rows(names, rows)
    if len(value) > 1 and all(_is_column(item) for item in value.values()) and len(set(map(len, value.values()))) == 1:
        return _from_rows(list(value), [list(row) for row in zip(*value.values(), strict=True)])
    return None


def _is_column(value: Any) -> bool:
    return isinstance(value, list) and not any(isinstance(item, list | dict) for item in value)


def _from_rows(header: list[Any], rows: Any) -> list[Record] | None:
    named = all(isinstance(name, str) and not re.fullmatch(r"[-\d.:TZ ]+", name) for name in header)
    if not named or not isinstance(rows, list) or not all(isinstance(r, list) and len(r) == len(header) for r in rows):
        return None
    names = distinct_names(header)
    return [dict(zip(names, row, strict=True)) for row in rows]


def find_selector(document: Any, label: str) -> str:
    found = dict(_record_lists(document, WHOLE, 0))
    found = {path: count for path, count in found.items() if count} or found
    usual = [path for path in found if path.rpartition(".")[2].lower() in _USUAL_NAMES]
    several = [path for path, count in found.items() if count > 1]
    for choices in (list(found), usual if set(several) <= set(usual) or len(usual) == 1 else [], several):
        if len(choices) == 1:
            return choices[0]
    if not found:
        raise DataError(f"{label} holds no list of records. Point to them with --option data_selector=JMESPATH.")
    choices = [f"data_selector={path}" for path in sorted(found, key=lambda path: -found[path])]
    raise AmbiguousData(f"{label} holds {len(found)} lists of records.", flag="--option", choices=choices)


def _record_lists(value: Any, path: str, depth: int) -> Iterator[tuple[str, int]]:
    if (records := as_records(value)) is not None:
        yield path, len(records)
    elif depth < _DEEPEST_RECORDS:
        for key, item in children(value):
            if key not in _BESIDE_RECORDS:
                yield from _record_lists(item, step(path, key), depth + 1)


def children(value: Any) -> list[tuple[str | int, Any]]:
    """Of an object, or of a short list such as `[paging, records]`."""
    if isinstance(value, dict):
        return list(value.items())
    return list(enumerate(value)) if isinstance(value, list) and len(value) <= 3 else []


def flatten(record: Record, fields: Mapping[str, str]) -> Record:
    """A list stays in one cell, as JSON: spreading it over rows would repeat the record's amounts."""
    chosen = {name: select(path, record) for name, path in fields.items()} if fields else record
    return dict(_cells(chosen, "", 0))


def _cells(record: Record, prefix: str, depth: int) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict) and depth < _DEEPEST_FIELD:
            yield from _cells(value, f"{prefix}{key}.", depth + 1)
        elif isinstance(value, list | dict):
            yield f"{prefix}{key}", dumps(value) if value else None
        else:
            yield f"{prefix}{key}", value
