"""Writing every form of the report into a folder."""

from collections.abc import Sequence
from pathlib import Path

from grounding_kit.evals.report.data import details, junit, summary
from grounding_kit.evals.report.html import html
from grounding_kit.evals.report.markdown import markdown
from grounding_kit.evals.scorecard import Scorecard
from grounding_kit.evals.thresholds import Check
from grounding_kit.payload import dumps


def write_reports(card: Scorecard, checks: Sequence[Check] = (), copy_to: Path | None = None) -> Path:
    """Returns the HTML file. The run's own folder always gets them, so that it can serve as a baseline."""
    texts = {
        "report.html": html(card, checks),
        "report.md": markdown(card, checks),
        "report.json": dumps(summary(card, checks) | details(card), indent=1),
        "junit.xml": junit(card, checks),
    }
    for folder in filter(None, [card.folder, copy_to]):
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in texts.items():
            (folder / name).write_text(text, "utf-8")
    return (copy_to or card.folder).resolve() / "report.html"
