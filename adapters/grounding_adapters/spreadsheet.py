"""Workbooks."""

from grounding_kit.sources.files import FileAdapter


class SpreadsheetAdapter(FileAdapter):
    suffixes = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")

    def table(self, paths, spec):
        raise NotImplementedError
