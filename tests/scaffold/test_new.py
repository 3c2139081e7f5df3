import csv
import shutil
import subprocess
import sys
import tomllib
from decimal import Decimal
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from grounding_kit import Project
from grounding_kit.errors import AmbiguousData, ConfigError, GroundingError
from grounding_kit.evals.cases import read_eval_set
from grounding_kit.metrics.definitions import Metric
from grounding_kit.scaffold.bundled import example_names, read_tree
from grounding_kit.scaffold.config_text import metrics_text
from tests.support import REPOSITORY, kit

AWKWARD = ['Net "core" sales: #1', r"C:\new\data.csv", "no", "007", "{{ x }}", "📦 {% raw %}", "売上 | ${HOME}", "a\nb"]
DOUBTFUL = "Date,Region,Amount\n04/05/2025,EMEA,1\n06/07/2025,APAC,2\n"


def python(folder, *arguments):
    done = subprocess.run([sys.executable, "-m", *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_fresh_project_answers_and_passes_its_own_checks(here):
    made = kit("new", "sales agent", "--from", "orders.csv")
    assert made.code == 0, made.err
    root = here / "sales agent"
    flags = ["--period", "last month", "--where", "region=emea", "--today", "2026-03-20", "--json"]
    query = kit("query", "revenue", *flags, cwd=root)
    assert (query.json["value"], query.json["unit"], query.json["data_source"]) == (70.25, "USD", "orders.csv")
    assert read_eval_set(root / "evals/cases.yaml").cases
    python(root, "pytest", "-q", "-p", "no:cacheprovider")
    python(root, "ruff", "check", ".")
    python(root, "ruff", "format", "--check", ".")


def test_it_says_which_values_will_be_committed(run, here):
    made = run("new", "p", "--from", "orders.csv", "--json")
    committed = b"".join(
        content for name, content in read_tree(here / "p").items() if not name.endswith(".whl")
    ).decode()
    said = {value for values in made.json["values_written"].values() for value in values}
    assert said == {
        value for value in ("EMEA", "APAC", "Widget", "Gadget") if value in committed.replace("Europe: EMEA", "")
    }
    assert all(value in made.stderr for value in said)
    assert "@example.com" not in committed
    assert str(here) not in committed
    assert str(REPOSITORY) not in committed


def test_it_can_be_moved_with_or_without_its_data(run, here):
    run("new", "p", "--from", "orders.csv")
    (here / "deep/er").mkdir(parents=True)
    alone = shutil.move(here / "p", here / "deep/er/p")
    assert Project.open(alone).query("revenue").value == Decimal("150.75")
    shutil.move(here / "orders.csv", here / "deep/er")
    assert Project.open(alone).query("revenue").value == Decimal("150.75")


def test_a_clone_holds_no_data_and_is_pointed_at_it(run, here):
    (here / "p").mkdir()
    shutil.move(here / "orders.csv", here / "p/orders.txt")
    run("new", "p", "--from", "p/orders.txt", "--adapter", "csv")
    (here / "p/.env").write_text("GROUNDING_TOKEN=kept-at-home\n")
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for command in (["init"], ["add", "."], ["commit", "-m", "First"], ["clone", ".", "../clone"]):
        subprocess.run([*git, *command], cwd=here / "p", check=True, capture_output=True)
    assert not {"orders.txt", ".env", ".grounding"} & {path.name for path in (here / "clone").iterdir()}
    assert "GROUNDING_ORDERS_PATH=" in (here / "clone/.env.example").read_text()
    (here / "clone/.env").write_text("GROUNDING_ORDERS_PATH=../p/orders.txt\n")
    assert Project.open(here / "clone").query("revenue").value == Decimal("150.75")
    assert run("update", "--project", "clone", "--json").json["changes"] == []


def test_any_column_file_or_project_name_survives(run, here):
    name = "no {{ x }} 007 📦 'q' #1"
    with (here / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([[*AWKWARD, "Date"], *([n, *"abcdefg", f"2026-01-0{n}"] for n in (1, 2, 3))])
    run("new", name, "--from", f"{name}.csv")
    project = Project.open(here / name)
    [source] = project.config.sources.values()
    assert project.config.name == name
    assert [each.column for each in source.dimensions.values()] == [*AWKWARD[1:-1], "a b"]
    assert project.query(next(iter(project.config.metrics)), where={"no": "b", "007": "c"}).value == 6
    assert yaml.safe_load((here / name / "grounding.yaml").read_text("utf-8"))["name"] == name
    assert tomllib.loads((here / name / "pyproject.toml").read_text("utf-8"))["project"]["name"] == "no-x-007-q-1"
    assert yaml.safe_load((here / name / ".github/workflows/ci.yml").read_text("utf-8"))["jobs"]


@given(st.text(min_size=1, max_size=200) | st.sampled_from([*AWKWARD, "null", "1e3", "yes", "2026-01-01", "<<", "="]))
def test_any_text_comes_back_from_the_yaml(text):
    written = metrics_text({text: Metric(agg="sum", column=text, synonyms=[text])})
    assert yaml.safe_load(written) == {text: {"agg": "sum", "column": text, "synonyms": [text]}}


@pytest.mark.parametrize(
    ("content", "flags"),
    [
        (None, []),
        ("", []),
        ("Date,Amount\n", []),
        (DOUBTFUL, []),
        ("Date,Amount\n2026-01-01,5\n", ["--metric", "m=sum(Amount * Nothing)"]),
        ("Date,Amount\n2026-01-01,5\n", ["--template", "nowhere"]),
        ("Date,Amount\n2026-01-01,5\n", ["--model", "gpt"]),
    ],
)
def test_a_failure_leaves_nothing_behind(run, here, content, flags):
    if content is not None:
        (here / "bad.csv").write_text(content)
    (here / "empty").mkdir()
    before = set(here.rglob("*"))
    for folder in ("a/b", "empty"):
        with pytest.raises(GroundingError) as failure:
            run("new", folder, "--from", "bad.csv", *flags)
        assert failure.value.exit_code == 2
        assert set(here.rglob("*")) == before


def test_existing_work_is_never_overwritten(run, here):
    (here / "README.md").write_text("ours")
    (here / "busy").mkdir()
    (here / "busy/notes.txt").write_text("ours")
    before = read_tree(here)
    for folder, message in ((".", "already holds README.md"), ("busy", "not empty"), ("README.md", "is a file")):
        with pytest.raises(ConfigError, match=message):
            run("new", folder, "--from", "orders.csv")
    assert read_tree(here) == before


def test_an_ambiguity_names_its_flag_or_is_asked_on_a_terminal(run, here, monkeypatch):
    (here / "doubtful.csv").write_text(DOUBTFUL)
    with pytest.raises(AmbiguousData, match="--date-order"):
        run("new", "p", "--from", "doubtful.csv")
    monkeypatch.setattr("grounding_kit.cli.new.on_terminal", lambda: True)
    answers = ["9", "dmy", "m", "sold=sum(Amont)", "m", "sold=sum(Amount)", "r", "region", "y"]
    asked = run("new", "p", "--from", "doubtful.csv", answers="\n".join(answers))
    assert "Did you mean 'Amount'" in asked.stderr
    project = Project.open(here / "p")
    assert project.query("sold", period="May 2025").value == 1
    assert project.config.dimensions_of("sold") == {}


def test_declining_leaves_nothing(run, here, monkeypatch):
    monkeypatch.setattr("grounding_kit.cli.new.on_terminal", lambda: True)
    assert run("new", "p", "--from", "orders.csv", answers="n").exit_code == 1
    assert not (here / "p").exists()


def test_a_table_with_no_date_and_no_number_works(run, here):
    (here / "tickets.csv").write_text("Team,Priority\nWeb,High\nWeb,Low\nApp,Low\n")
    run("new", "p", "--from", "tickets.csv")
    assert Project.open(here / "p").query("tickets", where={"team": "web"}).value == 2


def test_a_hosted_model_brings_its_extra_and_its_variable(run, here):
    run("new", "p", "--from", "orders.csv", "--model", "anthropic:some-model")
    assert Project.open(here / "p").agent_spec().model == "anthropic:some-model"
    assert "grounding-kit[anthropic] @ {root:uri}/vendor/" in (here / "p/pyproject.toml").read_text()
    assert "ANTHROPIC_API_KEY=" in (here / "p/.env.example").read_text()


def test_an_example_is_copied_with_the_templates_packaging(run, here):
    run("new", "p", "--example", "stock-workbook")
    assert Project.open(here / "p").check().ok
    assert (here / "p/README.md").read_text() == (REPOSITORY / "examples/stock-workbook/README.md").read_text()
    assert Path(here / "p/Dockerfile").is_file()
    assert run("update", "--project", "p", "--json").json["changes"] == []
    assert {"market-analyst", "portfolio"} <= set(example_names())
    with pytest.raises(ConfigError, match="Did you mean 'portfolio'"):
        run("new", "q", "--example", "portfolo")
