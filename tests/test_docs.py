"""The manual says what the code does."""

import re
import runpy

import pytest

import grounding_kit
from tests.support import REPOSITORY

PAGES = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md")), *sorted(REPOSITORY.glob("examples/*/*.md"))]


def test_the_generated_references_are_current():
    for file, text in runpy.run_path(str(REPOSITORY / "scripts/reference.py"))["pages"]().items():
        assert (REPOSITORY / "docs" / file).read_text("utf-8") == text, "Run: python scripts/reference.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(REPOSITORY)))
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_public_name_is_documented():
    page = (REPOSITORY / "docs/python.md").read_text("utf-8")
    for name in grounding_kit.__all__:
        assert getattr(grounding_kit, name).__name__ == name
        assert f"`{name}" in page
