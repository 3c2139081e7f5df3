"""Adding a source and its metrics to a project."""

import re

from grounding_kit.project.project import CONFIG_FILE, Project
from grounding_kit.scaffold.config_text import metrics_text, source_text, variables_in, with_entries
from grounding_kit.scaffold.env_files import append_missing, save_secrets
from grounding_kit.scaffold.proposal import Proposal, try_out
from grounding_kit.scaffold.text_files import TextFile
from grounding_kit.scaffold.wheel import extras_for
from grounding_kit.settings import read_settings


def extend_project(project: Project, proposal: Proposal) -> Project:
    """`grounding.yaml` is replaced only once the longer one is known to work."""
    config = TextFile(project.root / CONFIG_FILE)
    text = with_entries(config.text, "sources", source_text(proposal.name, proposal.source))
    text = with_entries(text, "metrics", metrics_text(proposal.metrics))
    with config.replacing(text) as draft:
        extended = Project(project.root, read_settings(draft, type(project.config)))
        extended.environment.extra.update(proposal.location.secrets)
        try_out(extended, proposal)
        append_missing(project.root / ".gitignore", [".env", *proposal.location.ignored])
        save_secrets(project.root, proposal.location.secrets)
    for extra in extras_for(proposal.source.location):
        _require_extra(TextFile(project.root / "pyproject.toml"), extra)
    append_missing(project.root / ".env.example", [f"{name}=" for name in variables_in(proposal.source)])
    for name in variables_in(proposal.source):
        _pass_secret(TextFile(project.root / ".github/workflows/ci.yml"), name)
    return extended


def _pass_secret(workflow: TextFile, name: str) -> None:
    """To the `test` job, provided that the team has left it much as it was generated."""
    job = re.search(r"^  test:\n(?:(?:    .*|\s*#.*)?\n)*", workflow.text, re.MULTILINE)
    if job and not re.search(rf"\b{name}:", job[0]):
        text = job[0] if "\n    env:" in job[0] else job[0].replace("\n    steps:", "\n    env:\n    steps:", 1)
        text = text.replace("\n    env:\n", f"\n    env:\n      {name}: ${{{{ secrets.{name} }}}}\n", 1)
        workflow.write(workflow.text.replace(job[0], text, 1))


def _require_extra(pyproject: TextFile, extra: str) -> None:
    """So that the project installs the new source's driver."""
    if requirement := re.search(r'"grounding-kit(?:\[(.*?)\])? @', pyproject.text):
        extras = sorted({extra, *re.findall(r"[\w-]+", requirement[1] or "")})
        pyproject.write(pyproject.text.replace(requirement[0], f'"grounding-kit[{",".join(extras)}] @'))
