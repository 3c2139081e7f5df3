"""Making a project from a proposal or from a shipped example."""

import subprocess
import sys
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from grounding_kit.agent.models import choose_model
from grounding_kit.errors import ConfigError, GroundingError
from grounding_kit.evals.cases import CASES_FILE, read_eval_set
from grounding_kit.evals.generate import write_eval_set
from grounding_kit.project.overview import remember_overview
from grounding_kit.project.project import Project
from grounding_kit.scaffold.bundled import Files, write_tree
from grounding_kit.scaffold.config_text import metrics_text, source_text, variables_in
from grounding_kit.scaffold.env_files import save_secrets
from grounding_kit.scaffold.location import path_from
from grounding_kit.scaffold.proposal import Proposal, try_out
from grounding_kit.scaffold.render import Recipe, kit_files, render
from grounding_kit.scaffold.site import Site
from grounding_kit.scaffold.wheel import extras_for
from grounding_kit.sources.credentials import extract_secrets

_DATA_MAKER = "make_data.py"


@dataclass(frozen=True)
class Choices:
    """What `new` is told beside the source."""

    template: str | None = None
    model: str | None = None
    base_url: str | None = None
    today: date | None = None

    def __post_init__(self) -> None:
        for flag, url in (("--template", self.template), ("--base-url", self.base_url)):
            if url and extract_secrets(url, {}, "url")[2]:
                raise ConfigError(f"{flag} holds a secret, which would be committed. Give the address without it.")


def create_project(site: Site, proposal: Proposal, choices: Choices) -> Project:
    recipe = Recipe(answers=_answers(site, proposal, choices), template=_template(choices, site.root))
    files = _write(site, recipe)
    if proposal.location.secrets:
        site.claim([".env"])
        save_secrets(site.root, proposal.location.secrets)
    project = Project.open(site.root)
    try_out(project, proposal)
    if CASES_FILE.as_posix() not in files:
        site.claim([CASES_FILE.as_posix()])
    write_eval_set(project, today=choices.today)
    # On a database it would scan the table once for each dimension.
    if proposal.source.columns and project.metrics.snapshot(proposal.name).version:
        remember_overview(project)
    return project


def create_example(site: Site, name: str, choices: Choices) -> Project:
    answers = {"project_name": site.root.name, "example": name}
    files = _write(site, Recipe(answers=answers, example=name, template=_template(choices, site.root)))
    if _DATA_MAKER in files:
        _make_data(site.root)
    project = Project.open(site.root)
    if not (site.root / CASES_FILE).exists():
        site.claim([CASES_FILE.as_posix()])
        write_eval_set(project, today=choices.today)
    return project


def _write(site: Site, recipe: Recipe) -> Files:
    files = render(recipe, site.root)
    files |= kit_files(recipe, files)
    site.claim(files)
    write_tree(site.root, files)
    # Lets a project that is moved without its data still find it.
    write_tree(site.context.cache.parent, {"origin": str(site.root).encode()})
    return files


def _template(choices: Choices, root: Path) -> str | None:
    template = choices.template
    return path_from(root, template) if template and Path(template).is_dir() else template


def _answers(site: Site, proposal: Proposal, choices: Choices) -> dict[str, Any]:
    model = choices.model or "local"
    return {
        "project_name": site.root.name,
        "sources_yaml": source_text(proposal.name, proposal.source),
        "metrics_yaml": metrics_text(proposal.metrics),
        "data_source": proposal.label,
        "metrics": {name: metric.description for name, metric in proposal.metrics.items()},
        "dimensions": list(proposal.source.dimensions),
        "dated": proposal.source.time is not None,
        "variables": variables_in(proposal.source),
        "ignored": proposal.location.ignored,
        "model": model,
        "model_key": _key_variable(site, model, choices.base_url),
        "base_url": choices.base_url,
        "extras": extras_for(proposal.source.location, model),
    }


def _key_variable(site: Site, model: str, base_url: str | None) -> str | None:
    """Also refuses a name that is no model's. The key itself can be set later, so a stand-in does."""
    choice = choose_model(model, base_url, "-", site.context.environment)
    return None if choice.provider == "local" else choice.key_variable


def _make_data(root: Path) -> None:
    done = subprocess.run([sys.executable, _DATA_MAKER], cwd=root, capture_output=True, text=True, check=False)
    if done.returncode:
        cause = done.stderr.strip().split("\n")[-1]
        raise GroundingError(f"The example's {_DATA_MAKER} failed: {cause}")


def values_written(project: Project) -> dict[str, list[str]]:
    """The data's values that the eval set names, by dimension."""
    cases = read_eval_set(project.root / CASES_FILE).cases
    written: dict[str, set[str]] = {}
    for query in [case.query for case in cases if case.query and case.kind != "unknown_value"]:
        for dimension, values in query.where.items():
            written.setdefault(dimension, set()).update(values)
    return {dimension: sorted(values) for dimension, values in written.items()}
