from pathlib import Path

import pytest
from grounding_kit import Project


@pytest.fixture(scope="session")
def project():
    return Project.open(Path(__file__).parent.parent)
