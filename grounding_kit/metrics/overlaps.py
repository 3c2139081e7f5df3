"""A group that holds the others, as `World` does among countries. A total over all of them counts twice."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal

from grounding_kit.metrics.catalog import Recipe
from grounding_kit.metrics.query import Scope
from grounding_kit.metrics.requests import Narrowing
from grounding_kit.metrics.state import SourceState

_WHOLE = re.compile(r"world(wide)?( total)?|wld|owid_wrl", re.IGNORECASE)
_PERHAPS_WHOLE = re.compile(r"(all|total|overall|global|national|consolidated|group)\b.*|.* total", re.IGNORECASE)


def enclosing_group(sums: Mapping[str, Decimal]) -> str | None:
    """The less its name says, the closer a group must come to the sum of the rest."""
    if len(sums) < 3 or not all(map(Decimal.is_finite, sums.values())) or min(sums.values()) < 0:
        return None
    name = max(sums, key=sums.__getitem__)
    gap = abs(sum(sums.values()) - 2 * sums[name])
    if _WHOLE.fullmatch(name):
        return name
    if _PERHAPS_WHOLE.fullmatch(name):
        return name if gap < sums[name] / 50 else None
    # Round figures add up by chance.
    is_telling = len(sums[name].normalize().as_tuple().digits) >= 4 and sum(map(bool, sums.values())) > 3
    return name if is_telling and gap <= sums[name] / 100_000 else None


def double_counting(state: SourceState, recipe: Recipe, narrowing: Narrowing, scope: Scope) -> Iterator[str]:
    for metric, dimension, group in state.facts.get("overlaps", []):
        chosen = narrowing.where.get(dimension)
        is_mixed = chosen is None or (group in chosen and len(chosen) > 1)
        is_counted = metric in recipe.leaves and group not in narrowing.where_not.get(dimension, ())
        if is_mixed and is_counted and group in state.values(dimension, state.scope_filters(scope)).listed:
            yield (
                f"The {dimension} {group!r} appears to include the others, so a total over all of them counts twice. "
                f"Filter on {group!r}, or exclude it."
            )
