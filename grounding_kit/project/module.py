"""Loading a project's `tools.py`."""

import sys
import threading
import traceback
from contextlib import redirect_stdout
from importlib.util import module_from_spec, spec_from_file_location
from itertools import count
from pathlib import Path
from types import ModuleType

from grounding_kit.errors import ConfigError, GroundingError

TOOLS_FILE = "tools.py"
_numbers = count()
_loading = threading.RLock()
_roots: set[Path] = set()


def load_module(root: Path) -> ModuleType:
    """It may import the packages beside it. What it prints goes to standard error."""
    path = root / TOOLS_FILE
    if not path.is_file():
        return ModuleType("tools")
    spec = spec_from_file_location(f"grounding_project_{next(_numbers)}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)
    with _loading, redirect_stdout(sys.stderr):
        _make_importable(root)
        try:
            spec.loader.exec_module(module)
        except (Exception, SystemExit) as error:
            raise ConfigError(_explain(error, path)) from error
    return module


def _make_importable(root: Path) -> None:
    """Two projects in one process may each have a package of the same name."""
    others = _roots - {root}
    for name, module in list(sys.modules.items()) if others else []:
        top, file = name.partition(".")[0], vars(module).get("__file__") if module else None
        places = (place for other in others for place in (other / top, other / f"{top}.py"))
        if file and any(Path(file).is_relative_to(place) for place in places):
            del sys.modules[name]
    # Last, so that a project's file never shadows a library.
    sys.path[:] = [*(entry for entry in sys.path if Path(entry) not in others and entry != str(root)), str(root)]
    _roots.clear()
    _roots.add(root)


def _explain(error: BaseException, path: Path) -> str:
    if isinstance(error, SyntaxError):
        return f"{error.filename}, line {error.lineno}: {error.msg}."
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
    problem = str(error) if isinstance(error, GroundingError) else f"{type(error).__name__}: {error}"
    return f"{path}, line {lines[-1]}: {problem}" if lines else f"{path}: {problem}"
