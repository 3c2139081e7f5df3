"""A table that is copied into the cache and typed as a file is, because its dates or amounts are stored as text."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from grounding_kit.sources.adapter import Records, Version
from grounding_kit.sources.names import find_column
from grounding_kit.sources.sql.sqlite import SqliteEngine

_WRITTEN_DATE = re.compile(r"\d{1,4}[-/. ]\w{1,9}[-/. ]\d{1,4}\b.*|[A-Za-z]{3,9} \d\d?, \d{4}.*|\d{4}-(?:\d\d|Q\d)")
_WRITTEN_NUMBER = re.compile(r"[-(]?[$€£¥]?\s?-?\d[\d,.]*\s?[%€)]?")
_WRITTEN_AMOUNT = re.compile(rf"(?!\d+$){_WRITTEN_NUMBER.pattern}")
_TIME_NAME = re.compile(r"date|time|day|_at$|^ts$", re.IGNORECASE)
_COMPACT_OR_EPOCH = re.compile(r"(?:19|20)\d{6}|\d{9,10}(?:\d{3})?")


def needs_copy(engine: SqliteEngine, table: str, measures: Sequence[str]) -> bool:
    """True where SQL on the stored values would find no date, or no amount, though the table has one."""
    types, sample = engine.columns(table), engine.sample(table)
    texts = [sample[name] for name, kind in types.items() if kind == "text"]
    numbered_times = [sample[name] for name, kind in types.items() if kind == "integer" and _TIME_NAME.search(name)]
    hidden_date = _any_column(texts, _WRITTEN_DATE) or _any_column(numbered_times, _COMPACT_OR_EPOCH)
    if hidden_date and not {"date", "timestamp", "instant"} & set(types.values()):
        return True
    if any(types.get(find_column(name, types) or "") == "text" for name in measures):
        return True
    # Beside whole numbers, text that is only digits is likelier a code than an amount.
    amounts = _WRITTEN_AMOUNT if "integer" in types.values() else _WRITTEN_NUMBER
    return "decimal" not in types.values() and _any_column(texts, amounts) and not engine.foreign_keys(table)


def _any_column(columns: list[list[Any]], form: re.Pattern[str]) -> bool:
    return any(sum(bool(form.fullmatch(str(value))) for value in values) > len(values) / 2 for values in columns)


class CopiedTable:
    def __init__(self, engine: SqliteEngine, table: str) -> None:
        self._engine = engine
        self._table = table
        self.label = engine.label

    def version(self) -> Version:
        return self._engine.version()

    @contextmanager
    def read(self) -> Iterator[Records]:
        with self._engine.scan(self._table) as (columns, batches):
            yield Records(columns, batches)
