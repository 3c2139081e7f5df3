"""Matching values, scopes, currencies and joins."""

import pytest

from grounding_kit.metrics import rollups, values
from grounding_kit.metrics.query import MetricQuery
from tests.metrics.shops import REVENUE, SALES, ask, rows, value

PLACES = [("São Paulo", 1), ("sao paulo", 2), ("Zürich", 4), (None, 8), ("", 16), ("x' OR '1'='1", 32)]


def test_spellings_blanks_and_exclusions(shop):
    dimensions = {"region": {"column": "region", "aliases": {"HQ": "Zürich"}, "synonyms": ["city"]}}
    project = shop.selling([("2025-01-05", *place) for place in PLACES], dimensions=dimensions)
    both = ask(project, where={"City": " SAOPAULO"})
    assert (both.value, sorted(both.where["region"])) == (3, ["São Paulo", "sao paulo"])
    assert value(project, where={"region": ["hq", "(blank)"]}) == 28
    assert value(project, where_not={"region": "zurich"}) == 59
    assert value(project, where_not={"region": ["", "zurich"]}) == 35
    assert value(project, where={"region": "x' OR '1'='1"}) == 32
    assert rows(project, by="region")[1:4] == [(None, 24), ("Zürich", 4), ("sao paulo", 2)]
    assert ask(project, where_not={"region": "Zurik"}).reason == "unknown_value"
    assert ask(project, where={"amount": "1"}).reason == "unknown_dimension"


def test_numbers_flags_and_dates_can_be_dimensions(shop):
    columns = {"day": "date", "store": "integer", "member": "boolean", "rate": "decimal", "amount": "decimal"}
    dimensions = {name: name for name in ("store", "member", "rate")} | {"sold": "day"}
    sales = [("2025-01-05", 7, True, "0.50", 1), ("2025-01-06", 12, False, "2", 2)]
    project = shop.selling(sales, REVENUE, columns, dimensions=dimensions)
    assert rows(project, by=list(dimensions))[1] == ("7", "true", "0.5", "2025-01-05", 1)
    assert value(project, where={"store": "7", "member": "yes", "rate": "0.5", "sold": "2025-01-05"}) == 1


@pytest.mark.parametrize("most_listed", [values.MAX_LISTED, 3000], ids=["indexed", "countless"])
def test_a_large_dimension(files, monkeypatch, most_listed):
    for module in (rollups, values):
        monkeypatch.setattr(module, "MAX_LISTED", most_listed)
    count = 100_000 if most_listed > 3000 else 6000
    project = files.selling([("2025-01-05", f"Café {number}", number) for number in range(count)])
    assert value(project, where={"region": "Café 5999"}) == value(project, where={"region": "cafe5999"}) == 5999
    assert "listed" not in vars(project.metrics.state("sales").values("region"))
    unknown = ask(project, where={"region": ["Café 1", "Cafe 1x"]})
    assert (unknown.reason, unknown.suggestions[0]) == ("unknown_value", "Café 1")
    assert ask(project, where={"region": "Nowhere"}).reason == "unknown_value"
    top = ask(project, by="region", top=1)
    assert (top.rows[0]["value"], top.value, top.group_count) == (count - 1, sum(range(count)), count)


def test_a_scope_holds_in_every_part_of_a_payload(shop):
    sales = [
        ("2025-01-01", "North", 10, "Tea"),
        ("2025-02-28", "North", 30, "Tea"),
        ("2025-02-06", "South", 99, "Teak"),
    ]
    store = shop.selling(sales, REVENUE, SALES | {"item": "text"}).metrics
    scope = {"region": ["North"]}
    everything = MetricQuery(metric="revenue", period="2025-02", by=["item", "region"], compare="previous")
    payload = store.query(everything, scope=scope)
    assert (payload.value, payload.rows[0]["share_percent"], payload.where) == (30, 100, scope)
    probes = [{"region": ["South"]}, {"item": ["Teak"]}, {"region": ["Sout"]}, {"item": ["Teaks"]}]
    refused = [store.query(MetricQuery(metric="revenue", where=where), scope=scope) for where in probes]
    assert {each.reason for each in refused} == {"unknown_value"}
    seen = [payload.to_json(), store.describe(scope).to_json(), *(each.suggestions for each in refused)]
    seen += [store.values("sales", "item", scope=scope), store.values("sales", "item", search="teak", scope=scope)]
    assert not any(word in str(seen) for word in ("South", "Teak", "99"))
    assert store.query(everything, scope={"region": []}).value == 0
    assert (
        store.query(everything, scope={"tenant": ["a"]}).reason == store.describe({"tenant": ["a"]}).reason == "refused"
    )


def test_currencies_are_never_added_together(shop):
    metrics = REVENUE | {"orders": {"agg": "count"}, "each": {"numerator": "revenue", "denominator": "orders"}}
    sales = [("2025-01-05", "N", 10, "EUR"), ("2025-01-05", "N", 20, "EUR"), ("2025-01-05", "S", 500, "JPY")]
    project = shop.selling(sales, metrics, SALES | {"code": "text"}, currency="code")
    for refused in (ask(project), ask(project, "each"), ask(project, by="region")):
        assert (refused.reason, refused.value) == ("mixed_currencies", None)
    split = ask(project, by="code")
    assert (split.value, [(row["value"], row["unit"]) for row in split.rows]) == (None, [(500, "JPY"), (30, "EUR")])
    north = ask(project, "each", where={"region": "N"})
    assert (north.value, north.unit, value(project, "orders")) == (15, "EUR", 3)


def check_joins(shop):
    shop.create("lines", {"item": "integer", "units": "integer"}, [(1, 2), (2, 3), (9, 4), (None, 5)])
    items = {"id": "integer", "maker": "text", "price": "decimal", "added": "date"}
    shop.create("items", items, [(1, "m1", "1.5", "2025-01-05"), (2, "m2", "2", "2025-02-06")])
    shop.create("makers", {"code": "text", "land": "text"}, [("m1", "Peru")])
    joins = {"makers": {"key": "items.maker", "references": "code"}, "items": {"key": "item", "references": "id"}}
    metrics = {"units": {"agg": "sum", "column": "units"}, "revenue": {"agg": "sum", "expr": "units * items.price"}}
    project = shop.open(metrics, joins=joins, time="items.added", dimensions={"land": "makers.land"})
    assert rows(project, "units", by="makers.land") == [(None, 12), ("Peru", 2)]
    assert (value(project), value(project, period="2025-02")) == (9, 6)


def test_joins_keep_unmatched_rows_over_several_hops(shop):
    check_joins(shop)


def test_files_join_as_tables_do(files):
    check_joins(files)
