"""`.env`, which holds secrets and stays out of git, and `.env.example`, which lists the variables."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from dotenv import set_key


def save_secrets(root: Path, secrets: Mapping[str, str]) -> None:
    for name, value in secrets.items():
        (root / ".env").touch(mode=0o600)
        set_key(root / ".env", name, value)


def append_missing(path: Path, lines: Iterable[str]) -> None:
    text = path.read_text("utf-8") if path.is_file() else ""
    if missing := [line for line in lines if line not in text.splitlines()]:
        with path.open("a", encoding="utf-8") as file:
            file.write(("\n" if text and not text.endswith("\n") else "") + "".join(f"{line}\n" for line in missing))
