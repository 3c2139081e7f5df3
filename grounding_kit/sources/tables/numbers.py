"""A column of numbers. DuckDB sorts every cell into a few forms, and Python reads one example of each."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from grounding_kit.sources.names import literal
from grounding_kit.sources.spec import DecimalMark
from grounding_kit.sources.tables.cells import is_missing
from grounding_kit.sources.tables.grid import Grid
from grounding_kit.sources.tables.misfits import Misfits
from grounding_kit.sources.tables.numerals import NEGATIVE, PARTS, Numeral, Size, parse_number

_SIMPLE = "-?[0-9]{1,30}([.,][0-9]{1,30}(e0)?)?"
_NOT_SIMPLE = 1 << 32
"""This bit is set in the key of every other form."""
_NARROW_DIGITS, _MOST_DIGITS = 18, 38
_GROUPING = {".": ",", ",": "."}


@dataclass(frozen=True)
class _Form:
    """Cells that differ only in their digits, and so are read alike."""

    key: int
    example: str
    count: int
    first: int
    is_simple: bool
    numeral: Numeral | None


class NumberColumn:
    def __init__(self, grid: Grid, name: str) -> None:
        self._cell = cell = grid.columns[name]
        self._key = _form_key(cell)
        found = grid.query(
            f"SELECT {self._key} AS form, arg_min({cell}, rowid), count(*), min(rowid) AS first FROM {grid.table} "
            f"WHERE {cell} <> '' GROUP BY form ORDER BY first"
        )
        forms = [
            _Form(key, text, count, first, key < _NOT_SIMPLE, parse_number(text)) for key, text, count, first in found
        ]
        self._missing = [form for form in forms if _says_nothing(form.example, grid)]
        self._forms = [form for form in forms if not _says_nothing(form.example, grid)]
        self._numerals = [(form.numeral, form) for form in self._forms if form.numeral]
        self.filled = sum(form.count for form in self._forms)

    @property
    def markers(self) -> list[str]:
        return sorted({form.example.strip() for form in self._missing} - {""})

    @property
    def is_bare(self) -> bool:
        return all(numeral.is_bare for numeral, _ in self._numerals)

    @property
    def is_code(self) -> bool:
        """Leading zeros, or more digits than any amount has."""
        is_padded = any(numeral.is_padded for numeral, _ in self._numerals)
        return self.is_bare and (is_padded or self.size(".").digits > 18)

    @property
    def unit(self) -> str | None:
        units: Counter[str] = Counter()
        for numeral, form in self._numerals:
            units.update({numeral.unit: form.count} if numeral.unit else {})
        if units["%"] * 2 < self.filled and any(
            not numeral.unit and _is_nonzero(form) for numeral, form in self._numerals
        ):
            del units["%"]
        return max(units, key=units.__getitem__, default=None)

    @cached_property
    def sides(self) -> set[str]:
        """Which of `DR` and `CR` the column holds."""
        return {numeral.side.upper() for numeral, _ in self._numerals} - {""}

    @property
    def proven_mark(self) -> DecimalMark | None:
        """The mark that most of the cells which allow only one call for."""
        votes: Counter[DecimalMark] = Counter()
        for numeral, form in self._numerals:
            votes.update(dict.fromkeys(numeral.sizes, form.count) if len(numeral.sizes) == 1 else {})
        return max(votes, key=votes.__getitem__, default=None)

    @property
    def ambiguous(self) -> tuple[int, str] | None:
        """The first cell that the two marks read differently."""
        return next(((form.first, form.example) for numeral, form in self._numerals if numeral.is_ambiguous), None)

    def likeliest_mark(self) -> DecimalMark:
        """Enough to see whether rows add up: `1.200` among `800` is as likely to be grouped as `1,200` is."""
        example = self.ambiguous
        is_grouped = example and "." in example[1] and any(numeral.is_bare for numeral, _ in self._numerals)
        return self.proven_mark or ("," if is_grouped else ".")

    def usual_scale(self) -> int:
        mark = self.likeliest_mark()
        sizes = [(form.count, numeral.sizes[mark].scale) for numeral, form in self._numerals if mark in numeral.sizes]
        return max(max(sizes, default=(0, 0))[1], min(self.size(mark).scale, 2))

    def size(self, mark: DecimalMark) -> Size:
        sizes = [numeral.sizes[mark] for numeral, _ in self._numerals if mark in numeral.sizes] or [Size(1, 0)]
        return Size(max(size.digits for size in sizes), max(size.scale for size in sizes))

    def misfits(self, mark: DecimalMark, unit: str | None) -> Misfits | None:
        faults = [(form, fault) for form in self._forms if (fault := _fault(form, mark, unit, self.sides))]
        if not faults:
            return None
        form, fault = faults[0]
        where = f"{self._cell} <> '' AND {self._key} IN ({', '.join(str(form.key) for form, _ in faults)})"
        return Misfits(form.first, form.example, fault, sum(form.count for form, _ in faults), where)

    def storage(self, mark: DecimalMark, *, whole: bool) -> str:
        """The narrowest exact type. Only a column that spans some 30 orders of magnitude loses its finest digits."""
        size = self.size(mark)
        if size.digits + size.scale <= _NARROW_DIGITS:
            return "BIGINT" if whole else f"DECIMAL(18, {size.scale})"
        room_for_sums = len(str(self.filled))
        finest = _MOST_DIGITS - room_for_sums - size.digits
        return f"DECIMAL(38, {min(size.scale, finest)})" if finest >= min(size.scale, 9) else "DOUBLE"

    def sql(self, mark: DecimalMark, storage: str) -> str:
        cell = self._cell
        simple = cell if mark == "." else f"replace({cell}, ',', '.')"
        if self._needs_care(mark):
            is_simple = f"regexp_full_match({cell}, '-?[0-9]+([{mark}][0-9]+|[.][0-9]+e0)?')"
            simple = f"CASE WHEN {is_simple} THEN {simple} ELSE {_stripped(cell, mark)} END"
        missing = ", ".join(["''", *(literal(form.example) for form in self._missing)])
        return f"CAST(CASE WHEN {cell} NOT IN ({missing}) THEN {simple} END AS {storage})"

    def like_these(self, mark: DecimalMark, *, is_mark_certain: bool) -> str | None:
        """SQL for a cell that would leave all as it is: one of a form seen, or a plain number that is only longer."""
        size, cell = self.size(mark), self._cell
        if size.digits + size.scale > _NARROW_DIGITS:
            return None
        keys = ", ".join(["NULL", *(str(form.key) for form in (*self._forms, *self._missing))])
        seen = f"{cell} = '' OR {self._key} IN ({keys})"
        if self.sides or any(numeral.unit == "%" for numeral, _ in self._numerals):
            return seen
        room = _NARROW_DIGITS - size.scale
        whole = f"0|[1-9][0-9]{{0,{room - 1}}}"
        if is_mark_certain and self._needs_care(mark):
            whole += f"|[1-9][0-9]{{0,2}}([{_GROUPING[mark]}][0-9]{{3}}){{0,{room // 3 - 1}}}" * (room > 5)
        fraction = f"([{mark}][0-9]{{1,{size.scale}}})?" if is_mark_certain and size.scale else ""
        return f"CASE WHEN regexp_full_match({cell}, '-?({whole}){fraction}') THEN true ELSE {seen} END"

    def _needs_care(self, mark: DecimalMark) -> bool:
        return any(
            not form.is_simple or (_GROUPING[mark] in form.example and "e" not in form.example)
            for _, form in self._numerals
        )


def _says_nothing(cell: str, grid: Grid) -> bool:
    """On a sheet, #N/A is a formula that failed, where a figure should be."""
    return is_missing(cell) and not (grid.is_sheet and cell.startswith("#")) and "0" not in cell


def _form_key(cell: str) -> str:
    """SQL that is equal for cells of one form. Simple numbers, which are most, are told apart by arithmetic alone."""
    positions = f"strlen({cell}) + 128 * strpos({cell}, '.') + 16384 * strpos({cell}, ',')"
    tests = [f"{cell} >= '1'", f"{cell} > '0'", f"{cell} = '0'", f"{cell} >= '-1'", "true"]
    start = " ".join(f"WHEN {test} THEN {number}" for number, test in enumerate(tests))
    simple = f"{positions} + {1 << 21} * (CASE {start} END) + {1 << 24} * suffix({cell}, 'e0')::INT"
    shape = f"regexp_replace({cell}, '[0-9]', '0', 'g'), regexp_extract({cell}, '^[^0-9]*0|[eE][-+]?[0-9]+')"
    other = f"hash({shape}, regexp_matches({cell}, '[1-9]')) | {_NOT_SIMPLE}::UBIGINT"
    return f"CASE WHEN regexp_full_match({cell}, '{_SIMPLE}') THEN ({simple})::UBIGINT ELSE {other} END"


def _stripped(cell: str, mark: DecimalMark) -> str:
    """SQL for the plain number in a cell that `parse_number` accepts."""
    body = f"regexp_extract({cell}, {literal(PARTS)}, 2)"
    digits = (
        f"CASE WHEN regexp_matches({cell}, '[0-9][eE][-+]?[0-9]') THEN {body} "
        f"ELSE regexp_replace({body}, '[^0-9{mark}]', '', 'g') END"
    )
    sign = f"CASE WHEN regexp_matches({cell}, {literal(NEGATIVE)}) THEN '-0' ELSE '0' END"
    return f"{sign} || replace({digits}, ',', '.')"


def _is_nonzero(form: _Form) -> bool:
    return bool(form.example.strip(" 0.,"))


def _fault(form: _Form, mark: DecimalMark, unit: str | None, sides: set[str]) -> str | None:
    numeral = form.numeral
    if numeral is None:
        return "is not a number"
    if mark not in numeral.sizes:
        return f"is not a number with the decimal mark {mark!r}"
    if numeral.unit and numeral.unit != unit:
        return f"is in {numeral.unit}, but the column is " + (f"in {unit}" if unit else "of plain numbers")
    if unit == "%" and not numeral.unit and _is_nonzero(form):
        return "has no % sign, so it could be a fraction or points"
    if "DR" in sides and not numeral.side and re.search("[1-9]", form.example):
        return "has no DR or CR as others have, so its sign is unknown"
    if "DR" not in sides and numeral.side and (numeral.side != "CR" or unit == "INR"):
        return "could be a credit or a number of crore"
    return None
