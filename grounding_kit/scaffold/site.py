"""The folder of a new project, which ends up whole or as it was found."""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Self

from grounding_kit.errors import ConfigError
from grounding_kit.project.project import CONFIG_FILE, STATE_FOLDER
from grounding_kit.secrets import Environment
from grounding_kit.sources.spec import SourceContext


class Site:
    """A context manager. On any failure it removes the paths that were claimed, and nothing else."""

    def __init__(self, folder: Path, source: str | None = None) -> None:
        self.root = folder.resolve()
        self.context = SourceContext(self.root, self.root / STATE_FOLDER / "cache", Environment(self.root))
        self._claimed: set[Path] = set()
        self._new_folders = [path for path in (self.root, *self.root.parents) if not path.exists()]
        self._refuse_if_occupied(folder, source)

    def _refuse_if_occupied(self, folder: Path, source: str | None) -> None:
        if (self.root / CONFIG_FILE).exists():
            raise ConfigError(f"{folder} is a project already. Name another folder, or extend it with `add`.")
        if self.root.is_file():
            raise ConfigError(f"{folder} is a file. Name a folder for the project.")
        holds_the_data = source is not None and "://" not in source and _lies_in(source, self.root)
        if not holds_the_data and any(self.root.glob("[!.]*")):
            raise ConfigError(f"{folder} is not empty. Name a new or empty folder.")

    def __enter__(self) -> Self:
        self.root.mkdir(parents=True, exist_ok=True)
        if not (self.root / STATE_FOLDER).exists():
            self.claim([STATE_FOLDER])
        return self

    def claim(self, names: Iterable[str]) -> None:
        """Say which paths are about to be written. One that exists already is refused."""
        paths = [self.root / name for name in names]
        if taken := [path.relative_to(self.root).as_posix() for path in paths if os.path.lexists(path)]:
            raise ConfigError(f"{self.root} already holds {', '.join(taken)}. Name a new or empty folder.")
        for path in paths:
            self._claimed.add(next(step for step in (*reversed(path.parents), path) if not step.exists()))

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure is None:
            return
        for path in self._claimed:
            with suppress(OSError):
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        for folder in self._new_folders:
            with suppress(OSError):
                folder.rmdir()


def _lies_in(source: str, root: Path) -> bool:
    return not source.startswith("mcp:") and Path(os.path.realpath(source)).is_relative_to(root)
