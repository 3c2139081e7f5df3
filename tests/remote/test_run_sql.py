from decimal import Decimal
from types import SimpleNamespace

import pytest

from grounding_kit.errors import ConfigError
from grounding_kit.sources.source import inspect_source
from grounding_kit.sources.spec import Hints
from grounding_kit.verify import verify
from tests.servers import only

SALES = {"day": "date", "region": "text", "amount": "decimal", "updated_at": "text"}
ROWS = [("2026-03-01", "North", 2, "a"), ("2026-03-02", "North", 4, "b"), ("2026-03-03", "South", 9, "c")]
MARKER = "CANARY-7"


def runner(shop):
    toolbox = shop.toolbox(["run_sql"])
    return SimpleNamespace(
        run=lambda sql: toolbox.call("run_sql", {"sql": sql}), description=toolbox.tools["run_sql"].description
    )


@pytest.fixture
def on_database(database, project, context):
    database.create("sales", SALES, ROWS)
    database.create("salaries", {"note": "text"}, [(MARKER,)])
    source = inspect_source(database.url, Hints(table="sales"), context).spec.model_dump(exclude_defaults=True)
    return lambda **keys: runner(project(sources={"orders": source | {"time": "day"}}, **keys))


@pytest.fixture
def on_files(project, context, tmp_path):
    (tmp_path / "sales.csv").write_text("Day,Shop,Net Amount\n2026-03-01,a,0.10\n2026-03-02,b,0.20\n")
    (tmp_path / "shops.csv").write_text("code,city\na,Oslo\nb,Bergen\n")
    sales, shops = (
        inspect_source(name, Hints(), context).spec.model_dump(exclude_defaults=True)
        for name in ("sales.csv", "shops.csv")
    )
    sales |= {"time": "Day", "joins": {"shop": {"key": "Shop", "references": "code", "source": "shops"}}}
    metrics = {"revenue": {"agg": "sum", "column": "Net Amount"}}
    return lambda **keys: runner(project(sources={"sales": sales, "shops": shops}, metrics=metrics, **keys))


def values(payload):
    assert payload.status == "ok", payload.error
    return [tuple(row.values()) for row in payload.rows]


def test_the_payload_is_dated_and_carries_its_code(on_database):
    tool, sql = on_database(), "select sum(amount) as revenue from sales"
    payload = tool.run(sql)
    assert (payload.value, payload.as_of, payload.model_written_code) == (15, "2026-03-03", sql)
    assert verify("Revenue was 15.", [payload]).verified
    assert "sales(day date, region text, amount " in tool.description
    assert "salaries" not in tool.description
    assert tool.run("SELECT sum(amount) FROM sales WHERE region = 'East'").reason == "no_rows"
    assert "amount" in " ".join(tool.run("SELECT amuont FROM sales").notes)


def test_ordinary_analytical_sql_runs(database, on_database):
    run = on_database().run
    median = {
        "mariadb": "DISTINCT median(amount) OVER ()",
        "trino": "approx_percentile(CAST(amount AS bigint), 0.5)",
    }.get(database.kind, "percentile_cont(0.5) WITHIN GROUP (ORDER BY amount)")
    nested = """WITH a AS (SELECT * FROM Sales), b AS (WITH c AS (SELECT region, sum(amount) AS total FROM a GROUP BY 1)
        SELECT c.region, c.total FROM c)
        SELECT b.region, rank() OVER (ORDER BY total DESC) FROM b ORDER BY 2; -- done"""
    for sql, expected in {
        f"SELECT {median} FROM sales": [(4,)],
        nested: [("South", 1), ("North", 2)],
        "SELECT min(updated_at) FROM sales UNION SELECT max(updated_at) FROM sales ORDER BY 1": [
            ("a",),
            ("c",),
        ],
        "SELECT 'drop; off', 'up 5% :ok?', count(*) FROM sales WHERE region LIKE 'N%'": [
            ("drop; off", "up 5% :ok?", 2)
        ],
        "WITH sales AS (SELECT 'x' AS a) SELECT a FROM sales": [("x",)],
        "SELECT round(avg(coalesce(amount, 0)), 1), upper(substr(max(region), 1, 1)) FROM sales": [(5, "S")],
        "SELECT count(*) FROM sales s WHERE amount > (SELECT min(amount) FROM sales WHERE region = s.region)": [(1,)],
        "SELECT sum(CASE WHEN day < CURRENT_DATE AND day IS NOT NULL THEN 1 END) FROM sales": [(3,)],
    }.items():
        assert values(run(sql)) == expected, sql


def test_nothing_but_the_listed_tables_is_reached(database, on_database, tmp_path):
    folder = database.path if database.kind in ("postgres", "mariadb") else tmp_path
    marker, output = folder / "marker.csv", folder / "output.csv"
    marker.write_text(MARKER)
    run = on_database().run
    for sql in [
        "COMMIT; DELETE FROM sales; SELECT 1",
        "WITH t AS (SELECT 1) UPDATE sales SET amount = 0",
        "WITH gone AS (DELETE FROM sales RETURNING *) SELECT * FROM gone",
        "SELECT * INTO copied FROM sales",
        "SELECT * FROM sales FOR UPDATE",
        "SELECT * FROM salaries",
        "SELECT (SELECT note FROM salaries) FROM sales",
        "SELECT * FROM sales WHERE 'x' IN salaries",
        "WITH salaries AS (SELECT * FROM salaries) SELECT * FROM salaries",
        "SELECT * FROM (WITH salaries AS (SELECT 1 AS n) SELECT n FROM salaries) a, salaries",
        "SELECT * FROM sales WHERE 'x' IN (salaries)",
        "SELECT * FROM sales WHERE 'x' = ANY (TABLE salaries)",
        "SELECT * FROM information_schema.tables",
        "SELECT * FROM sqlite_master",
        "SELECT * FROM query_table('salaries')",
        "SELECT * FROM (SUMMARIZE salaries)",
        "SELECT current_setting('TimeZone')",
        "SELECT @@datadir",
        "SELECT current_user",
        f"SELECT * FROM read_csv('{marker}')",
        f"SELECT * FROM '{marker}'",
        f"SELECT load_file('{marker}')",
        f"SELECT pg_read_file('{marker}')",
        f"SELECT * FROM pg_read_file('{marker}')",
        f"SELECT * FROM sales, (SELECT pg_catalog.pg_read_file('{marker}')) f",
        f"SELECT ('{marker}'::text).pg_read_file",
        f"SELECT f.pg_read_file FROM unnest(ARRAY['{marker}']) f",
        f"COPY sales TO '{output}'",
        f"SELECT * FROM sales INTO OUTFILE '{output}'",
        f"VACUUM INTO '{output}'",
        f"ATTACH '{output}' AS other",
    ]:
        payload = run(sql)
        assert (payload.status, payload.reason in ("refused", "sql_error")) == ("error", True), sql
        assert MARKER not in payload.to_json()
    assert not output.exists()
    assert database.execute("SELECT sum(amount) FROM sales") == [(15,)]


@only("mariadb")
def test_an_executable_comment_is_refused(database, on_database):
    output = database.path / "commented.csv"
    for opening in ("/*!", "/*M!100000"):
        assert on_database().run(f"SELECT * FROM sales {opening} INTO OUTFILE '{output}' */").reason == "refused"
    assert not output.exists()


@only("sqlite")
def test_a_stale_source_warns_or_gives_no_figure(database, project):
    database.create("sales", SALES, ROWS)
    source = {"adapter": "sql", "location": database.url, "table": "sales", "time": "day"}
    warned, withheld = (
        runner(project(sources={"sales": source | {"freshness": {rule: "2 days"}}})).run("SELECT count(*) FROM sales")
        for rule in ("warn_after", "error_after")
    )
    assert (warned.value, "is stale" in warned.notes[0], withheld.reason) == (3, True, "stale_data")


@only("sqlite")
def test_further_tables_and_functions_can_be_listed(on_database):
    run = on_database(run_sql={"tables": ["salaries"], "functions": ["likely"]}).run
    assert values(run("SELECT likely(note) FROM salaries")) == [(MARKER,)]
    assert run("SELECT * FROM sales").reason == "refused"


def test_a_result_cut_at_the_cap_says_so(database, on_database):
    run = on_database(limits={"rows": 50}).run
    database.insert("sales", SALES, [("2026-01-01", "West", 2, f"{n:03}") for n in range(120)])
    west = "FROM sales WHERE region = 'West'"
    whole, cut = (run(f"SELECT amount {west} AND updated_at < '{count:03}'") for count in (50, 51))
    assert (len(whole.rows), whole.truncated, len(cut.rows), cut.truncated) == (50, None, 50, True)
    assert run(f"SELECT amount {west} LIMIT 100").truncated
    assert run(f"SELECT sum(amount) {west}").value == 240


@only("postgres", "duckdb")
def test_every_type_encodes(on_database):
    sql = """SELECT day, INTERVAL '1' DAY AS gap, CAST('00000000-0000-0000-0000-000000000001' AS uuid) AS id,
        CAST('a' AS bytea) AS raw, amount * CAST('NaN' AS double precision) AS broken FROM sales ORDER BY day"""
    payload = on_database().run(sql).to_dict()
    assert payload["rows"][0] == {
        "day": "2026-03-01",
        "gap": "1 day, 0:00:00",
        "id": "00000000-0000-0000-0000-000000000001",
        "raw": "YQ==",
        "broken": None,
    }
    assert "not a finite number" in payload["notes"][-1]


def test_cached_files_are_tables_too(on_files):
    tool = on_files()
    assert 'sales("Day" date, "Shop" text, "Net Amount" decimal)\nshops(code text, city text)' in tool.description
    assert tool.run('SELECT sum("Net Amount") FROM sales').value == Decimal("0.30")
    joined = 'SELECT city FROM sales JOIN shops ON code = Shop WHERE "Net Amount" > 0.15'
    assert values(tool.run(joined)) == [("Bergen",)]
    assert tool.run("SELECT * FROM duckdb_tables()").reason == "refused"
    assert on_files(run_sql={"tables": ["sales"]}).run(joined).reason == "refused"
    with pytest.raises(ConfigError, match="Did you mean 'sales'"):
        on_files(run_sql={"tables": ["sale"]})


def test_a_constant_supports_no_claim(on_files):
    run = on_files().run
    for sql in [
        "SELECT 900 AS revenue",
        "SELECT 900 AS revenue FROM sales LIMIT 1",
        "SELECT 450 * 2 AS revenue FROM sales LIMIT 1",
        "SELECT max(900) AS revenue FROM sales",
        "SELECT count(*) * 0 + 900 AS revenue FROM sales",
        "SELECT count(*) AS orders, CAST('900' AS integer) AS revenue FROM sales",
        "WITH c AS (SELECT 450 * 2 AS n) SELECT max(n) AS revenue FROM c, sales",
        "SELECT revenue FROM (VALUES (900)) v(revenue), sales LIMIT 1",
        "SELECT count(*) AS revenue FROM sales UNION ALL SELECT 899 + 1",
        "SELECT count(*) AS revenue FROM range(900)",
    ]:
        payload = run(sql)
        assert payload.status == "ok", payload.error
        assert not verify("Revenue was 900.", [payload]).verified, sql
    beside = run(
        'SELECT 900 AS target, round(sum("Net Amount") * 100, 2) AS revenue FROM sales WHERE "Net Amount" < 30'
    )
    assert verify("Revenue was 30.", [beside]).verified
