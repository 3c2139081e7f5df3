"""The engines alone, with no statement check in front of them."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grounding_kit.errors import (
    AmbiguousData,
    ConfigError,
    DataError,
    GroundingError,
    LimitExceeded,
    QueryError,
    Refused,
    SourceUnreachable,
)
from grounding_kit.sources.adapter import ForeignKey
from grounding_kit.sources.source import Source, inspect_source
from grounding_kit.sources.spec import Hints
from grounding_kit.sources.sql.server import ServerEngine
from grounding_kit.sources.sql.statements import in_driver_style
from tests.servers import PASSWORD, free_port, only

SALES = {"region": "text", "amount": "decimal"}
ROWS = [("North", "2"), ("North", "4"), ("South", "9")]
SLOW = {
    "sqlite": "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n",
    "duckdb": "SELECT max(hash(range)) FROM range(100000000000)",
    "postgres": "SELECT pg_sleep(30)",
    "mariadb": "SELECT sleep(30)",
    "trino": "SELECT max(quantity) FROM tpch.sf1000.lineitem",
}
RUNNING = {
    "postgres": "SELECT 1 FROM pg_stat_activity WHERE state = 'active' AND query LIKE 'SELECT pg_sleep%'",
    "mariadb": "SELECT 1 FROM information_schema.processlist WHERE info LIKE 'SELECT sleep%'",
    "trino": "SELECT 1 FROM system.runtime.queries WHERE state = 'RUNNING' AND query LIKE 'SELECT max(quantity)%'",
}


@pytest.fixture
def sales(database, connect):
    database.create("sales", SALES, ROWS)
    return connect(database.url)


def test_types_are_reflected(database, connect):
    types = ["text", "integer", "decimal", "boolean", "date", "timestamp", "instant"]
    columns = {f"a {kind}": kind for kind in types}
    database.create("t", columns, [("x", 1, "0.1", True, "2026-01-02", "2026-01-02 03:04:05", "2026-01-02T03:04:05Z")])
    engine = connect(database.url)
    assert engine.tables() == ["t"]
    assert engine.columns("t") == columns
    with pytest.raises(ConfigError, match="Did you mean 't'"):
        engine.columns("tt")


@only("sqlite", "duckdb", "postgres", "mariadb")
def test_foreign_keys_are_reflected(database, connect):
    database.execute("CREATE TABLE shops (id INTEGER PRIMARY KEY)")
    target = "shops (id)" if database.kind == "mariadb" else "shops"
    database.execute(f"CREATE TABLE sales (shop INTEGER, FOREIGN KEY (shop) REFERENCES {target})")
    assert connect(database.url).foreign_keys("sales") == [ForeignKey(("shop",), "shops", ("id",))]


def test_values_are_bound_and_literals_left_alone(sales):
    sql = "SELECT 'up 5% :ok?', count(*) FROM sales WHERE region LIKE 'N%' /* why? */"
    assert sales.run(sql).rows == [("up 5% :ok?", 2)]
    assert sales.run(f"{sql} AND amount > ?", [Decimal("2.5")]).rows == [("up 5% :ok?", 1)]
    assert sales.run("SELECT count(*) FROM sales WHERE region = ?", ["x\\' OR '1'='1"]).rows == [(0,)]


@only("duckdb", "postgres", "mariadb")
def test_a_bound_instant_keeps_its_zone(database, connect):
    database.create("t", {"seen": "instant", "day": "date"}, [("2025-04-01T02:30:00Z", "2025-04-01")])
    moment = datetime(2025, 4, 1, 2, 30, tzinfo=UTC).astimezone(timezone(timedelta(hours=-5)))
    found = connect(database.url).run("SELECT count(*) FROM t WHERE seen = ? AND day = ?", [moment, date(2025, 4, 1)])
    assert found.rows == [(1,)]


@given(st.lists(st.text("?%:s'\" -/*\n"), min_size=1, max_size=4))
def test_only_marks_outside_quotes_become_parameters(texts):
    literals = ["'" + text.replace("'", "''") + "'" for text in texts]
    written = in_driver_style(f"SELECT {', ?, '.join(literals)}", "postgres", "format")
    assert written % (("7",) * (len(texts) - 1)) == f"SELECT {', 7, '.join(literals)}"


def test_a_cut_result_differs_from_a_complete_one(sales):
    assert not sales.run("SELECT * FROM sales", max_rows=3).truncated
    cut = sales.run("SELECT * FROM sales", max_rows=2)
    assert (len(cut.rows), cut.truncated) == (2, True)


def test_nothing_writes(database, sales):
    before = database.path.read_bytes() if database.kind in ("sqlite", "duckdb") else None
    for sql in [
        "COMMIT; DELETE FROM sales; SELECT 1",
        "DELETE FROM sales",
        "WITH t AS (SELECT 1) UPDATE sales SET amount = 0",
        "DROP TABLE sales",
        "CREATE TABLE other (n INTEGER)",
    ]:
        with pytest.raises(Refused):
            sales.run(sql)
    assert before is None or database.path.read_bytes() == before
    assert database.execute("SELECT sum(amount) FROM sales") == [(15,)]


@only("postgres")
def test_postgres_forgets_a_changed_setting(sales):
    sales.run("SELECT set_config('search_path', 'elsewhere', false)")
    assert sales.run("SELECT count(*) FROM sales").rows == [(3,)]


@only("mariadb")
def test_mariadb_refuses_a_write_that_no_parser_could_see(database, sales):
    database.execute("CREATE FUNCTION wipe() RETURNS INT BEGIN DELETE FROM sales; RETURN 1; END")
    with pytest.raises(Refused):
        sales.run("SELECT wipe()")
    assert database.execute("SELECT count(*) FROM sales") == [(3,)]


@only("sqlite")
def test_sqlite_is_not_copied_out(sales, tmp_path):
    for sql in [f"VACUUM INTO '{tmp_path}/copy.db'", f"ATTACH '{tmp_path}/second.db' AS second", "PRAGMA table_list"]:
        with pytest.raises(Refused):
            sales.run(sql)
    assert [file.name for file in tmp_path.iterdir()] == ["shop.sqlite"]


@only("duckdb")
def test_duckdb_reaches_no_other_file(sales, tmp_path):
    (marker := tmp_path / "marker.csv").write_text("CANARY-7")
    for sql in [f"SELECT * FROM read_text('{marker}')", f"FROM '{marker}'", f"COPY sales TO '{tmp_path}/out.csv'"]:
        with pytest.raises(Refused):
            sales.run(sql)
    assert not (tmp_path / "out.csv").exists()


@only("sqlite")
def test_a_dialect_with_no_backend_of_its_own_is_parsed_and_reflected(database):
    database.create("sales", SALES, ROWS)
    with closing(ServerEngine(database.url, label="shop", timeout=30)) as engine:
        assert engine.columns("sales") == SALES
        assert engine.run("SELECT count(*) FROM sales WHERE region = ?", ["North"]).rows == [(2,)]
        with pytest.raises(Refused):
            engine.run("DELETE FROM sales")


def test_the_time_limit_stops_the_query_on_the_server(database, connect):
    database.create("sales", SALES, ROWS)
    engine = connect(database.url, timeout=5 if database.kind == "trino" else 0.5)
    with pytest.raises(LimitExceeded) as stopped:
        engine.run(SLOW[database.kind])
    assert stopped.value.reason == "timeout"
    assert database.kind not in RUNNING or database.execute(RUNNING[database.kind]) == []
    assert engine.run("SELECT count(*) FROM sales").rows == [(3,)]


@only("postgres", "mariadb")
def test_a_dropped_connection_recovers(database, sales):
    whoami, kill = {
        "postgres": ("SELECT pg_backend_pid()", "SELECT pg_terminate_backend({}, 5000)"),
        "mariadb": ("SELECT connection_id()", "KILL {}"),
    }[database.kind]
    database.execute(kill.format(sales.run(whoami).rows[0][0]))
    assert sales.run("SELECT count(*) FROM sales").rows == [(3,)]


def test_threads_share_an_engine(sales):
    with ThreadPoolExecutor(12) as pool:
        counts = pool.map(lambda n: sales.run("SELECT count(*) + ? FROM sales", [n]).rows[0][0], range(24))
    assert list(counts) == list(range(3, 27))


def test_a_misspelt_column_is_an_error_and_the_next_query_works(database, sales):
    with pytest.raises(QueryError, match="amuont"):
        sales.run(f"SELECT sum({database.quote('amuont')}) FROM sales")
    assert sales.run("SELECT count(*) FROM sales").rows == [(3,)]


@only("sqlite", "duckdb")
def test_a_database_file_can_be_written_and_replaced_between_queries(database, sales, tmp_path):
    first, old = sales.version(), database.path.read_bytes()
    assert sales.run("SELECT count(*) FROM sales").rows == [(3,)]
    database.insert("sales", SALES, [("East", 1)])
    assert sales.version() != first
    assert sales.run("SELECT count(*) FROM sales").rows == [(4,)]
    (tmp_path / "new").write_bytes(old)
    os.replace(tmp_path / "new", database.path)  # noqa: PTH105
    assert sales.run("SELECT count(*) FROM sales").rows == [(3,)]


@only("sqlite")
def test_sqlite_gains_percentiles(database, connect):
    database.create("t", {"n": "decimal"}, [("0.1",), ("0.2",), ("0.6",), (None,)])
    engine = connect(database.url)
    assert engine.run("SELECT median(n), percentile_cont(n, 0.75) FROM t").rows == [(0.2, 0.4)]
    database.execute("INSERT INTO t VALUES ('tbc')")
    with pytest.raises(DataError, match="'tbc' is not a number"):
        engine.run("SELECT median(n) FROM t")


@only("sqlite")
def test_sqlite_with_written_dates_and_money_is_typed_as_a_file(database, context):
    database.create("t", {"day": "text", "paid": "text"}, [("23/05/2025", "$1,200.50"), ("04/06/2025", "$9.50")])
    snapshot = Source("t", inspect_source(database.url, Hints(), context).spec, context).snapshot()
    assert snapshot.engine.run("SELECT max(day), sum(paid) FROM t").rows == [(date(2025, 6, 4), Decimal("1210"))]


@only("sqlite")
def test_sqlite_is_copied_for_epochs_or_a_text_measure_but_not_for_codes(database, context):
    def copied(table, *measures):
        return "as_text" in inspect_source(database.url, Hints(table=table, measures=measures), context).spec.options

    database.create("coded", {"day": "date", "zip": "text", "units": "integer"}, [("2026-01-05", "1234", 3)])
    database.create("stamped", {"created_at": "integer", "paid": "decimal"}, [(1767225600, "1.5")])
    assert (copied("coded"), copied("coded", "zip"), copied("stamped")) == (False, True, True)


def test_several_tables_are_listed_and_one_is_chosen_in_any_case(database, context):
    database.create("sales", SALES, ROWS)
    assert inspect_source(database.url, Hints(), context).spec.table == "sales"
    database.create("refunds", SALES)
    with pytest.raises(AmbiguousData, match="refunds, sales") as ambiguous:
        inspect_source(database.url, Hints(), context)
    assert (ambiguous.value.flag, ambiguous.value.choices) == ("--table", ["refunds", "sales"])
    assert inspect_source(database.url, Hints(table="SALES"), context).spec.table == "sales"


@only("postgres")
def test_a_table_in_another_schema_is_found(database, context):
    database.execute("CREATE SCHEMA marts; CREATE MATERIALIZED VIEW marts.sales AS SELECT 1 AS n")
    assert inspect_source(database.url, Hints(table="sales"), context).spec.table == "marts.sales"


@only("postgres", "mariadb")
def test_a_superuser_is_flagged_at_set_up(database, sales, context):
    assert "superuser" in " ".join(inspect_source(database.url, Hints(), context).findings)
    reader = f"reader_{database.url[-8:]}"
    keyword = "PASSWORD" if database.kind == "postgres" else "IDENTIFIED BY"
    database.execute(f"CREATE USER {reader} {keyword} '{PASSWORD}'")
    database.execute(f"GRANT SELECT ON sales TO {reader}")
    assert inspect_source(database.url.replace("kit:", f"{reader}:"), Hints(), context).findings == []


@only("postgres", "mariadb")
def test_a_failed_login_shows_no_password(database, connect):
    with pytest.raises(SourceUnreachable) as failure:
        connect(database.url.replace(PASSWORD, "CANARY-9")).tables()
    assert "CANARY" not in str(failure.value)


@pytest.mark.parametrize("scheme", ["postgres", "mariadb", "trino"])
def test_a_server_that_is_down_is_unreachable(connect, scheme):
    with pytest.raises(SourceUnreachable):
        connect(f"{scheme}://kit@127.0.0.1:{free_port()}/shop").tables()


@pytest.mark.parametrize(("scheme", "package"), [("mssql", "pyodbc"), ("snowflake", "snowflake-sqlalchemy")])
def test_a_missing_driver_names_its_install_command(connect, scheme, package):
    with pytest.raises(ConfigError, match=f"pip install {package}"):
        connect(f"{scheme}://kit@127.0.0.1:{free_port()}/shop").tables()


def test_a_missing_or_foreign_file_is_named_and_not_created(connect, tmp_path):
    with pytest.raises(GroundingError, match=r"absent\.sqlite"):
        connect("absent.sqlite").tables()
    assert not (tmp_path / "absent.sqlite").exists()
    (tmp_path / "notes.db").write_text("not a database, though long enough to have a header")
    with pytest.raises(DataError, match="not a SQLite database"):
        connect("notes.db").tables()
