"""A column of dates. DuckDB lists the distinct days as written, Python reads each once, and DuckDB joins them back."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from grounding_kit.sources.names import literal
from grounding_kit.sources.spec import ColumnType, DateOrder
from grounding_kit.sources.tables.cells import is_missing
from grounding_kit.sources.tables.days import CLOCK, ORDERS, YEAR, Day, is_financial_year, parse_day
from grounding_kit.sources.tables.grid import Grid, scratch_name, trimmed
from grounding_kit.sources.tables.misfits import Misfits

MOST_DAYS = 400_000
_ISO_CLOCK, _ISO_ZONE = r"[T ]([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d+)?", r"(Z|[-+][01]\d(:[0-5]\d)?)"
_ISO = rf"\d{{4}}-\d\d-\d\d({_ISO_CLOCK}{_ISO_ZONE}?)?"
_STORAGE = {"date": "DATE", "timestamp": "TIMESTAMP", "instant": "TIMESTAMPTZ"}
_SERIAL = r"[1-6]\d{4}"
_SERIAL_MOMENT = rf"{_SERIAL}[.,]\d+(e0)?"
_EPOCH = r"([3-9]\d{8}|[12]\d{9})(\.\d+(e0)?)?|[3-9]\d{11}|[12]\d{12}|1\d{15}|1\d{18}"
_DAY, _CLOCK, _ZONED, _COUNTED_DAYS, _COUNTED_SECONDS = range(5)
_ANY_DAY = Day(dict.fromkeys(ORDERS, date(2000, 1, 1)))


@dataclass(frozen=True)
class _Written:
    """The cells that write one day in one way."""

    day: Day | None
    text: str
    """Without the time of day."""
    form: int
    count: int
    first: int
    example: str
    is_padded: bool
    is_iso: bool


class DateColumn:
    def __init__(self, grid: Grid, name: str) -> None:
        self._grid = grid
        self._cell = grid.columns[name]
        # Plain dates repeat, so they are grouped before anything is worked out. Moments seldom do.
        has_clock = grid.count(f"contains({self._cell}, ':') OR strlen({self._cell}) > 11") > 0
        counted = "count(*) AS cells, min(rowid) AS first" if not has_clock else "1 AS cells, rowid AS first"
        cells = f"SELECT {self._cell} AS cell, {counted} FROM {grid.table} WHERE cell <> ''"
        found = grid.query(
            f"SELECT {_day_text('clean')} AS text, {_form('clean')} AS form, sum(cells), min(first) AS start, "
            f"arg_min(cell, first), bool_or(cell <> clean), bool_and(regexp_full_match(clean, '{_ISO}')) "
            f"FROM (SELECT *, {trimmed('cell')} AS clean FROM ({cells} {'' if has_clock else 'GROUP BY cell'})) "
            f"GROUP BY text, form ORDER BY start LIMIT {MOST_DAYS}"
        )
        self._is_cut = len(found) == MOST_DAYS
        every = [_Written(self._read(row[0], row[1]), *row) for row in found]
        self._written = [written for written in every if not is_missing(written.example)]
        self._markers = [written.example for written in every if is_missing(written.example)]
        self.days = [written.day for written in self._written if written.day]
        self.filled = sum(written.count for written in self._written)

    def _read(self, text: str, form: int) -> Day | None:
        if form in (_COUNTED_DAYS, _COUNTED_SECONDS):
            return _ANY_DAY
        if re.fullmatch(_SERIAL, text):
            return Day(dict.fromkeys(ORDERS, self._grid.serial_epoch + timedelta(int(text))))
        return parse_day(text)

    @property
    def type(self) -> ColumnType:
        forms = {written.form for written in self._written if written.day}
        if forms & {_ZONED, _COUNTED_SECONDS}:
            return "instant"
        return "timestamp" if forms - {_DAY} else "date"

    @property
    def is_counted(self) -> bool:
        """Serial days or epoch seconds, which any number of that size would pass for."""
        return any(written.day is _ANY_DAY or re.fullmatch(_SERIAL, written.text) for written in self._written)

    @property
    def is_lookalike(self) -> bool:
        """Financial years (2011-12) or days with no year (Mar-05), which read as months only by accident."""
        texts = [written.text for written in self._written]
        if len(texts) > 1 and all(map(is_financial_year, texts)):
            return True
        months = [day.dates["dmy"] for day in self.days if day.span == "month" and day.has_short_year]
        numbers = {month.year % 100 for month in months}
        is_daily = len(numbers) > 27 or (len(numbers) > 2 and len({month.month for month in months}) == 1)
        return self._is_cut or (is_daily and min(numbers) >= 1 and max(numbers) <= 31)

    @property
    def separators(self) -> set[str]:
        """Those of the cells whose form leaves the order open."""
        return {day.separator for day in self.days if day.separator is not None}

    def orders(self) -> list[DateOrder]:
        """The orders under which the most cells are dates."""
        fits = {order: sum(w.count for w in self._written if w.day and order in w.day.dates) for order in ORDERS}
        best = [order for order in ORDERS if fits[order] == max(fits.values())]
        # 24-01-15 and 24-01-16 are a day apart, or a year. Only the closer reading keeps year-first in play.
        if len(best) > 1 and "ymd" in best and self._spread("ymd") >= min(map(self._spread, best[:-1])):
            best.remove("ymd")
        return best

    @property
    def mixes_orders(self) -> bool:
        return not any(all(order in day.dates for day in self.days) for order in ORDERS)

    def dates(self, order: DateOrder) -> list[date]:
        return [day.dates[order] for day in self.days if order in day.dates]

    def _spread(self, order: DateOrder) -> timedelta:
        dates = self.dates(order) or [date.min]
        return max(dates) - min(dates)

    def ambiguous(self, orders: list[DateOrder]) -> tuple[int, str] | None:
        """The first cell that these orders read differently."""
        for written in self._written:
            if written.day and len({written.day.dates.get(order) for order in orders}) > 1:
                return written.first, written.example
        return None

    @property
    def is_half_swapped(self) -> bool:
        """A spreadsheet in another locale turns what it can into dates, day for month, and leaves the rest as text."""
        converted = [day.dates["dmy"] for day in self.days if day.separator is None]
        left = [day for day in self.days if day.separator]
        was_swappable = len(converted) > 5 and all(day.day <= 12 for day in converted)
        return self._grid.is_sheet and was_swappable and len(left) > 5 and all(len(day.dates) == 1 for day in left)

    def misfits(self, order: DateOrder) -> Misfits | None:
        spans: Counter[str] = Counter()
        for written in self._written:
            spans.update({written.day.span: written.count} if written.day else {})
        span = max(spans, key=spans.__getitem__, default="day")
        is_zoned = self.type == "instant"
        faults = [(written, fault) for written in self._written if (fault := _fault(written, order, span, is_zoned))]
        if not faults:
            return None
        cell = trimmed(self._cell)
        keys = ", ".join(literal(f"{written.form}{written.text}") for written, _ in faults)
        where = f"{self._cell} <> '' AND concat({_form(cell)}, {_day_text(cell)}) IN ({keys})"
        written, fault = faults[0]
        return Misfits(written.first, written.example, fault, sum(written.count for written, _ in faults), where)

    def sql(self, order: DateOrder) -> tuple[str, str]:
        """The value, and the join that it needs."""
        cell = trimmed(self._cell) if any(written.is_padded for written in self._written) else self._cell
        if all(written.is_iso for written in self._written):
            # Every cell is checked by now, so only the null markers fail this cast.
            return f"TRY_CAST({cell} AS {_STORAGE[self.type]})", ""
        table = scratch_name()
        alias = table.split(".")[1]
        pairs = {w.text: w.day.dates[order].isoformat() for w in self._written if w.day and order in w.day.dates}
        self._grid.query(
            f"CREATE TABLE {table} AS SELECT key AS written, (value ->> '$')::DATE AS day "
            f"FROM json_each({literal(json.dumps(pairs))})"
        )
        if self.type == "date":
            return f"{alias}.day", f"LEFT JOIN {table} ON {alias}.written = {cell}"
        return self._moment(cell, f"{alias}.day"), f"LEFT JOIN {table} ON {alias}.written = {_day_text(cell)}"

    def like_these(self, order: DateOrder | None) -> tuple[str, str] | None:
        """SQL for a cell in the one numeric form that all these have, and for its value, which needs no join."""
        cell, examples = self._cell, [written.example for written in self._written]
        for pattern, value in _numeric_forms(cell, self.type, order if self.separators else "ymd"):
            if all(re.fullmatch(pattern, example) for example in examples):
                is_blank = f"{cell} IN ({', '.join(map(literal, ['', *self._markers]))})"
                return f"regexp_full_match({cell}, '{pattern}') OR {is_blank}", f"if({is_blank}, NULL, {value})"
        return None

    def _moment(self, cell: str, day: str) -> str:
        time, half, offset = (f"regexp_extract({cell}, {literal(CLOCK)}, {group})" for group in (1, 2, 3))
        hour = f"split_part({time}, ':', 1)::INT"
        shift = f"CASE lower({half}) WHEN 'p' THEN 12 * ({hour} < 12)::INT WHEN 'a' THEN -12 * ({hour} = 12)::INT END"
        clock = f"{day} + replace({time}, ',', '.')::TIME + to_hours(coalesce({shift}, 0))"
        number = f"replace({cell}, ',', '.')::DOUBLE"
        if self.type == "instant":
            per_second = f"pow(1000, greatest(floor((log10({number}) - 8) / 3), 0))"
            counted = f"to_timestamp({number} / {per_second})"
            clock = f"(({clock})::VARCHAR || coalesce(nullif({offset}, ''), 'Z'))::TIMESTAMPTZ"
        else:
            counted = f"TIMESTAMP '{self._grid.serial_epoch}' + to_seconds(round({number} * 86400))"
        return (
            f"CASE WHEN {day} IS NULL THEN NULL WHEN contains({cell}, ':') THEN {clock} "
            f"WHEN {_is_counted(cell)} THEN {counted} ELSE {day}::{_STORAGE[self.type]} END"
        )


def _numeric_forms(cell: str, kind: ColumnType, order: DateOrder | None) -> Iterator[tuple[str, str]]:
    """Each one's pattern, and its value, which fails for a day that does not exist."""
    clock = {"date": "", "timestamp": f"({_ISO_CLOCK})?", "instant": f"{_ISO_CLOCK}{_ISO_ZONE}"}[kind]
    if order == "ymd":
        yield rf"{YEAR}-\d\d-\d\d{clock}", f"CAST({cell} AS {_STORAGE[kind]})"
    if order and kind != "instant":
        clock = r"( ([01]?\d|2[0-3]):[0-5]\d(:[0-5]\d)?)?" if clock else ""
        for separator in "/.-":
            pattern = f"[{separator}]".join(YEAR if part == "y" else r"\d\d?" for part in order)
            day = separator.join(f"%{part.replace('y', 'Y')}" for part in order)
            formats = [f"{day} %H:%M:%S", f"{day} %H:%M", day] if clock else [day]
            yield pattern + clock, f"strptime({cell}, {formats})::{_STORAGE[kind]}"


def _is_counted(cell: str) -> str:
    return f"regexp_full_match({cell}, '{_SERIAL_MOMENT}|{_EPOCH}')"


def _day_text(cell: str) -> str:
    return (
        f"CASE WHEN NOT contains({cell}, ':') THEN CASE WHEN {_is_counted(cell)} THEN '0' ELSE {cell} END "
        f"WHEN regexp_full_match({cell}, '{_ISO}') THEN left({cell}, 10) "
        f"ELSE regexp_replace({cell}, {literal(CLOCK)}, '') END"
    )


def _form(cell: str) -> str:
    zone = r":\d\d(\.\d+)? ?([AaPp][Mm] ?)?(Z|UTC|GMT|(UTC|GMT)?[-+]\d\d(:?\d\d)?( UTC)?)$"
    return (
        f"CASE WHEN contains({cell}, ':') "
        f"THEN CASE WHEN regexp_matches({cell}, '{zone}') THEN {_ZONED} ELSE {_CLOCK} END "
        f"WHEN regexp_full_match({cell}, '{_SERIAL_MOMENT}') THEN {_COUNTED_DAYS} "
        f"WHEN regexp_full_match({cell}, '{_EPOCH}') THEN {_COUNTED_SECONDS} ELSE {_DAY} END"
    )


def _fault(written: _Written, order: DateOrder, span: str, is_zoned: bool) -> str | None:
    if written.day is None:
        return "is not a date"
    if order not in written.day.dates:
        return f"is not a date in the order {order}"
    if written.day.span != span:
        return f"is a {written.day.span}, where the other rows are {span}s"
    if is_zoned and written.form not in (_ZONED, _COUNTED_SECONDS):
        return "has no time zone, where other rows have one"
    return None
