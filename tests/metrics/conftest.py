import pytest

from tests.metrics.shops import Shop


def _closing(shop):
    yield shop
    for project in shop.projects:
        project.metrics.close()


@pytest.fixture
def files(tmp_path):
    yield from _closing(Shop(tmp_path))


@pytest.fixture
def shop(database, tmp_path):
    """On each engine in turn."""
    yield from _closing(Shop(tmp_path, database))
