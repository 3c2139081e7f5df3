"""`new` and `add` on databases and servers."""

import re
import shutil
from decimal import Decimal

import pytest
import yaml

from grounding_kit import Project
from grounding_kit.errors import ConfigError
from grounding_kit.scaffold import profile
from grounding_kit.scaffold.bundled import read_tree
from tests.servers import Response, only
from tests.support import REPOSITORY

SHOP = """
CREATE TABLE countries (id INTEGER PRIMARY KEY, name VARCHAR(20));
CREATE TABLE customers (id INTEGER PRIMARY KEY, name VARCHAR(20), email VARCHAR(40), joined DATE, country_id INTEGER,
    FOREIGN KEY (country_id) REFERENCES countries (id));
CREATE TABLE orders (id INTEGER PRIMARY KEY, placed DATE, freight DECIMAL(9, 2), customer_id INTEGER,
    FOREIGN KEY (customer_id) REFERENCES customers (id));
CREATE TABLE order_lines (id INTEGER PRIMARY KEY, order_id INTEGER, price DECIMAL(9, 2), quantity INTEGER,
    FOREIGN KEY (order_id) REFERENCES orders (id));
INSERT INTO countries VALUES (1, 'Peru'), (2, 'Chad');
INSERT INTO customers VALUES (1, 'Acme', 'a@example.com', '2020-01-01', 1),
    (2, 'Zed', 'z@example.com', '2021-01-01', 2);
INSERT INTO orders VALUES (1, '2026-01-10', 5, 1), (2, '2026-02-10', 5, 1), (3, '2026-02-11', 5, 2);
INSERT INTO order_lines VALUES (1, 1, 1.50, 2), (2, 2, 10.25, 2), (3, 2, 1, 1), (4, 3, 100, 1)
"""
COSTS = "Date,Supplier,Amount\n2026-01-05,Acme,7\n2026-02-05,Zed,8\n"


@only("sqlite", "duckdb", "postgres", "mariadb")
def test_foreign_keys_give_the_date_and_dimensions_over_several_hops(run, here, database):
    for statement in SHOP.split(";"):
        database.execute(statement)
    run("new", "p", "--from", database.url, "--table", "order_lines")
    project = Project.open(here / "p")
    source = project.config.sources["order_lines"]
    assert source.time == "orders.placed"
    assert {name: each.column for name, each in source.dimensions.items()} == {
        "customer": "customers.name",
        "country": "countries.name",
    }
    assert project.query("revenue", period="February 2026", where={"country": "Peru"}).value == Decimal("21.50")
    assert project.query("orders").value == 3
    assert project.check().ok


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_profiling_a_database_reads_a_bounded_number_of_rows(proposed, database):
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i % 7 * 1.5 AS cost FROM n"
    database.execute(f"CREATE VIEW usage AS {endless}")
    assert proposed(database.url, table="usage").metrics["cost"].agg == "sum"


def test_a_table_larger_than_the_sample_is_proposed(proposed, database, monkeypatch):
    monkeypatch.setattr(profile, "MAX_ROWS", 20)
    database.create("fees", {"day": "date", "fee": "decimal"}, [("2026-01-05", f"{n % 9}.50") for n in range(50)])
    assert proposed(database.url, table="fees").metrics["fee"].agg == "sum"


def test_a_large_file_is_profiled_from_end_to_end(proposed, monkeypatch):
    monkeypatch.setattr(profile, "MAX_ROWS", 300)
    rows = [f"2026-01-01,{'Late' if row > 600 else ''},{row % 9}.5" for row in range(1000)]
    assert "campaign" in proposed("\n".join(["Date,Campaign,Cost", *rows])).source.dimensions


def test_a_secret_goes_to_the_env_file_and_nowhere_else(run, here, api):
    secret = "CANARY-9 #'x\\n$y"
    rows = {"rows": [{"day": "2026-01-05", "errors": 3}, {"day": "2026-01-06", "errors": 4}]}
    server = api(
        lambda request: rows if request.headers.get("authorization") == f"Bearer {secret}" else Response("", 401)
    )
    made = run("new", "p", "--from", f"{server.url}/errors", "--option", f"headers.Authorization=Bearer {secret}")
    [variable] = [line.partition("=")[0] for line in (here / "p/.env").read_text().splitlines()]
    assert f"{variable}=" in (here / "p/.env.example").read_text()
    assert "CANARY" not in made.output
    assert [path.name for path in (here / "p").rglob("*") if path.is_file() and b"CANARY" in path.read_bytes()] == [
        ".env"
    ]
    assert Project.open(here / "p").query("errors").value == 7


def test_a_secret_in_the_path_does_not_name_the_source(proposed, api):
    key = "2PACX1vQa9Zk3mW7yB5nT8rLc4Hd6"
    proposal = proposed(f"{api(lambda request: COSTS).url}/sheets/{key}")
    assert proposal.name == "sheets"
    assert list(proposal.location.secrets.values()) == [key]


def test_an_mcp_servers_script_is_found_from_the_project(run, here):
    shutil.copy(REPOSITORY / "examples/tickets-mcp/helpdesk.py", here)
    run("new", "p", "--from", "mcp:helpdesk.py")
    project = Project.open(here / "p")
    assert [source.location for source in project.config.sources.values()] == ["mcp:../helpdesk.py"]
    assert project.query("tickets").value > 0


def test_add_keeps_every_line_of_the_teams_config(run, here):
    run("new", "p", "--from", "orders.csv")
    config = here / "p/grounding.yaml"
    edited = config.read_text().replace("label: Revenue", "label:   'Takings'  # agreed with finance")
    config.write_text(edited, newline="\r\n")
    (here / "costs.csv").write_text(COSTS)
    run("add", "--from", "costs.csv", "--project", "p")
    run("add", "--from", "orders.csv", "--project", "p")
    after = iter(config.read_bytes().decode().split("\r\n"))
    assert all(line in after for line in edited.splitlines())
    project = Project.open(here / "p")
    assert project.query("spend", where={"supplier": "Zed"}).value == 8
    assert project.query("revenue").value == project.query("orders_2_revenue").value == Decimal("150.75")
    assert project.query("orders_2_average_order_value").value == project.query("average_order_value").value
    assert "GROUNDING_COSTS_PATH=" in (here / "p/.env.example").read_text()


@pytest.mark.parametrize("database", ["postgres"], indirect=True)
def test_adding_a_database_adds_its_driver_to_the_project(run, here, database):
    database.create("fees", {"day": "date", "fee": "decimal"}, [("2026-01-05", "2.50")])
    run("new", "p", "--from", "orders.csv", "--model", "google:some-model")
    run("add", "--from", database.url, "--project", "p")
    assert '"grounding-kit[google,postgres] @' in (here / "p/pyproject.toml").read_text()
    assert Project.open(here / "p").query("fee").value == Decimal("2.50")


@pytest.mark.parametrize("metric", ["revenue=sum(Amount)", "m=sum(Amount * Nothing)"])
def test_a_failed_add_changes_nothing(run, here, metric):
    run("new", "p", "--from", "orders.csv")
    (here / "costs.csv").write_text(COSTS)
    before = read_tree(here / "p")
    with pytest.raises(ConfigError):
        run("add", "--from", "costs.csv", "--project", "p", "--metric", metric)
    assert read_tree(here / "p") == before


@pytest.mark.parametrize("sections", ["", "sources: {}  # none yet\nmetrics: {}\n"])
def test_add_to_a_project_with_no_source(run, here, sections):
    (here / "grounding.yaml").write_text(f"version: 1\n{sections}name: bare")
    run("add", "--from", "orders.csv")
    assert Project.open(here).query("quantity").value == 15


def test_add_passes_the_new_variables_to_the_workflow(run, here, api):
    run("new", "p", "--from", "orders.csv")
    workflow = here / "p/.github/workflows/ci.yml"
    for name, text in (("costs", workflow.read_text()), ("fees", re.sub(r"    env:\n.*\n", "", workflow.read_text()))):
        workflow.write_text(text)
        run("add", "--from", f"{api(lambda request: COSTS).url}/{name}?token=CANARY-9", "--project", "p")
        variable, job = f"{name.upper()}_TOKEN", yaml.safe_load(workflow.read_text())["jobs"]["test"]
        assert job["env"][variable] == "${{ secrets." + variable + " }}"
        assert job["steps"] == yaml.safe_load(text)["jobs"]["test"]["steps"]
