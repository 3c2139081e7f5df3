"""A table that comes over the network. It is kept for a stated time, and never used after it."""

import hashlib
import json
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

from grounding_kit.errors import DataError, LimitExceeded
from grounding_kit.sources.adapter import Records, Table, Version
from grounding_kit.sources.cache import digest
from grounding_kit.sources.files import StillChanging

MAX_FETCHED_BYTES = 2_000_000_000
_FORMAT_VERSION = 1
_LEFTOVER_SECONDS = 3600


@dataclass(frozen=True)
class Fetched:
    """A TableSource. `fetch` gives the parts to keep, and `table` reads them back."""

    label: str
    folder: Path
    seconds: float
    fetch: Callable[[], Iterable[bytes]]
    table: Callable[[list[Path]], Table]

    def version(self) -> Version:
        token, fetched = self._kept() or ("", 0.0)
        if not 0 <= time.time() - fetched < self.seconds:
            token, fetched = self._refresh()
        return Version(token, datetime.fromtimestamp(fetched, UTC))

    @contextmanager
    def read(self) -> Iterator[Table]:
        token, _ = self._kept() or self._refresh()
        try:
            yield self.table(sorted((self.folder / token).iterdir()))
        except FileNotFoundError as error:
            raise StillChanging(f"{self.label} keeps changing. Ask again.") from error

    def _kept(self) -> tuple[str, float] | None:
        with suppress(OSError, ValueError, KeyError):
            state = json.loads((self.folder / "state.json").read_bytes())
            if state["version"] == _FORMAT_VERSION and (self.folder / state["token"]).is_dir():
                return state["token"], state["fetched"]
        return None

    def _refresh(self) -> tuple[str, float]:
        """Parts are gathered aside and named by their content, so a failure or a second process harms nothing."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            parts, state, fetched = Path(scratch, "parts"), Path(scratch, "state.json"), time.time()
            token = self._download(parts)
            if not (self.folder / token).is_dir():
                with suppress(OSError):  # Another process has just put the same content there.
                    parts.rename(self.folder / token)
            previous = self._kept()
            state.write_text(json.dumps({"version": _FORMAT_VERSION, "token": token, "fetched": fetched}))
            state.replace(self.folder / "state.json")
        self._sweep(token, previous and previous[0])
        return token, fetched

    def _download(self, folder: Path) -> str:
        folder.mkdir()
        content, size = hashlib.sha256(), 0
        for number, part in enumerate(self.fetch(), 1):
            if (size := size + len(part)) > MAX_FETCHED_BYTES:
                raise LimitExceeded(f"{self.label} is over {MAX_FETCHED_BYTES // 10**9} GB. Load it into a database.")
            content.update(part)
            (folder / f"part {number:06}").write_bytes(part)
        return f"copy-{content.hexdigest()[:24]}"

    def _sweep(self, *in_use: str | None) -> None:
        """The copy before this one stays, as another process may be reading it."""
        for entry in self.folder.iterdir():
            with suppress(OSError):
                unused = entry.name.startswith("copy-") or time.time() - entry.stat().st_mtime > _LEFTOVER_SECONDS
                if entry.is_dir() and entry.name not in in_use and unused:
                    shutil.rmtree(entry)


def fetch_folder(cache: Path, *request: Any) -> Path:
    return cache / f"fetched-{digest(*request)}"


def stored_rows(rows: list[dict[str, Any]]) -> bytes:
    """Flat rows as JSON. No cell is a list, so a list marks a decimal, which must not come back as a float or text."""
    return json.dumps(rows, default=lambda cell: [str(cell)] if isinstance(cell, Decimal) else str(cell)).encode()


def stored_records(paths: list[Path], label: str, notes: Iterable[str] = ()) -> Records:
    """A field may first appear on a late page, so the pages are read twice: for names, then for cells."""
    names = dict.fromkeys(name for path in paths for row in json.loads(path.read_bytes()) for name in row)
    if not names:
        raise DataError(f"{label} gave no records. Check its parameters.")
    batches = ([_cells(row, names) for row in json.loads(path.read_bytes())] for path in paths)
    return Records(list(names), batches, list(notes))


def _cells(row: Mapping[str, Any], names: Iterable[str]) -> list[Any]:
    return [Decimal(cell[0]) if type(cell) is list else cell for cell in map(row.get, names)]
