"""Each example as a user gets it from `new`: it passes its own tests and lint, and its README's commands run."""

import re
import shlex
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from grounding_kit.cli.app import build_app
from tests.support import REPOSITORY

EXAMPLES = REPOSITORY / "examples"
NAMES = sorted(config.parent.name for config in EXAMPLES.glob("*/grounding.yaml"))


def run(command, *arguments):
    return CliRunner().invoke(build_app([command]), [command, *map(str, arguments)], catch_exceptions=False)


@pytest.mark.parametrize("name", NAMES)
def test_its_own_tests_and_lint_pass(name, tmp_path):
    made = run("new", tmp_path / name, "--example", name)
    assert made.exit_code == 0, made.output
    for command in (["pytest", "-q"], ["ruff", "check"]):
        done = subprocess.run([sys.executable, "-m", *command], cwd=tmp_path / name, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


# The HTTP example's README needs a fixed port. Its own test covers the same figure.
@pytest.mark.parametrize("name", ["sales-csv", "stock-workbook", "cloud-cost-sql", "tickets-mcp"])
def test_its_readme_shows_the_real_figure(name, open_example):
    root = open_example(name).root
    [(command, figure)] = re.findall(r"grounding-kit (query .*?) +# (\S*\d)", (root / "README.md").read_text("utf-8"))
    assert figure in run(*shlex.split(command), "--project", root).output


@pytest.mark.parametrize("name", NAMES)
def test_it_uses_only_the_public_api(name):
    code = "".join(path.read_text("utf-8") for path in (EXAMPLES / name).rglob("*.py"))
    assert set(re.findall(r"(?:from|import) (grounding_kit[\w.]*)", code)) <= {"grounding_kit", "grounding_kit.verify"}
