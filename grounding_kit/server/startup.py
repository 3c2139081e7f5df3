"""Starting quickly. A desktop client starts the server for each conversation, and most of that time is imports."""

import gc
import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec, module_from_spec
from typing import Any

from pydantic import BaseModel

_GARBAGE_KEPT = 10_000
"""New objects between collections. A command allows far more, but a server runs for weeks."""


@contextmanager
def collector_paused() -> Iterator[None]:
    """What start-up builds lives until exit, so looking for garbage in it, then or later, is wasted."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(_GARBAGE_KEPT)
        gc.enable()


def import_sdk() -> None:
    """Import the SDK's server in about half the usual time."""
    for package in ("mcp", "mcp.server"):
        _postpone_exports(package)
    # It declares several hundred message types, of which a connection uses about twenty.
    BaseModel.model_config["defer_build"] = True
    try:
        importlib.import_module("mcp.server.lowlevel")
    finally:
        del BaseModel.model_config["defer_build"]


def _postpone_exports(package: str) -> None:
    """Its `__init__`, which imports the whole client and more, runs only when one of its names is asked for."""
    if package in sys.modules or (spec := find_spec(package)) is None or (loader := spec.loader) is None:
        return
    module = sys.modules[package] = module_from_spec(spec)

    def load_and_get(name: str) -> Any:
        if name.startswith("__") and name != "__all__":
            raise AttributeError(name)
        del module.__getattr__
        loader.exec_module(module)
        return getattr(module, name)

    vars(module)["__getattr__"] = load_and_get
    parent, _, child = package.rpartition(".")
    if parent:
        setattr(sys.modules[parent], child, module)
