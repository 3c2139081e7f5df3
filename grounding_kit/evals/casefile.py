"""Writing generated cases into the eval set, leaving every line that a person wrote as it is."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import Any

import yaml

from grounding_kit.errors import ConfigError
from grounding_kit.evals.cases import Case, EvalSet

NEW_FILE = """\
# Questions for `grounding-kit eval run`. A case holds the query that answers it, so its truth follows the data.
# So does the clock: "today" is the last day of the data, unless you pin it with `today: YYYY-MM-DD`.
#
# Add your own cases anywhere in the list. `eval generate` replaces only the generated ones you have not edited.
#   - question: What was revenue in Europe in Q2 2026?
#     query: {metric: revenue, period: Q2 2026, where: {region: EMEA}}
#   - question: What was audited revenue for 2025?
#     value: 1405445
#   - A question alone is scored on the criteria that need no truth.
version: 1
cases:
"""


def is_generated(case: Case) -> bool:
    return case.id == case.generated_id()


def rewrite(path: Path, old: EvalSet, fresh: Sequence[Case], *, seed: int, today: date | None) -> None:
    text = path.read_text("utf-8-sig") if path.exists() else NEW_FILE
    text = _open_list(text)
    for key, value in {"seed": seed, "today": today}.items():
        if value != getattr(old, key):
            text = _set(text, key, value)
    lines = text.splitlines()
    heading, items = _list_of_cases(text, path)
    indent = re.split(r"\S", lines[items[0].start_mark.line])[0] if items else "  "
    end = _last_line(items[-1] if items else heading) + 1
    stale = {
        number
        for node, case in zip(items, old.cases, strict=True)
        if is_generated(case)
        for number in range(node.start_mark.line, _last_line(node) + 1)
    }
    kept = [line for number, line in enumerate(lines[:end]) if number not in stale]
    added = [indent + line for case in fresh for line in _case_lines(case)]
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".tmp")
    draft.write_text("\n".join([*kept, *added, *lines[end:], ""]), "utf-8")
    draft.replace(path)


def _open_list(text: str) -> str:
    text = re.sub(r"^cases:\s*\[\s*\]", "cases:", text, flags=re.MULTILINE)
    return text if "cases" in yaml.load(text, yaml.BaseLoader) else f"{text.rstrip()}\ncases:\n"


def _set(text: str, key: str, value: object) -> str:
    changed, found = re.subn(rf"^{key}:[^#\n]*?(?=\s*(#|$))", f"{key}: {value}", text, flags=re.MULTILINE)
    return changed if found else re.sub(r"^cases:", f"{key}: {value}\ncases:", text, flags=re.MULTILINE)


def _list_of_cases(text: str, path: Path) -> tuple[yaml.Node, list[yaml.Node]]:
    root: Any = yaml.compose(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    heading, cases = next(pair for pair in root.value if pair[0].value == "cases")
    if root.flow_style or getattr(cases, "flow_style", False):
        raise ConfigError(f"{path}: to add generated cases, write `cases:` as a list with a `-` before each case.")
    return heading, cases.value if isinstance(cases, yaml.SequenceNode) else []


def _last_line(node: Any) -> int:
    """A block's own end mark lies past the comments that follow it, which are not ours to remove."""
    if isinstance(node, yaml.ScalarNode) or node.flow_style:
        return int(node.end_mark.line - (node.end_mark.column == 0))
    return _last_line(node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1])


def _case_lines(case: Case) -> Iterator[str]:
    for index, (key, value) in enumerate(case.model_dump(exclude_defaults=True).items()):
        nested = isinstance(value, dict | list)
        written = yaml.safe_dump(
            value if nested else {key: value},
            default_flow_style=nested,
            allow_unicode=True,
            sort_keys=False,
            width=9999,
        )
        yield ("  " if index else "- ") + (f"{key}: " if nested else "") + written.strip()
