"""Cells that do not fit their column."""

from dataclasses import dataclass

from grounding_kit.errors import DataError
from grounding_kit.sources.tables.grid import Grid, plural


@dataclass(frozen=True)
class Misfits:
    first: int
    example: str
    fault: str
    count: int
    where: str
    """SQL that holds for the rows of all of them."""

    def describe(self, grid: Grid, column: str) -> str:
        shown = self.example.strip().removesuffix("e0")[:60]
        more = f", and {plural(self.count - 1, 'more cell')} there do not fit" if self.count > 2 else ""
        more = ", and 1 more cell there does not fit" if self.count == 2 else more
        return f"{grid.place(self.first, column)}: {shown!r} in column {column!r} {self.fault}{more}."

    def error(self, grid: Grid, column: str) -> DataError:
        return DataError(
            f"{self.describe(grid, column)} Correct it, or set an option (with --option, or under the source's "
            "`options`): null_values=TEXT reads it as empty, and invalid_rows=skip leaves its row out."
        )
