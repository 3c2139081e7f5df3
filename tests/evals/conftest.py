import pytest

from tests.evals.projects import sales_project


@pytest.fixture
def sales(tmp_path):
    return sales_project(tmp_path / "sales")
