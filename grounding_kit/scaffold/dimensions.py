"""The columns that people would filter or rank by, under the names that they would use."""

import re
from collections.abc import Container, Sequence
from typing import get_args

from grounding_kit.metrics.definitions import Dimension, Grain
from grounding_kit.scaffold import vocabulary as words
from grounding_kit.scaffold.catalog import MAX_HOPS, Lookup
from grounding_kit.scaffold.profile import Column
from grounding_kit.scaffold.roles import Role, role_of
from grounding_kit.scaffold.table import Table
from grounding_kit.scaffold.words import bare, identifier, singular, slug, unused

# The grains, the keys of a payload's rows, and the arguments of a query.
RESERVED = {*get_args(Grain), "value", "period", "comparison", "change", "change_percent", "share_percent"}
RESERVED |= {"metric", "where", "where_not", "by", "compare", "top", "bottom"}


def worth_exposing(table: Table, lookups: Sequence[Lookup]) -> list[Column]:
    named = {_subject(column) for column in table.having(Role.GROUP) if column.type == "text"}
    candidates = table.having(Role.GROUP, Role.CODE, Role.CALENDAR)
    columns = [column for column in candidates if _groups(column, table, _subject(column) in named)]
    for hops in range(1, MAX_HOPS + 1):
        kinds = set(map(_kind, columns))
        columns += [column for lookup in lookups if len(lookup.chain) == hops for column in _looked_up(lookup, kinds)]
    return sorted(columns, key=lambda column: len(column.counts) == 1)


def _groups(column: Column, table: Table, named: bool) -> bool:
    """A number or an id stands in for a name only where the table has none, that is, where it is not `named`."""
    if table.role(column) is Role.CALENDAR:
        return not table.time and not column.is_date and len(column.counts) <= 60
    subject = _subject(column)
    if table.role(column) is Role.GROUP:
        return column.type == "text" or not named
    if column.is_foreign_key or words.DOCUMENT.within(subject) or words.SURROGATE.within(subject):
        return False
    if not subject:
        return column.slug == "code" or (column.type == "text" and not column.is_unique)
    if column.type == "text" and not column.slug.endswith("id"):
        return not column.is_unique or words.GROUP.within(subject) or not table.time or subject == "country"
    return not named and (not column.is_unique or (not table.time and words.GROUP.within(subject)))


def _subject(column: Column) -> str:
    """`customer` for both `Customer ID` and `Customer Name`."""
    return re.sub(r"(?:^|_)(?:id|key|code|no|nr|num|number|name|title)$", "", column.slug)


def _looked_up(lookup: Lookup, kinds: set[str]) -> list[Column]:
    """The further away a table is, the less of it matters, and a nearer country or city makes its own a decoy."""
    groups = [column for column in lookup.columns if role_of(column) is Role.GROUP]
    names = [column for column in groups if _names_its_row(column)]
    if len(lookup.chain) > 2 or words.DATE_TABLE.ends(slug(lookup.name)):
        return names[:1]
    return [column for column in groups if column in names or _kind(column) not in kinds]


def _kind(column: Column) -> str:
    last = column.slug.rpartition("_")[2]
    return last if last in words.STANDS_ALONE else column.path


def _names_its_row(column: Column) -> bool:
    return words.NAME.ends(column.slug) and len(column.counts) > 0.8 * len(column.filled)


def name_dimensions(columns: Sequence[Column], taken: Container[str], table: str) -> dict[str, Dimension]:
    named: dict[str, Dimension] = {}
    for column in columns:
        rivals = sum(other.slug == column.slug for other in columns) > 1
        wishes = [wish for wish in _wishes(column, table, rivals) if wish not in RESERVED and wish not in taken]
        name = unused(named, *wishes, identifier(f"{column.path} group", "group"))
        # A header in another script is kept as the label, since its name is only a transliteration.
        label = None if column.header.isascii() else bare(column.header)
        named[name] = Dimension(column=column.path, label=label)
    return named


def _wishes(column: Column, table: str, has_rivals: bool) -> list[str]:
    full = identifier(bare(column.header), "group")
    owner = singular(re.sub(r"^dim_|_dim$", "", identifier(column.join or table, "table")))
    if full in ("name", "title", "label") and _names_its_row(column) and (column.join or table):
        return [owner, f"{owner}_{full}"]
    if column.join:
        alone = full.startswith(owner) or (not has_rivals and _kind(column) != column.path)
        full = full if alone else f"{owner}_{full}"
        return [re.sub(r"(?<!last)_name$", "", full), full, f"{owner}_{full}"]
    short = re.sub(r"(?<!last)_name$", "", full.removesuffix("_value") if "." in column.header else full)
    return [short, full, identifier(column.header, "group"), f"{full}_name"]
