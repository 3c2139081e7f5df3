"""The kit's queries on PostgreSQL beside the same ones written by hand, both from this process."""

import tempfile
import time
from pathlib import Path
from statistics import median

import psycopg
from measure import duration, run, table, verdict
from orders import Orders
from workloads import WORKLOADS, Workload, draws, payload_rows, require_same

from grounding_kit import Project

_COLUMNS = """order_id text, date date, region text, channel text, category text, product text, customer text,
              quantity integer, cost numeric(12, 2), amount numeric(12, 2)"""
_CALLS, _WARM_UP = 23, 2


def on_postgres(orders: Orders, url: str) -> None:
    """Makes the table `orders`, which must not exist, and drops it afterwards."""
    with psycopg.connect(url, autocommit=True) as database, tempfile.TemporaryDirectory() as scratch:
        database.execute(f"CREATE TABLE orders ({_COLUMNS})")
        try:
            with database.cursor().copy("COPY orders FROM STDIN (FORMAT csv, HEADER)") as copy:
                copy.write(orders.csv.read_bytes())
            database.execute("VACUUM ANALYZE orders")
            new = run([*orders.new_command(Path(scratch, "project"), url), "--table", "orders"])
            project = Project.open(Path(scratch, "project"))
            quiet, busy = (
                [_compare(workload, orders, project, database, is_busy=is_busy) for workload in WORKLOADS]
                for is_busy in (False, True)
            )
            project.metrics.close()
        finally:
            database.execute("DROP TABLE orders")
    rows = [[workload.name, *one, other[-1]] for workload, one, other in zip(WORKLOADS, quiet, busy, strict=True)]
    header = [f"PostgreSQL, {orders.rows:,} rows", "grounding-kit", "By hand", "The kit's time over that"]
    table([*header, "The same, amid writes"], [*rows, ["`new`", duration(new.seconds), "", "", ""]])


def _compare(
    workload: Workload, orders: Orders, project: Project, database: psycopg.Connection, *, is_busy: bool
) -> list[str]:
    ours, by_hand = [], []
    for draw in draws(workload, orders, _CALLS):
        sql = workload.sql(draw, "postgres")
        if is_busy:
            database.execute("SELECT txid_current()")  # To a reader, this is a write that was committed.
        began = time.perf_counter()
        payload = project.query(**workload.call(draw))
        between = time.perf_counter()
        truth = database.execute(sql).fetchall()
        by_hand.append(time.perf_counter() - between)
        ours.append(between - began)
        require_same("The kit", sql, workload.figures(payload_rows(payload.to_dict())), workload.figures(truth))
    kit, hand = median(ours[_WARM_UP:]), median(by_hand[_WARM_UP:])
    return [duration(kit), duration(hand), verdict(kit / hand, at_most=1.3)]
