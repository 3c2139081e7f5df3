"""Seeded random tables, periods, filters and groupings: each engine against plain Python, and rollups against rows."""

import random
from fractions import Fraction

import pytest

from grounding_kit.metrics import rollups
from grounding_kit.metrics.query import MetricQuery
from tests.metrics.oracle import METRICS, expected, random_question, random_world
from tests.metrics.shops import LONG_AFTER, Shop, ask

DIMENSIONS = {"region": "region", "size": "size"}
TIME_TYPES = ["date", "timestamp", "instant"]


def opened(shop, world):
    return shop.selling(world.cells, METRICS, world.columns, dimensions=DIMENSIONS, calendar=world.calendar)


def agrees(got, want):
    if got is None or want is None:
        return got is want
    return abs(Fraction(got) - want) <= abs(want) * Fraction(1, 10**13)


def check(project, world, question):
    payload, (total, groups) = ask(project, **question), expected(world, question)
    assert payload.status != "error", (question, payload.error)
    assert agrees(payload.value, total), (question, payload.error, payload.value, total)
    if payload.status != "ok":
        return
    got = {tuple(row[name] for name in question["by"]): row["value"] for row in payload.rows}
    for key, value in got.items():
        assert agrees(value, groups[key]) if key in groups else not value, (question, key, value, groups.get(key))
    left_out = [value for key, value in groups.items() if key not in got and value]
    if not payload.truncated:
        assert not left_out, question
    sign = -1 if "bottom" in question else 1
    for shown in got.values():
        assert all(shown is not None and sign * (Fraction(shown) - value) > -1e-9 for value in left_out), question


@pytest.mark.parametrize("time_type", TIME_TYPES)
def test_every_engine_agrees_with_plain_python(shop, time_type):
    chance = random.Random(f"{shop.database.kind} {time_type}")
    world = random_world(chance, time_type, row_count=150, day_count=60)
    project = opened(shop, world)
    for _ in range(40):
        check(project, world, random_question(chance, world))


@pytest.mark.parametrize("time_type", TIME_TYPES)
def test_rollups_give_the_same_payloads_as_the_rows(files, tmp_path_factory, time_type, monkeypatch):
    chance = random.Random(time_type)
    world = random_world(chance, time_type, row_count=1200, day_count=12)
    monkeypatch.setattr(rollups, "_SMALL_ENOUGH", 10)
    rolled = opened(files, world)
    rolled.metrics.snapshot("sales")
    monkeypatch.setattr(rollups, "MAX_ROLLUP_ROWS", 0)
    plain = opened(Shop(tmp_path_factory.mktemp("plain"), projects=files.projects), world)
    from_rollups = 0
    for number in range(80):
        question = random_question(chance, world)
        if number % 4 == 0:
            check(rolled, world, question)
        query = MetricQuery(**question, compare=chance.choice([None, "previous", "year ago", "Q1 2024"]))
        one, other = (each.metrics.query(query, today=LONG_AFTER, explain=True).to_dict() for each in (rolled, plain))
        from_rollups += "_grounding_rollup" in one.pop("sql", "")
        assert "_grounding_rollup" not in other.pop("sql", "")
        assert one["status"] != "error", (query, one)
        assert one == other, query
    assert from_rollups > 20
