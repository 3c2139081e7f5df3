import json

import httpx
import pytest
from mcp_types import ElicitResult

from grounding_kit import Caller, ConfigError
from grounding_kit.project.access import token_grant
from grounding_kit.server.http import http_app
from tests.server.clients import TOKEN, http_server, over_http, payload_of
from tests.tools.projects import CONFIG, ORDERS, TRADE, audit_of, make_project, trades_in

pytestmark = pytest.mark.anyio
SECRETS = {"EMEA_TOKEN": "a-token-for-tests-emea", "NARROW_TOKEN": "a-token-for-tests-narrow"}
STANDARD = ["query_metric", "describe_metrics", "search_values", "verify_answer"]
SERVER = {
    "tools": [*STANDARD, "run_sql", "trade"],
    "tokens": {
        "finance": {"secret": "${GROUNDING_TOKEN}"},
        "emea": {"secret": "${EMEA_TOKEN}", "where": {"region": "EMEA"}},
        "narrow": {"secret": "${NARROW_TOKEN}", "tools": ["describe_metrics"]},
    },
    "hosts": ["metrics.example.com"],
    "origins": ["https://chat.example.com"],
}
HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    payroll = {"adapter": "csv", "location": "payroll.csv", "columns": {"pay": {"type": "integer"}}}
    metrics = {"revenue": CONFIG["metrics"]["revenue"] | {"source": "orders"}}
    metrics["pay"] = {"source": "payroll", "agg": "sum", "column": "pay"}
    folder = tmp_path_factory.mktemp("p")
    (folder / "payroll.csv").write_text("pay\n55555\n")
    project = make_project(
        folder, TRADE, server=SERVER, sources=CONFIG["sources"] | {"payroll": payroll}, metrics=metrics
    )
    project.check()
    return project


@pytest.fixture(scope="module")
def url(project):
    with http_server(project, **SECRETS) as url:
        yield url


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Authorization": ""}, 401),
        ({"Authorization": f"Bearer {TOKEN}x"}, 401),
        ({"Origin": "https://other.example.com"}, 403),
        ({"Origin": "https://chat.example.com"}, 200),
        ({"Host": "other.example.com"}, 421),
        ({"Host": "metrics.example.com"}, 200),
    ],
)
def test_a_request_needs_a_token_and_a_known_origin_and_host(url, headers, status):
    usual = {"Authorization": f"Bearer {TOKEN}", "Accept": "application/json, text/event-stream"}
    hello = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": HELLO}
    assert httpx.post(url, json=hello, headers=usual | headers, timeout=30, trust_env=False).status_code == status


def test_it_listens_on_loopback_and_health_needs_no_token(url):
    assert url.startswith("http://127.0.0.1:")
    assert httpx.get(url.replace("/mcp", "/health"), timeout=30, trust_env=False).json() == {"status": "ok"}


async def test_a_token_is_limited_to_its_tools(url):
    async with over_http(url, SECRETS["NARROW_TOKEN"]) as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == ["describe_metrics"]
        assert (await payload_of(client, "query_metric", metric="revenue"))["reason"] == "unknown_tool"


async def test_a_token_limited_to_emea_learns_nothing_of_the_rest(url, project):
    calls = [
        ("query_metric", {"metric": "revenue"}),
        ("query_metric", {"metric": "revenue", "by": ["region", "customer"]}),
        ("query_metric", {"metric": "revenue", "period": "2026-02", "compare": "previous"}),
        ("query_metric", {"metric": "revenue", "where": {"region": ["apac"]}}),
        ("query_metric", {"metric": "revenue", "where": {"customer": ["Sakurra"]}}),
        ("query_metric", {"metric": "revenue", "where_not": {"region": ["EMEA"]}}),
        ("query_metric", {"metric": "pay"}),
        ("search_values", {"dimension": "customer"}),
        ("search_values", {"dimension": "region", "search": "a"}),
        ("describe_metrics", {}),
        ("run_sql", {"sql": "select sum(amount) from orders"}),
    ]
    async with over_http(url, SECRETS["EMEA_TOKEN"]) as client:
        listing = await client.list_tools()
        payloads = [await payload_of(client, name, **arguments) for name, arguments in calls]
    assert [tool.name for tool in listing.tools] == STANDARD
    assert (payloads[0]["value"], payloads[3]["status"], payloads[7]["values"]) == (300.3, "not_found", ["Nordlicht"])
    for hidden in ("APAC", "Sakura", "Kaiyo", "7040", "7340", "7000", "55555"):
        assert hidden not in json.dumps(payloads) + listing.model_dump_json()
    assert audit_of(project)[-1]["caller"] == "emea"


@pytest.mark.parametrize("row", ["2026-03-01,APAC,Kaiyo,7340 or so", ",Total,,7340.30"])
def test_a_limited_token_is_not_shown_a_bad_cell_or_a_total_row(tmp_path, row):
    project = make_project(tmp_path, orders=f"{ORDERS}{row}\n", server=SERVER | {"tools": STANDARD})
    grant = token_grant(project, "emea", project.config.server.tokens["emea"])
    for name, arguments in [("query_metric", {"metric": "revenue"}), ("search_values", {"dimension": "region"})]:
        assert "340" not in grant.toolbox.call(name, arguments, Caller(scope=grant.scope)).to_json()


async def test_a_draft_is_checked_against_its_own_callers_payloads(url):
    draft = "Revenue was $7,340.30."
    async with (
        over_http(url, mode="legacy") as first,
        over_http(url, mode="legacy") as second,
        over_http(url, SECRETS["EMEA_TOKEN"]) as emea,
    ):
        await payload_of(first, "query_metric", metric="revenue")
        verdicts = [
            (await payload_of(client, "verify_answer", text=draft))["verified"] for client in (first, second, emea)
        ]
    assert verdicts == [True, False, False]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_approval_works_over_http(url, project, mode):
    async def agree(context, request):
        return ElicitResult(action="accept", content={"approve": True})

    before = trades_in(project)
    async with over_http(url, mode=mode, elicitation_callback=agree) as client:
        assert (await payload_of(client, "trade", ticker="ACME", quantity=5_000, price=100))["status"] == "ok"
    assert trades_in(project) == [*before, "5000"]


@pytest.mark.parametrize(
    ("token", "advice"),
    [
        (None, "needs a bearer token"),
        ({"secret": "${SHORT}"}, "at least 16"),
        ({"secret": TOKEN}, "write a reference"),
        ({"secret": "${LONG}", "where": {"regoin": "EMEA"}}, "Did you mean 'region'"),
        ({"secret": "${LONG}", "where": {"region": []}}, "at least one value"),
        ({"secret": "${LONG}", "where": {"region": "EMEA"}, "tools": ["run_sql"]}, "reads every row"),
        ({"secret": "${LONG}", "tools": ["run_python"]}, "not among server.tools"),
    ],
)
def test_it_does_not_start_with_a_missing_or_unsafe_token(tmp_path, monkeypatch, token, advice):
    monkeypatch.delenv("GROUNDING_TOKEN", raising=False)
    (tmp_path / ".env").write_text(f"SHORT=abc\nLONG={TOKEN}\n")
    with pytest.raises(ConfigError, match=advice) as raised:
        http_app(make_project(tmp_path, server={"tools": ["run_sql"], "tokens": {"one": token} if token else {}}))
    assert TOKEN not in str(raised.value)
