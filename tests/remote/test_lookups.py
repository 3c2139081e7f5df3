from decimal import Decimal

import pytest

from grounding_kit.errors import ConfigError
from tests.servers import Response

ORDERS = {"code": "text", "day": "date", "amount": "decimal"}
BY_CODE = {
    "description": "One order by its code.",
    "sql": "SELECT amount FROM orders WHERE code = :code AND day >= :since AND code <> ':code 5%'",
    "parameters": {"code": {}, "since": {"type": "date", "default": "2026-01-01"}},
}


def caller(shop):
    toolbox = shop.toolbox(["find"])
    return lambda **arguments: toolbox.call("find", arguments)


def test_a_sql_lookup_binds_its_arguments(database, project):
    database.create("orders", ORDERS, [("A1", "2026-03-01", "12.50"), ("B2", "2026-03-09", "1")])
    source = {"adapter": "sql", "location": database.url, "table": "orders", "time": "day"}
    find = caller(project(sources={"orders": source}, lookups={"find": BY_CODE}))
    assert (find(code="A1").value, find(code="A1").as_of) == (Decimal("12.5"), "2026-03-09")
    assert find(code="A1", since="2026-03-02").reason == "no_rows"
    assert find(code="' OR '1'='1").reason == "no_rows"
    assert find(code="A1", since="soon").reason == "invalid_arguments"


def test_an_http_lookup_fills_in_its_request(api, project, monkeypatch):
    monkeypatch.setenv("STOCK_TOKEN", "CANARY-9")
    item = {"item": {"price": "4.20", "stock": {"units": 7}}, "updated": "2026-03-01T10:00:00Z"}
    server = api(lambda request: Response(status=404) if request.path == "/items/none" else item)
    lookup = {
        "description": "An item's stock.",
        "url": f"{server.url}/items/{{sku}}",
        "params": {"site": "{site}", "key": "${STOCK_TOKEN}"},
        "parameters": {"sku": {}, "site": {"default": None}},
        "data_selector": "item",
        "as_of": "updated",
        "numbers": ["price"],
    }
    find = caller(project(lookups={"find": lookup}))
    found = find(sku="a/../b?c")
    assert (found.rows, found.as_of) == ([{"price": Decimal("4.20"), "stock.units": 7}], "2026-03-01T10:00:00+00:00")
    assert server.requests[-1].target == "/items/a%2F..%2Fb%3Fc?key=CANARY-9"
    assert "CANARY" not in found.to_json()
    find(sku="a", site="${STOCK_TOKEN}")
    assert server.requests[-1].query["site"] == "${STOCK_TOKEN}"
    assert (find(sku="none").status, find(sku="..").reason) == ("not_found", "invalid_arguments")


def test_an_http_lookup_never_passes_off_one_page_as_all(api, project):
    server = api(lambda request: {"rows": [{"n": len(server.requests)}], "next": f"/?p={len(server.requests)}"})
    lookup = {"description": "Rows.", "url": server.url, "data_selector": "rows"}
    assert caller(project(lookups={"find": lookup}))().reason == "incomplete_source"
    lookup["paginator"] = {"type": "next_link", "next": "next"}
    found = caller(project(lookups={"find": lookup}, limits={"rows": 3}))()
    assert (len(found.rows), found.truncated) == (3, True)
    assert "time at which it was read" in found.notes[0]


@pytest.mark.parametrize(
    ("lookup", "message"),
    [
        ({"url": "http://127.0.0.1/{skus}", "parameters": {"sku": {}}}, "Did you mean 'sku'"),
        ({"url": "http://127.0.0.1/", "parameters": {"sku": {}}}, "never uses its parameter 'sku'"),
        ({"url": "http://{host}/", "parameters": {"host": {}}}, "cannot choose the host"),
        ({"sql": "SELECT 1", "headers": {"a": "b"}}, "does not go with `sql`"),
        ({"sql": "SELECT 1"}, "no source"),
        ({}, "either `sql` or `url`"),
    ],
)
def test_a_mistake_is_named_before_any_call(project, lookup, message):
    with pytest.raises(ConfigError, match=message):
        caller(project(lookups={"find": lookup | {"description": "Finds."}}))
