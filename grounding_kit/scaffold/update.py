"""Bringing a project to the installed template, by a three-way merge with the last render."""

import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from grounding_kit.errors import ConfigError
from grounding_kit.scaffold.bundled import Files, write_tree
from grounding_kit.scaffold.render import RECORD_FILE, as_texts, kit_files, read_record, render
from grounding_kit.scaffold.text_files import TextFile

Action = Literal["added", "updated", "merged", "conflict", "removed", "kept"]
_MARKER = "<<<<<<< yours"


@dataclass(frozen=True)
class Change:
    path: str
    action: Action
    """`kept`: the template dropped a file that the team had edited."""
    before: str = ""
    after: str = ""


@dataclass(frozen=True)
class Plan:
    root: Path
    merges: list[Change]
    replacements: Files
    """The kit's own files, where they differ."""
    old_wheels: list[str]

    @property
    def changes(self) -> list[Change]:
        replaced = [Change(name, "updated" if (self.root / name).exists() else "added") for name in self.replacements]
        return [*self.merges, *replaced, *(Change(name, "removed") for name in self.old_wheels)]

    def apply(self) -> None:
        for change in self.merges:
            if change.action == "removed":
                (self.root / change.path).unlink()
            elif change.action != "kept":
                TextFile(self.root / change.path).write(change.after)
        # The record goes last, so that an interrupted update can be run again.
        write_tree(self.root, dict(sorted(self.replacements.items(), key=lambda file: file[0] == RECORD_FILE)))
        for name in self.old_wheels:
            (self.root / name).unlink()


def plan_update(root: Path) -> Plan:
    record = read_record(root)
    rendered = render(record, root)
    base, new = record.files, as_texts(rendered)
    merges = [_merge(root, name, base.get(name), new.get(name)) for name in sorted(base.keys() | new.keys())]
    owned = kit_files(record, rendered)
    wheels = [path.relative_to(root).as_posix() for path in root.glob("vendor/grounding_kit-*-py3-none-any.whl")]
    replacements = {name: content for name, content in owned.items() if _differs(root / name, content)}
    return Plan(root, list(filter(None, merges)), replacements, [name for name in wheels if name not in owned])


def _differs(path: Path, content: bytes) -> bool:
    return not path.is_file() or path.read_bytes() not in (content, content.replace(b"\n", b"\r\n"))


def _merge(root: Path, name: str, base: str | None, new: str | None) -> Change | None:
    if not (root / name).resolve().is_relative_to(root) and not (root / name).is_symlink():
        raise ConfigError(f"{RECORD_FILE} names {name}, which is outside the project. Restore it from git.")
    file = TextFile(root / name)
    mine = file.text if file.exists else None
    if mine and _MARKER in mine.split("\n"):
        raise ConfigError(f"{name} still has a conflict from the last update. Settle it, then update again.")
    deleted_by_the_team = mine is None and base is not None
    if new in (base, mine) or deleted_by_the_team:
        return None
    if new is None:
        return Change(name, "removed" if mine == base else "kept")
    if mine is None or mine == base:
        return Change(name, "added" if mine is None else "updated", mine or "", new)
    merged, clean = _merge_texts(mine, base or "", new)
    return Change(name, "merged" if clean else "conflict", mine, merged)


def _merge_texts(mine: str, base: str, new: str) -> tuple[str, bool]:
    if not shutil.which("git"):
        raise ConfigError("Merging the team's edits with the template needs git. Install it, then update again.")
    sides = {"yours": mine, "base": base, "template": new}
    with tempfile.TemporaryDirectory() as scratch:
        write_tree(Path(scratch), {side: text.encode(errors="surrogateescape") for side, text in sides.items()})
        done = subprocess.run(["git", "merge-file", "-p", *sides], cwd=scratch, capture_output=True, check=False)
    if not 0 <= done.returncode < 128:  # Below that, it is the number of conflicts.
        raise ConfigError(f"git could not merge a file: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout.decode(errors="surrogateescape"), done.returncode == 0
