"""Workbooks (xlsx, xlsm, xls and ods), one or a glob of them."""

from pathlib import Path
from typing import Literal

from grounding_kit.sources.adapter import Stacked
from grounding_kit.sources.files import FileAdapter
from grounding_kit.sources.spec import Hints, SourceContext, SourceSpec, TableOptions
lazy from grounding_kit.sources.workbooks.read import choose_sheet, read_workbooks


class SpreadsheetOptions(TableOptions):
    hidden_rows: Literal["include", "exclude"] = "include"
    """They are included as a SUM formula includes them. Either way, every payload says how many there are."""


class SpreadsheetAdapter(FileAdapter):
    suffixes = (".xlsx", ".xlsm", ".xls", ".ods")
    options = SpreadsheetOptions

    def inspect(self, spec: SourceSpec, hints: Hints, context: SourceContext) -> SourceSpec:
        return spec.model_copy(update={"table": spec.table or choose_sheet(self.open(spec, context).paths()[-1])})

    def table(self, paths: list[Path], spec: SourceSpec) -> Stacked:
        return read_workbooks(paths, spec.table, hidden_rows=SpreadsheetOptions(**spec.options).hidden_rows)
