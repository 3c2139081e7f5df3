"""What kind of table this is: a series, snapshots or records; about selling or buying."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import SupportsFloat

from grounding_kit.scaffold import vocabulary as words
from grounding_kit.scaffold.profile import Column
from grounding_kit.scaffold.roles import Role, is_earned, role_of
from grounding_kit.scaffold.units import unit_of
from grounding_kit.scaffold.words import singular, slug

MAX_INDICATORS = 100


@dataclass(frozen=True)
class Table:
    slug: str
    columns: list[Column]
    time: list[Column]
    """The columns that date a row: none, one, or its parts."""

    @cached_property
    def _roles(self) -> dict[Column, Role]:
        return {column: role_of(column) for column in self.columns if column not in self.time}

    def having(self, *roles: Role) -> list[Column]:
        return [column for column, role in self._roles.items() if role in roles]

    def role(self, column: Column) -> Role | None:
        return self._roles.get(column)

    @cached_property
    def measures_money_or_units(self) -> bool:
        measures = self.having(Role.MEASURE)
        return bool(self.trade) or any(unit_of(column) or is_earned(column) for column in measures)

    @cached_property
    def lists_levels(self) -> bool:
        """Whether the table's name or date says that it holds stock counts or balances, and no column says which."""
        context = "_".join([self.slug, *(part.slug for part in self.time)])
        if any(terms.within(context) for terms in (words.MOVEMENT, words.DOCUMENT, words.REVENUE)):
            return False
        named = any(words.LEVEL.ends(column.slug) for column in self.having(Role.MEASURE))
        return (words.LEVEL.within(context) or words.SNAPSHOT.within(context)) and not named

    @cached_property
    def trade(self) -> str | None:
        """What a bare amount is here: `revenue`, `spend` or neither."""
        if words.BUYING.within(self.slug):
            return "spend"
        if words.NOT_SELLING.within(self.slug):
            return None
        if words.REVENUE.within(self.slug):
            return "revenue"
        headers = "_".join(
            column.slug for column in self.columns if not words.COST.within(column.slug) or not column.is_number
        )
        if words.BUYING.within(headers) and not words.CUSTOMER.within(headers):
            return "spend"
        return "revenue" if words.SELLING.within(f"{self.slug}_{headers}") else None

    @cached_property
    def indicator(self) -> Column | None:
        """In a table whose one measure is called `value`, the column that says what is measured."""
        if [column.slug for column in self.having(Role.MEASURE)] != ["value"]:
            return None
        named = [column for column in self.having(Role.GROUP) if column.type == "text"]
        return next((column for column in named if words.INDICATOR.starts(column.slug)), None)

    @cached_property
    def splitter(self) -> Column | None:
        """A column whose groups must never be added together: scenarios, or different indicators."""
        if self.indicator and 1 < len(self.indicator.counts) <= MAX_INDICATORS:
            return self.indicator
        several = [column for column in self.having(Role.GROUP) if len(column.counts) > 1 and self.having(Role.MEASURE)]
        return next((column for column in several if all(words.SCENARIO.covers(slug(v)) for v in column.counts)), None)

    @cached_property
    def side(self) -> Column | None:
        """The column that says whether a row's amount is a debit or a credit, and not how a customer paid."""
        few = [column for column in self.having(Role.GROUP, Role.CODE) if len(column.counts) <= 6]
        return next((column for column in few if _tells_sides(column, in_sales=self.trade == "revenue")), None)

    @cached_property
    def holds_exchange_rates(self) -> bool:
        """A column for each currency, and a row for each day."""
        codes = [words.CURRENCY_CODE.covers(column.slug) for column in self.having(Role.MEASURE)]
        return sum(codes) > max(1, len(codes) / 2) and self.has_one_row_a_day and not self.trade

    @cached_property
    def row_noun(self) -> str | None:
        """`ticket` for a table called `support_tickets_2026`, and None for `product_stock`."""
        nouns = [word for word in self.slug.split("_") if words.ROW_NOUN.covers(singular(word))]
        levels = [word for word in self.slug.split("_") if words.LEVEL.covers(word) and word not in nouns]
        return singular(nouns[-1]) if nouns and not levels else None

    @cached_property
    def has_one_row_a_day(self) -> bool:
        """A series, as opposed to a list of things that each happen to have a date of their own."""
        return set(self._rows_by_day.values()) == {1} and not self._has_own_identity

    @property
    def holds_snapshots(self) -> bool:
        """Whether the same things are listed again at each date."""
        if len(self._rows_by_day) <= 1:
            return bool(self.time)
        return not self._has_own_identity and (self._is_regular or not self.row_noun)

    @property
    def holds_records(self) -> bool:
        """Whether counting rows means something, as it does not for a series or a grid of things by date."""
        if self.row_noun or self._has_own_identity or not self._days:
            return True
        if not self._keys:
            return bool(self.trade) and not self.has_one_row_a_day
        is_unpivoted = self.time[0].header == "period" and "value" in [column.header for column in self.columns]
        return not (is_unpivoted or (self._is_regular and self._series))

    @cached_property
    def is_daily(self) -> bool:
        return bool(self._days) and self.time[0].is_date and len({day[8:10] for day in self._days}) > 20

    def series_of(self, column: Column) -> list[list[float]]:
        """Each thing's values in order of date. There are none unless a thing has one row a date at most."""
        cells = [[column.values[row] for row in rows] for rows in self._series]
        return [[float(cell) for cell in series if cell is not None] for series in cells]

    @cached_property
    def _series(self) -> list[list[int]]:
        """The numbers of each thing's rows."""
        things: defaultdict[tuple[str, ...], dict[str, int]] = defaultdict(dict)
        for row, day in enumerate(self._days):
            if things[tuple(str(key.values[row]) for key in self._keys)].setdefault(day, row) != row:
                return []
        return [[rows[day] for day in sorted(rows)] for rows in things.values()]

    @cached_property
    def _keys(self) -> list[Column]:
        """What tells one thing from another: text and codes that repeat."""
        named = [column for column in self.having(Role.GROUP, Role.CODE) if not column.is_unique]
        return [] if self.has_one_row_a_day else named

    @cached_property
    def _days(self) -> list[str]:
        """Each row's day, as text that sorts by date. Empty where the table itself holds no date."""
        parts = zip(*(column.values for column in self.time if not column.join), strict=True)
        return ["-".join(str(part)[:10].zfill(2) for part in day) for day in parts]

    @cached_property
    def _rows_by_day(self) -> Counter[str]:
        return Counter(self._days)

    @cached_property
    def _is_regular(self) -> bool:
        """Whether most days have the same number of rows."""
        sizes = Counter(self._rows_by_day.values())
        return bool(sizes) and max(sizes.values()) >= 0.8 * len(self._rows_by_day)

    @cached_property
    def _has_own_identity(self) -> bool:
        """Whether a name or a document number sets each row apart, so that nothing is listed twice."""
        named = [column for column in self.having(Role.GROUP, Role.CODE) if not words.CODE.covers(column.slug)]
        named += [column for column in self.having(Role.CODE) if column.slug == "sku"]
        named = [column for column in named if not words.SURROGATE.within(column.slug)]
        return any(column.is_unique and len(column.filled) == len(column.values) > 1 for column in named)

    def is_running_total(self, column: Column) -> bool:
        """Whether each row moves this column by an amount that the row holds, as in a bank statement."""
        if self._is_regular and not self._has_own_identity and 1 not in self._rows_by_day.values():
            return False
        others = [other.values for other in self.having(Role.MEASURE) if other is not column]
        moves = [{_size(cell) for cell in row if cell} for row in zip(*others, strict=True)]
        steps = [_size(float(after or 0) - float(before or 0)) for before, after in pairwise(column.values)]
        explained = sum(step in first | second for step, (first, second) in zip(steps, pairwise(moves), strict=False))
        return explained > 0.7 * len(steps)


def _size(number: SupportsFloat) -> float:
    return round(abs(float(number)), 2)


def _tells_sides(column: Column, *, in_sales: bool) -> bool:
    values, name = set(map(slug, column.counts)), column.slug
    if words.PAID_BY.within(name) or values not in words.SIDES:
        return False
    is_named = name in ("dc", "drcr", "shkzg") or any(pair <= set(name.split("_")) for pair in words.SIDES)
    return is_named or "dr" in values or ("debit" in values and not in_sales)
