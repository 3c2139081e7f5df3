"""A wheel of the installed kit. A project keeps it in `vendor/`, since the kit is on no package index."""

import base64
import hashlib
import io
import re
import zipfile
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path

from grounding_kit.scaffold.bundled import (
    PACKAGE,
    Files,
    example_files,
    example_names,
    read_tree,
    template_files,
    under,
)

_WHEEL = b"Wheel-Version: 1.0\nGenerator: grounding-kit\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
# The kit's extras, by how the location or the model that needs them begins.
_EXTRAS = {
    "postgres": "postgres",
    "postgresql": "postgres",
    "mysql": "mysql",
    "mariadb": "mysql",
    "trino": "trino",
    "anthropic": "anthropic",
    "google": "google",
}


def extras_for(*locations_and_models: str) -> list[str]:
    schemes = [re.split("[+:]", text)[0] for text in locations_and_models]
    return sorted({_EXTRAS[scheme] for scheme in schemes if scheme in _EXTRAS})


def kit_version() -> str:
    return distribution("grounding-kit").version


def wheel_path() -> str:
    return f"vendor/grounding_kit-{kit_version()}-py3-none-any.whl"


def build_wheel() -> bytes:
    """The same installation always gives the same bytes."""
    info = f"grounding_kit-{kit_version()}.dist-info"
    files = _packages() | under(info, _metadata())
    record = [f'"{name}",sha256={_digest(content)},{len(content)}\n' for name, content in files.items()]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as wheel:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return archive.getvalue()


def _packages() -> Files:
    adapters = find_spec("grounding_adapters")
    assert adapters and adapters.origin
    bundled = template_files()
    for name in example_names():
        bundled |= under(f"examples/{name}", example_files(name))
    kit = read_tree(PACKAGE) | under("bundled", bundled)
    packages = under("grounding_kit", kit) | under("grounding_adapters", read_tree(Path(adapters.origin).parent))
    return dict(sorted(packages.items()))


def _metadata() -> Files:
    installed = distribution("grounding-kit")
    texts = {name: installed.read_text(name) for name in ("METADATA", "entry_points.txt", "licenses/LICENSE")}
    return {name: text.encode() for name, text in texts.items() if text} | {"WHEEL": _WHEEL}


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
