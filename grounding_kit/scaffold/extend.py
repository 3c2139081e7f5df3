"""Adding a source and its metrics to a project."""

from grounding_kit.project.project import CONFIG_FILE, Project
from grounding_kit.scaffold.config_text import metrics_text, source_text, variables_in, with_entries
from grounding_kit.scaffold.env_files import append_missing, save_secrets
from grounding_kit.scaffold.proposal import Proposal, try_out
from grounding_kit.scaffold.text_files import TextFile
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
        if proposal.location.secrets:
            append_missing(project.root / ".gitignore", [".env"])
            save_secrets(project.root, proposal.location.secrets)
    append_missing(project.root / ".env.example", [f"{name}=" for name in variables_in(proposal.source)])
    return extended
