import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from decimal import Decimal

import duckdb
import pytest
from grounding_adapters.csv import CsvAdapter

from grounding_kit.errors import ConfigError, DataError, GroundingError, LimitExceeded, Refused
from grounding_kit.sources.adapter import Derived
from grounding_kit.sources.local import DuckDbEngine
from grounding_kit.sources.source import Source
from grounding_kit.sources.spec import SourceSpec

TEXT = "date,shop,amount\n2025-01-13,North,10.50\n2025-01-14,South,1200.25\n"
SPEC = SourceSpec(adapter="csv", location="data.csv")
TOTAL = Decimal("1210.75")


def total(source):
    return source.snapshot().engine.run("SELECT sum(amount) FROM t").rows[0][0]


@pytest.fixture
def reads(monkeypatch):
    """Each time the CSV adapter hands over its files, the next of `.during` is called."""

    class Reads:
        count, during = 0, iter(())

    def table(self, paths, spec, original=CsvAdapter.table):
        Reads.count += 1
        next(Reads.during, int)()
        return original(self, paths, spec)

    monkeypatch.setattr(CsvAdapter, "table", table)
    return Reads


def test_a_file_is_read_once_until_it_changes(load, context, reads):
    loaded = load(TEXT)
    first = loaded.source.snapshot()
    assert loaded.source.snapshot() is first
    assert total(Source("t", loaded.inspection.spec, context)) == TOTAL
    assert reads.count == 1
    before = loaded.path.stat()
    loaded.path.write_text(TEXT.replace("10.50", "90.50"))
    os.utime(loaded.path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert loaded.total() == TOTAL + 80
    assert first.engine.run("SELECT sum(amount) FROM t").rows == [(TOTAL,)]
    assert len(list(context.cache.rglob("*.duckdb"))) == 2


def test_a_file_that_changes_while_it_is_read_is_read_again(load, reads):
    loaded = load(TEXT)
    loaded.path.write_text(TEXT[:40])
    reads.during = iter([lambda: loaded.path.write_text(TEXT + "2025-01-15,North,1.00\n")])
    assert loaded.total() == TOTAL + 1
    assert reads.count == 3


@pytest.mark.parametrize("cut", [2, 3, 4, 6, 8, 11, 15, 18])
def test_a_file_cut_inside_a_row_gives_no_value(load, cut):
    loaded = load(TEXT)
    loaded.path.write_text(TEXT[:-cut])
    os.utime(loaded.path, (0, 0))
    with pytest.raises(DataError, match=r"line 3.*half-written"):
        loaded.total()


def test_a_whole_last_row_needs_no_line_break(load):
    loaded = load(TEXT)
    loaded.path.write_text(TEXT.strip())
    assert loaded.total() == TOTAL


def test_a_crash_or_a_damaged_cache_costs_only_time(load, context):
    spec = load(TEXT).inspection.spec

    def crash(run, snapshot):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Source("t", spec, context, derived=Derived("key", crash)).snapshot()
    for file in context.cache.rglob("*.duckdb"):
        file.write_bytes(file.read_bytes()[:5000])
        (file.parent / "building-left-behind").mkdir()
    assert total(Source("t", spec, context)) == TOTAL
    assert not list(context.cache.rglob("building-*"))


def test_processes_and_threads_at_once(context):
    (context.root / "data.csv").write_text(TEXT)
    script = """
from pathlib import Path
from grounding_kit.secrets import Environment
from grounding_kit.sources.source import Source
from grounding_kit.sources.spec import SourceContext, SourceSpec
context = SourceContext(Path.cwd(), Path.cwd() / ".grounding" / "cache", Environment(Path.cwd()))
source = Source("t", SourceSpec(adapter="csv", location="data.csv"), context)
print(source.snapshot().engine.run("SELECT sum(amount) FROM t").rows[0][0])
"""

    def in_process(_):
        return Decimal(subprocess.check_output([sys.executable, "-c", script], cwd=context.root, text=True))

    with ThreadPoolExecutor(5) as pool:
        others = pool.map(in_process, range(2))
        ours = pool.map(total, [Source("t", SPEC, context) for _ in range(3)])
        assert {*others, *ours} == {TOTAL}


def test_lookups_and_derived_tables_share_the_snapshot(context):
    (context.root / "data.csv").write_text(TEXT)
    (context.root / "shops.csv").write_text("shop,land\nNorth,SE\nSouth,IT\n")

    def build(run, snapshot):
        assert snapshot.engine.columns("shops") == {"shop": "text", "land": "text"}
        run("CREATE TABLE by_land AS SELECT land, sum(amount) FROM t JOIN shops USING (shop) GROUP BY 1 ORDER BY 1")

    lookups = {"shops": SourceSpec(adapter="csv", location="shops.csv")}
    source = Source("t", SPEC, context, lookups=lookups, derived=Derived("key", build))
    assert source.snapshot().engine.tables() == ["by_land", "shops", "t"]
    (context.root / "shops.csv").write_text("shop,land\nNorth,SE\nSouth,SE\n")
    assert source.snapshot().engine.run("FROM by_land").rows == [("SE", TOTAL)]


def test_mistakes_in_the_spec_name_their_fix(context):
    with pytest.raises(ConfigError, match=r"No file is at .*data\.csv"):
        Source("t", SPEC, context).snapshot()
    with pytest.raises(ConfigError, match="Did you mean 'encoding'"):
        Source("t", SPEC.model_copy(update={"options": {"encodng": "x"}}), context).snapshot()
    with pytest.raises(ConfigError, match="Did you mean 'csv'"):
        Source("t", SPEC.model_copy(update={"adapter": "cvs"}), context).snapshot()


def test_parquet(load, tmp_path):
    duckdb.execute(
        "COPY (SELECT DATE '2025-01-13' AS day, '007' AS code, 7.125::DOUBLE AS amount, true AS paid, [1] AS tags) "
        f"TO '{tmp_path / 'data.parquet'}'"
    )
    loaded = load(name="data.parquet")
    assert loaded.rows() == [(date(2025, 1, 13), "007", Decimal("7.125"), True, "[1]")]
    loaded.path.write_bytes(loaded.path.read_bytes()[:-20])
    with pytest.raises(DataError, match="half-written"):
        loaded.rows()


def test_the_engine_reads_its_tables_and_nothing_else(load, tmp_path):
    engine = load(TEXT).source.snapshot().engine
    (secret := tmp_path / "secret.csv").write_text("CANARY-7\n")
    copy = tmp_path / "copy.csv"
    for sql in [f"FROM read_text('{secret}')", f"FROM '{secret}'", f"COPY t TO '{copy}'", "SELECT 1; DROP TABLE t"]:
        with pytest.raises(Refused):
            engine.run(sql)
    assert not copy.exists()
    assert engine.run("FROM t", max_rows=1).truncated
    assert not engine.run("FROM t", max_rows=2).truncated
    with pytest.raises(GroundingError, match="nothing"):
        engine.run("SELECT nothing FROM t")


def test_the_engine_stops_a_long_query_and_carries_on(tmp_path):
    duckdb.connect(tmp_path / "empty.duckdb").close()
    engine = DuckDbEngine(tmp_path / "empty.duckdb", timeout=0.3)
    with pytest.raises(LimitExceeded):
        engine.run("SELECT sum(hash(range)) FROM range(100000000000)")
    assert engine.run("SELECT ?", [1]).rows == [(1,)]


def test_ctrl_c_during_a_load_is_an_interruption_not_an_error(tmp_path):
    program = """if True:
        import os, pathlib, signal, sys, threading
        from grounding_kit.sources.cache import Workshop
        signal.signal(signal.SIGINT, signal.default_int_handler)
        workshop = Workshop(pathlib.Path(sys.argv[1]), "data.csv")
        workshop.execute("SET threads=1")  # DuckDB looks for signals only between this thread's own steps.
        threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            workshop.execute("SELECT max(hash(n)) FROM range(1000000000000) AS numbers(n)")
        except KeyboardInterrupt:
            print("stopped")"""
    done = subprocess.run([sys.executable, "-c", program, tmp_path], capture_output=True, text=True, timeout=60)
    assert done.stdout == "stopped\n", done.stderr
