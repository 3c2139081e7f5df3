"""The template under plain copier, a company's own, and `update`."""

import shutil
import subprocess
import sys
import tomllib

import copier
import pytest

from grounding_kit import Project
from grounding_kit.errors import ConfigError
from grounding_kit.scaffold.bundled import read_tree, template_files, write_tree


@pytest.fixture
def template(here):
    write_tree(here / "company", template_files())
    return here / "company/template"


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def test_plain_copier_gives_a_project_that_passes_its_tests(here, template):
    copier.run_copy("company", "p", defaults=True, quiet=True)
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd="p", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    [requirement] = tomllib.loads((here / "p/pyproject.toml").read_text())["project"]["dependencies"]
    assert requirement == f"grounding-kit @ git+{(here / 'company').as_uri()}"


@pytest.mark.parametrize("text", ['Net "core" sales: #1', r"C:\new\data.csv", "no", "007", "{{ x }}", "📦", "a\nb"])
def test_any_answer_comes_back_unchanged(here, template, text):
    answers = {"project_name": text, "csv_file": text, "value_column": text}
    copier.run_copy("company", "p", answers, defaults=True, quiet=True)
    config = Project.open(here / "p").config
    assert (config.name, config.sources["data"].location, config.metrics["revenue"].column) == (text,) * 3
    assert tomllib.loads((here / "p/pyproject.toml").read_text("utf-8"))


def test_update_merges_three_ways_and_loses_nothing(run, here, template):
    write_tree(template, {"dropped.txt": b"old\n", "dropped but edited.txt": b"old\n"})
    run("new", "p", "--from", "orders.csv", "--template", "company")
    project = here / "p"
    edit(project / "grounding.yaml", "label: Revenue", "label: Takings")
    edit(project / "prompts/assistant.md", "one or two sentences", "French")
    edit(project / "dropped but edited.txt", "old", "ours")
    (project / "grounding.yaml").write_text((project / "grounding.yaml").read_text(), newline="\r\n")
    (project / "Dockerfile").unlink()

    edit(template / "grounding.yaml.jinja", "tools: [query_metric]", "tools: [query_metric, search_values]")
    edit(template / "prompts/assistant.md", "one or two sentences", "a table")
    edit(template / "Dockerfile.jinja", "8000", "9000")
    edit(template / "tools.py", "This team's", "The team's")
    write_tree(template, {"docs/policy.md": b"new\n"})
    for name in ("dropped.txt", "dropped but edited.txt"):
        (template / name).unlink()

    before = read_tree(project)
    rehearsal = run("update", "--project", "p", "--dry-run", "--json")
    assert read_tree(project) == before
    update = run("update", "--project", "p", "--json")
    assert update.json["changes"] == rehearsal.json["changes"]
    assert {change["path"]: change["action"] for change in update.json["changes"]} == {
        "grounding.yaml": "merged",
        "prompts/assistant.md": "conflict",
        "tools.py": "updated",
        "docs/policy.md": "added",
        "dropped.txt": "removed",
        "dropped but edited.txt": "kept",
        ".grounding-template.json": "updated",
    }
    assert update.exit_code == 1
    config = Project.open(project).config
    assert (config.metrics["revenue"].label, config.agents["assistant"].tools[1]) == ("Takings", "search_values")
    assert b"\r\n" in (project / "grounding.yaml").read_bytes()
    assert all(side in (project / "prompts/assistant.md").read_text() for side in ("<<<<<<<", "French", "a table"))
    assert (project / "dropped but edited.txt").read_text() == "ours\n"
    assert not (project / "Dockerfile").exists()

    with pytest.raises(ConfigError, match="still has a conflict"):
        run("update", "--project", "p")
    (project / "prompts/assistant.md").write_text("Settled.\n")
    assert "up to date" in run("update", "--project", "p").stdout


def test_a_template_that_would_run_commands_is_refused(run, here, template):
    with (here / "company/copier.yml").open("a") as settings:
        settings.write("_tasks: [echo hello]\n")
    with pytest.raises(ConfigError, match="cannot be used"):
        run("new", "p", "--from", "orders.csv", "--template", "company")


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
@pytest.mark.parametrize("flags", [["--from", "orders.csv", "--model", "openai:x"], ["--example", "sales-csv"]])
def test_the_workflow_passes_actionlint(run, flags):
    run("new", "p", *flags)
    done = subprocess.run(["actionlint", "p/.github/workflows/ci.yml"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
