"""Total and subtotal rows: left out and disclosed, or asked about."""

from collections import Counter
from collections.abc import Iterable

from grounding_kit.errors import AmbiguousData
from grounding_kit.sources.spec import TableOptions
from grounding_kit.sources.tables.grid import Grid, plural
from grounding_kit.sources.tables.periods import period_positions
from grounding_kit.sources.tables.sums import Auditor
from grounding_kit.sources.tables.suspects import Roles, Suspect, find_suspects


def drop_totals(grid: Grid, banners: Iterable[str], options: TableOptions) -> None:
    roles = Roles(grid)
    if options.total_rows == "keep" or not (suspects := find_suspects(grid, roles)):
        return
    Auditor(grid, roles, suspects, banners).confirm()
    by_label = options.total_rows == "exclude"
    rest = [suspect for suspect in suspects if not suspect.confirmed]
    unproven = [suspect for suspect in rest if _looks_like_total(suspect) or (by_label and suspect.is_plain)]
    if not by_label:
        _ask_about(grid, unproven)
    _exclude(grid, [suspect for suspect in suspects if suspect.confirmed], "total row", "add up to")
    _exclude(grid, unproven, "total or summary row", "do not add up to")
    _warn_of(grid, set(rest) - set(unproven))


def _looks_like_total(suspect: Suspect) -> bool:
    is_odd = (suspect.is_dateless and bool(suspect.label)) or (suspect.is_bare and suspect.is_last)
    return suspect.is_certain or (is_odd and any(suspect.figures))


def _ask_about(grid: Grid, unproven: list[Suspect]) -> None:
    # In a published table of periods, totals often exceed their rows, since some figures are suppressed.
    is_wide = bool(period_positions(list(grid.columns)))
    for suspect in unproven:
        if any(suspect.figures) and not (suspect.is_certain and (suspect.is_dateless or is_wide)):
            raise AmbiguousData(
                f"{grid.place(suspect.rowid)} looks like a total, but is not the sum of the rows beside it.",
                flag="--option",
                choices=["total_rows=exclude", "total_rows=keep"],
            )


def _exclude(grid: Grid, suspects: list[Suspect], noun: str, verdict: str) -> None:
    if rowids := [suspect.rowid for suspect in suspects]:
        grid.notes.append(f"Excluded {plural(len(rowids), noun)} ({grid.name_rows(rowids)}) that other rows {verdict}.")
        grid.delete_rows(rowids)


def _warn_of(grid: Grid, kept: set[Suspect]) -> None:
    labels = Counter(suspect.label for suspect in kept if suspect.is_plain or (suspect.label and not suspect.is_dated))
    if labels:
        grid.notes.append(
            f"Rows such as {max(sorted(labels), key=labels.__getitem__)!r} are counted as data, since other rows do "
            "not add up to them. If they are totals, filter them out."
        )
