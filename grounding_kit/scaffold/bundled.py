"""The template and the examples that come with the kit."""

from collections.abc import Iterator
from pathlib import Path

import grounding_kit
from grounding_kit.errors import ConfigError
from grounding_kit.settings import did_you_mean

PACKAGE = Path(grounding_kit.__file__).parent
# A wheel holds them inside the package. A checkout holds them at its root.
HOME = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent
_LITTER = {"__pycache__", ".grounding", ".env", ".venv", ".pytest_cache", ".ruff_cache", ".mypy_cache", ".git"}

Files = dict[str, bytes]
"""Contents by relative path, with forward slashes."""


def read_tree(folder: Path) -> Files:
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in _walk(folder)}


def _walk(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name not in _LITTER:
            yield from _walk(path) if path.is_dir() else [path]


def write_tree(folder: Path, files: Files) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def under(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": content for name, content in files.items()}


def template_files() -> Files:
    return {"copier.yml": (HOME / "copier.yml").read_bytes()} | under("template", read_tree(HOME / "template"))


def example_names() -> list[str]:
    return sorted(config.parent.name for config in (HOME / "examples").glob("*/grounding.yaml"))


def example_files(name: str) -> Files:
    if name not in example_names():
        raise ConfigError(f"There is no example {name!r}. {did_you_mean(name, example_names())}")
    return read_tree(HOME / "examples" / name)
