"""What is remembered between queries must save work, and must never be served once it is untrue."""

import pytest

from grounding_kit.metrics.tables import Table
from tests.metrics.shops import SALES, ask, daily, rows, value

on_servers = pytest.mark.parametrize("database", ["postgres", "mariadb"], indirect=True)
NORTH = {"period": "2025-01", "where": {"region": "north"}}


@pytest.fixture
def statements(monkeypatch):
    sent, run = [], Table.run
    monkeypatch.setattr(Table, "run", lambda table, sql, *rest: (sent.append(sql), run(table, sql, *rest))[1])
    return sent


def test_a_warm_query_is_one_statement(shop, statements):
    project = shop.selling(daily("2025-01-01", "2025-03-10", "North", 1))
    ask(project, **NORTH)
    statements.clear()
    assert (value(project, **NORTH | {"period": "2025-02"}), len(statements)) == (28, 1)
    assert (rows(project, by=["month", "region"])[1], len(statements)) == (("2025-02", "North", 28), 2)


def test_a_new_process_finds_coverage_and_values_ready(files, statements):
    ask(files.selling(daily("2025-01-01", "2025-03-10", "North", 1) * 8))
    statements.clear()
    assert value(files.open(), **NORTH) == 248
    assert [sql.partition("FROM ")[2].split()[0] for sql in statements] == ["_grounding_facts", "_grounding_rollup_0"]


@on_servers
def test_a_servers_new_rows_are_seen_at_once(shop):
    project = shop.selling([("2025-01-05", "North", 1), ("2025-03-05", "North", 2), ("2099-01-01", "North", 0)])
    assert (ask(project, **NORTH).as_of, ask(project, period="2025-02").reason) == ("2025-03-05", "no_rows")
    for day, query in {"2025-03-06": NORTH, "2025-03-07": {"by": "region"}, "2025-03-08": {"by": "month"}}.items():
        shop.database.insert("sales", SALES, [(day, "North", 4)])
        assert ask(project, **query).as_of == day
    shop.database.insert("sales", SALES, [("2025-02-05", "South", 8)])
    assert value(project, period="2025-02", where={"region": "south"}) == 8
    before = project.metrics.fingerprint()
    shop.database.execute("DELETE FROM sales WHERE amount = 4")
    assert project.metrics.coverage("sales").as_of == "2025-03-05"
    assert project.metrics.fingerprint() != before


@on_servers
def test_a_key_that_stops_being_unique_is_noticed(shop):
    shop.create("sales", SALES, [("2025-01-05", "N", 1)])
    shop.create("regions", columns := {"code": "text", "name": "text"}, [("N", "North")])
    project = shop.open(joins={"regions": {"key": "region", "references": "code"}}, dimensions={"name": "regions.name"})
    assert rows(project, by="name") == [("North", 1)]
    shop.database.insert("regions", columns, [("N", "Again")])
    assert ask(project, by="name").reason == "join_not_unique"


def test_a_replaced_file_is_seen_at_once(files):
    project = files.selling([("2025-01-05", "North", 1)])
    before = value(project), project.metrics.fingerprint()
    files.create("sales", SALES, [("2025-02-05", "South", 20)])
    assert (value(project, where={"region": "south"}), ask(project).as_of) == (20, "2025-02-05")
    assert before[0] == 1 and before[1] != project.metrics.fingerprint()


@pytest.mark.parametrize("database", ["postgres"], indirect=True)
def test_single_precision_floats_are_summed_without_loss(shop):
    shop.create("sales", SALES, [("2025-01-05", "N", 16777216), *[("2025-01-05", "N", 1)] * 9])
    shop.database.execute("ALTER TABLE sales ALTER amount TYPE real")
    assert value(shop.open()) == 16777225


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_sqlites_untyped_cells_are_never_read_as_zero(shop):
    shop.create("sales", SALES, [("2025-01-05", "N", 4), ("2025-01-06", "N", 5)])
    shop.database.execute("UPDATE sales SET amount = '' WHERE amount = 5")
    project = shop.open({"revenue": {"agg": "avg", "column": "amount"}})
    assert value(project) == 4
    shop.database.execute("UPDATE sales SET amount = 'tbc' WHERE amount = ''")
    assert ask(project).exit_code == 2


def test_a_comparison_is_one_statement(shop, statements):
    project = shop.selling(daily("2025-01-01", "2025-03-10", "North", 1))
    ask(project, **NORTH)
    statements.clear()
    payload = ask(project, period="2025-02", compare="previous")
    assert (payload.value, payload.comparison.value, len(statements)) == (28, 31, 1)


@pytest.mark.parametrize("database", ["postgres"], indirect=True)
def test_postgres_is_searched_for_new_days_only_after_a_write(shop, statements):
    project = shop.selling(daily("2025-01-01", "2025-03-10", "North", 1))

    def answer():
        statements.clear()
        return ask(project, **NORTH).as_of, any("MAX(" in sql for sql in statements)

    answer()
    # The server's own housekeeping counts as a write, so not every try need be quiet.
    assert ("2025-03-10", False) in [answer() for _ in range(4)]
    shop.database.insert("sales", SALES, [("2025-03-11", "South", 1)])
    assert answer() == ("2025-03-11", True)
    assert ("2025-03-11", False) in [answer() for _ in range(4)]
    shop.database.execute("DELETE FROM sales WHERE day < '2025-01-15'")
    assert "starts before the data" in " ".join(ask(project, **NORTH).notes)


@pytest.mark.parametrize("database", ["postgres"], indirect=True)
def test_a_view_whose_rows_change_with_no_write_is_still_watched(shop):
    shop.create("sales", SALES, daily("2025-01-01", "2025-01-10", "North", 1))
    shop.database.execute("CREATE SEQUENCE reach MINVALUE 0; SELECT nextval('reach')")
    shown = "SELECT * FROM sales WHERE day <= DATE '2025-01-05' + (SELECT last_value::int FROM reach)"
    shop.database.execute(f"CREATE VIEW so_far AS {shown}")
    project = shop.open(table="so_far")
    assert {ask(project, **NORTH).as_of for _ in range(3)} == {"2025-01-05"}
    shop.database.execute("SELECT nextval('reach')")
    assert ask(project, **NORTH).as_of == "2025-01-06"
