from pathlib import Path

from grounding_kit import Project


def test_the_source_gives_the_known_values():
    report = Project.open(Path(__file__).parent.parent).check()
    assert report.ok, report
