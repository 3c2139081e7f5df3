"""Changing a team's file in one step, keeping its line endings and permissions."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class TextFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.exists = path.is_file()
        saved = path.read_bytes().decode(errors="surrogateescape") if self.exists else ""
        self._newline = "\r\n" if "\r\n" in saved else "\n"
        self.text = saved.replace("\r\n", "\n")

    @contextmanager
    def replacing(self, text: str) -> Iterator[Path]:
        """Yields a draft, which takes the file's place unless the block raises."""
        target = self.path.resolve()
        draft = target.with_name(f"{target.name}.draft")
        draft.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_text(text, "utf-8", "surrogateescape", self._newline)
            if self.exists:
                shutil.copymode(target, draft)
            yield draft
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)

    def write(self, text: str) -> None:
        with self.replacing(text):
            pass
