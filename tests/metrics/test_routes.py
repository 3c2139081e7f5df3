"""Pockets and sorted copies must give the payloads that the rows give, and only ever save time."""

import random
import subprocess
import sys
import threading
from decimal import Decimal

import pytest
import yaml

from grounding_kit.evals.generate import generate
from grounding_kit.metrics import rollups, routes
from grounding_kit.metrics.query import MetricQuery
from grounding_kit.sources import annex
from tests.metrics.oracle import METRICS, random_question, random_world
from tests.metrics.shops import LONG_AFTER, Shop, ask, daily

DIMENSIONS = {"region": "region", "size": "size"}
MEDIAN = {"revenue": {"agg": "median", "column": "amount"}}
JANUARY = {"period": "2025-01", "where": {"region": ["North"]}}


def settled(project, **query):
    """The payload and the SQL behind it, once any sorted copy that it called for is there."""
    payload = project.metrics.query(MetricQuery(**query), today=LONG_AFTER, explain=True).to_dict()
    for thread in threading.enumerate():
        if thread.name == annex.THREAD:
            thread.join()
    return payload, payload.pop("sql", "")


def copies(shop):
    return list(shop.folder.glob(".grounding/cache/*/annex-*/*/*.duckdb"))


@pytest.fixture
def sorting(monkeypatch):
    """Small tables are treated as long ones."""
    monkeypatch.setattr(routes, "POCKET_ROWS", 0)
    monkeypatch.setattr(routes, "SORTED_FROM_ROWS", 0)


@pytest.mark.parametrize("time_type", ["date", "timestamp", "instant"])
@pytest.mark.parametrize(
    ("route", "asked", "settings"),
    [
        ("_grounding_pocket", 80, [(routes, "MOST_POCKETS", 1000)]),
        ("_grounding_pocket", 80, [(routes, "MOST_POCKETS", 1000), (rollups, "MAX_ROLLUP_ROWS", 0)]),
        ("_grounding_sorted", 20, [(routes, "POCKET_ROWS", 0), (rollups, "MAX_ROLLUP_ROWS", 0)]),
        ("key IN", 20, [(routes, "POCKET_ROWS", 0), (rollups, "MAX_ROLLUP_ROWS", 0), (rollups, "FEW_VALUES", 0)]),
    ],
    ids=["pocket of a rollup", "pocket of rows", "sorted by day", "sorted by value"],
)
def test_every_route_gives_the_same_payloads(files, tmp_path_factory, monkeypatch, time_type, route, asked, settings):
    chance = random.Random(f"{route} {len(settings)} {time_type}")
    world = random_world(chance, time_type, row_count=1200, day_count=12)
    compare = [None, "previous", "year ago", "Q1 2024"]
    questions = [random_question(chance, world) | {"compare": chance.choice(compare)} for _ in range(asked)]

    def answers(shop, *changes):
        with monkeypatch.context() as patch:
            for change in changes:
                patch.setattr(*change)
            project = shop.selling(world.cells, METRICS, world.columns, dimensions=DIMENSIONS, calendar=world.calendar)
            return [[settled(project, **question) for _ in range(2)][-1] for question in questions]

    eager = [(routes, "TIMES_WANTED", 1), (routes, "SORTED_FROM_ROWS", 0), (annex, "MOST_TABLES", 1000)]
    quick = answers(files, *eager, *settings)
    never = [(routes, "TIMES_WANTED", 10**9), (rollups, "MAX_ROLLUP_ROWS", 0)]
    plain = answers(Shop(tmp_path_factory.mktemp("plain"), projects=files.projects), *settings, *never)
    assert [payload for payload, _ in quick] == [payload for payload, _ in plain]
    assert not any("_grounding" in sql or payload["status"] == "error" for payload, sql in plain)
    assert sum(route in sql for _, sql in quick) >= asked / 10


@pytest.mark.parametrize("amount", ["4611686018427387903", "0.1234567890123456789012345", "90071992547409.93"])
def test_amounts_that_sqlite_cannot_hold_stay_exact(files, amount):
    project = files.selling(daily("2025-01-01", "2025-01-03", "North", amount))
    assert {ask(project, **JANUARY).value for _ in range(5)} == {Decimal(amount) * 3}


def test_a_sorted_copy_is_made_on_demand_shared_and_dropped_with_its_data(files, sorting):
    project = files.selling(daily("2025-01-01", "2025-02-10", "North", 1), MEDIAN)
    used = ["_grounding_sorted" in settled(project, metric="revenue", **JANUARY)[1] for _ in range(4)]
    assert (used, len(copies(files))) == ([False, False, False, True], 1)
    assert "_grounding_sorted" in settled(files.open(MEDIAN), metric="revenue", **JANUARY)[1]

    files.create("sales", files.tables["sales"], daily("2025-01-01", "2025-02-10", "North", 25))
    assert (ask(project, **JANUARY).value, copies(files)) == (25, [])


def test_a_damaged_sorted_copy_is_made_again(files, sorting):
    project = files.selling(daily("2025-01-01", "2025-02-10", "North", 7), MEDIAN)
    for _ in range(3):
        settled(project, metric="revenue", **JANUARY)
    [copy] = copies(files)
    copy.write_bytes(b"not a database")
    answers = [settled(project, metric="revenue", **JANUARY) for project in [files.open(MEDIAN)] * 4]
    assert [(payload["value"], "_sorted" in sql) for payload, sql in answers] == [(7, False)] * 3 + [(7, True)]


def test_sorted_copies_stop_at_their_limit(files, sorting, monkeypatch):
    monkeypatch.setattr(annex, "MOST_TABLES", 1)
    project = files.selling(daily("2025-01-01", "2025-02-10", "North", 7), MEDIAN)
    values = [settled(project, metric="revenue", **query)[0]["value"] for query in [JANUARY, {"period": "2025"}] * 4]
    assert (set(values), len(copies(files))) == ({7}, 1)


def test_writing_an_eval_set_makes_no_sorted_copy(files, sorting):
    project = files.selling(daily("2025-01-01", "2025-12-31", "North", 7), MEDIAN)
    assert generate(project, seed=1, today=None, size=30)
    settled(project, metric="revenue")
    assert copies(files) == []


def test_a_program_that_ends_during_a_sort_ends_cleanly(files):
    files.create("sales", {"day": "date", "region": "text", "amount": "decimal"}, [("2025-01-05", "North", 7)])
    (files.folder / "grounding.yaml").write_text(yaml.safe_dump(files.config(MEDIAN)))
    program = """if True:
        import sys, time
        from grounding_kit import Project
        annex = Project.open(sys.argv[1]).metrics.snapshot("sales").annex
        annex.order("endless", "SELECT max(hash(n)) FROM range(1000000000000) AS numbers(n)")
        time.sleep(0.5)"""
    done = subprocess.run([sys.executable, "-c", program, files.folder], capture_output=True, text=True, timeout=60)
    [folder] = files.folder.glob(".grounding/cache/*/annex-*/*")
    assert (done.returncode, done.stderr, [file.name for file in folder.iterdir() if file.name != "lock"]) == (
        0,
        "",
        [],
    )


def test_a_value_taken_on_trust_still_meets_its_other_spellings(files, monkeypatch):
    monkeypatch.setattr(rollups, "FEW_VALUES", 0)
    columns = {"day": "date", "buyer": "text", "code": "text", "amount": "decimal"}
    cells = [("2025-01-05", "Acme", "A1", 1), ("2025-01-06", "ACME", "B2", 2), ("2025-02-06", "Zenith", "C3", 4)]
    dimensions = {"buyer": "buyer", "code": {"column": "code", "aliases": {"A1": "C3"}}}
    project = files.selling(cells, columns=columns, dimensions=dimensions)
    asked = [{"buyer": "Acme"}, {"code": "b2"}, {"code": "B2"}, {"code": "A1"}]
    assert [ask(project, where=where).value for where in asked] == [3, 2, 2, 4]
    assert ask(project, where={"code": "B2"}, period="2025-02").value == 0
    assert ask(project, where={"code": "Z9"}, period="2031").reason == "unknown_value"
