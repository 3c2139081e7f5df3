import gzip
import json
import time
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grounding_kit.errors import AmbiguousData, ConfigError, DataError, LimitExceeded, SourceUnreachable
from grounding_kit.sources.contract import ROWS as CONTRACT_ROWS
from grounding_kit.sources.http.discovery import settle
from grounding_kit.sources.http.options import RecordOptions
from grounding_kit.sources.http.paging import every_page
from grounding_kit.sources.http.signs import Page
from tests.remote.stores import FileStore
from tests.servers import Response
from tests.support import SAMPLES, kit, needs_samples

ROWS = [{"id": f"r{n}", "day": f"2026-01-0{n + 1}", "amount": 10} for n in range(9)]
TOTAL = "SELECT sum(amount) FROM t"


def paged(style, query, rows=ROWS, size=4):
    """One page's body and headers, as an API of that style gives them."""

    def cut(start):
        return rows[start : start + size], start + size if rows[start + size :] else None

    def number(name, default=0):
        return int(query.get(name, default))

    if style == "stripe":
        items, after = cut(next((n + 1 for n, row in enumerate(rows) if row["id"] == query.get("starting_after")), 0))
        return {"object": "list", "data": items, "has_more": bool(after)}, {}
    if style in ("pages", "silent", "has_more", "next_page", "page_header"):
        page, pages = max(number("page", 1), 1), -(-len(rows) // size)
        items, after = cut((page - 1) * size)
        return {
            "pages": ([{"page": page, "pages": pages, "total": len(rows)}, items], {}),
            "silent": (items, {}),
            "has_more": ({"items": items, "has_more": bool(after)}, {}),
            "next_page": ({"data": items, "meta": {"next_page": after and page + 1}}, {}),
            "page_header": (items, {"x-total-count": str(len(rows))}),
        }[style]
    if style == "from_zero":
        return {"content": cut(number("page") * size)[0], "totalPages": -(-len(rows) // size)}, {}
    name = {"cursor": "cursor", "token": "pageToken", "jira": "startAt", "odata": "$skip"}.get(style, "offset")
    items, after = cut(number(name))
    link = after and f"/rows?{name}={after}"
    return {
        "offset": ({"count": len(rows), "offset": number(name), "observations": items}, {}),
        "silent_offset": (items, {}),
        "jira": ({"startAt": number(name), "total": len(rows), "issues": items}, {}),
        "cursor": ({"rows": items, "response_metadata": {"next_cursor": str(after or "")}}, {}),
        "token": ({"items": items} | ({"nextPageToken": str(after)} if after else {}), {}),
        "link": ({"count": len(rows), "next": link, "results": items}, {}),
        "hal": ({"_embedded": {"sales": items}, "_links": {"next": {"href": link}} if link else {}}, {}),
        "rel": ({"features": items, "links": [{"rel": "next", "href": link}] if link else []}, {}),
        "odata": ({"value": items} | ({"@odata.nextLink": link} if link else {}), {}),
        "header": (items, {"link": f'</rows>; rel="first", <{link}>; rel="next"'} if link else {}),
    }[style]


STYLES = "stripe pages silent has_more next_page page_header from_zero offset silent_offset jira cursor token link hal rel odata header".split()  # noqa: SIM905, E501


def answering(style, rows=ROWS):
    def answer(request):
        body, headers = paged(style, request.query, rows)
        return Response(body, headers=headers)

    return answer


@pytest.mark.parametrize("style", STYLES)
def test_every_page_is_fetched_with_no_flags(api, load, style):
    spec, run = load(api(answering(style)).url + "/rows")
    assert run(TOTAL) == [(90,)]
    assert {"data_selector", "paginator", "cache_seconds"} <= spec.options.keys()


class InMemory:
    label = "api"

    def __init__(self, *arguments):
        self.style, *self.arguments = arguments

    def ask(self, turn):
        query = dict([turn.partition("?")[2].split("=")]) if isinstance(turn, str) else turn
        return Page(*paged(self.style, query, *self.arguments))


@given(st.sampled_from(STYLES), st.integers(1, 20), st.integers(1, 7), st.integers(0, 20))
def test_settled_paging_gives_every_record_or_an_error_as_the_data_grows(style, count, size, growth):
    rows = [{"id": f"r{n}"} for n in range(count + growth)]
    small, grown = InMemory(style, rows[:count], size), InMemory(style, rows, size)
    options = RecordOptions(**settle(small, small.ask({}), RecordOptions(), [], closed=False))
    assert [row for page in every_page(small, options) for row in page] == rows[:count]
    try:
        assert [row for page in every_page(grown, options) for row in page] == rows
    except DataError:
        assert count <= size


@pytest.mark.parametrize("style", ["cursor", "header", "pages", "link", "has_more"])
def test_rows_that_are_all_alike_are_not_taken_for_a_repeat(api, load, style):
    assert load(api(answering(style, [{"day": "2026-01-01", "amount": 10}] * 9)).url + "/rows")[1](TOTAL) == [(90,)]


@pytest.mark.parametrize("query", ["page=1", "page=2", "page=3"])
def test_a_url_that_names_a_page_still_gives_them_all(api, load, query):
    assert load(f"{api(answering('silent')).url}/rows?{query}")[1](TOTAL) == [(90,)]


@pytest.mark.parametrize(
    ("second_page", "error"),
    [
        (Response(status=500), SourceUnreachable),
        (Response(status=404), SourceUnreachable),
        ({"error": "try later"}, DataError),
        ({"rows": ROWS[4:8], "response_metadata": {"next_cursor": "4"}}, DataError),
        ({"rows": ROWS[:4], "response_metadata": {"next_cursor": "8"}}, DataError),
    ],
)
def test_a_failed_or_repeating_page_is_an_error_never_a_smaller_total(api, load, second_page, error):
    server = api(answering("cursor"))
    _, run = load(server.url, cache_seconds=0)
    server.answer = lambda request: second_page if request.query.get("cursor") == "4" else answering("cursor")(request)
    with pytest.raises(error):
        run(TOTAL)


def test_a_server_that_breaks_on_parameters_is_told_from_a_failing_second_page(api, load):
    assert load(api(lambda request: Response(status=500) if request.query else ROWS).url)[1](TOTAL) == [(90,)]
    with pytest.raises(SourceUnreachable):
        load(api(lambda request: Response(status=500) if request.query.get("page") == "2" else ROWS[:4]).url)


def test_fewer_records_than_the_api_counts_is_an_error(api, load):
    with pytest.raises(DataError, match="counts 20 records at count, but 9 came"):
        load(api(lambda request: paged("link", request.query)[0] | {"count": 20}).url)


def test_paging_that_cannot_be_worked_out_is_asked_about(api, load):
    server = api(lambda request: {"total": 9, "rows": ROWS[int(request.query.get("von", 0)) :][:4]})
    with pytest.raises(AmbiguousData, match="going by total"):
        load(server.url)
    assert load(server.url, paginator={"type": "offset", "param": "von"})[1](TOTAL) == [(90,)]
    assert load(server.url, paginator="none")[1](TOTAL) == [(40,)]


def test_endless_pages_stop_at_the_limit(api, load):
    server = api(lambda request: {"rows": [{"n": len(server.requests)}], "next": f"/?p={len(server.requests)}"})
    with pytest.raises(LimitExceeded, match="over 5 pages"):
        load(server.url, max_pages=5)


def test_paging_can_be_in_a_posted_body(api, load):
    server = api(lambda request: paged("cursor", json.loads(request.body))[0])
    assert load(server.url, method="POST", body={"kind": "sales"})[1](TOTAL) == [(90,)]


def test_a_next_link_keeps_the_key_at_home_and_loses_it_away(api, load):
    away = api(lambda request: {"rows": ROWS[8:], "next": None})
    second = {"rows": ROWS[4:8], "next": f"{away.url}/?api_key=CANARY-9&p=3"}
    home = api(lambda request: second if "p" in request.query else {"rows": ROWS[:4], "next": "/?p=2"})
    assert load(f"{home.url}/?api_key=CANARY-9", auth={"token": "CANARY-8"})[1](TOTAL) == [(90,)]
    assert all(request.query["api_key"] and request.headers["authorization"] for request in home.requests)
    assert "CANARY" not in str(away.requests)


@pytest.mark.parametrize(
    "body",
    [
        {"meta": {"links": [{"a": 1}]}, "report": {"lines": [{"amount": 1.5}, {"amount": 2, "late": "field"}]}},
        [["name", "amount"], ["a", "1.5"], ["b", "2"]],
        {"columns": ["name", "amount"], "rows": [["a", 1.5], ["b", 2]]},
        {"daily": {"time": ["2026-01-01", "2026-01-02"], "amount": [1.5, 2]}},
        {"base": "EUR", "rates": {"2026-01-01": {"amount": 1.5, "count": 9}, "2026-01-02": {"amount": 2}}},
        '{"amount": 1.5}\n{"amount": 2}\n',
        gzip.compress(b"name;amount\na;1,5\nb;2\n", mtime=0),
    ],
)
def test_usual_shapes_are_read(api, load, body):
    assert load(api(lambda request: body).url)[1](TOTAL) == [(Decimal("3.5"),)]


@pytest.mark.parametrize("suffix", ["xlsx", "parquet"])
def test_a_file_at_a_url_is_told_from_its_bytes(api, load, tmp_path, suffix):
    (store := FileStore(tmp_path / f"sales.{suffix}")).publish(CONTRACT_ROWS)
    assert load(api(store.answer).url + "/export")[1](TOTAL) == [(Decimal("1234568.065"),)]


def test_a_bad_cell_in_a_file_at_a_url_is_reported_with_the_url(api, load):
    server = api(lambda request: "day,amount\n2026-01-05,1.5\n2026-01-06,2\n")
    _, run = load(f"{server.url}/sales.csv", cache_seconds=0)
    server.answer = lambda request: "day,amount\n2026-01-05,1.5\n2026-01-06,tbc\n"
    with pytest.raises(DataError, match=r"sales\.csv.*3"):
        run(TOTAL)


def test_nested_fields_and_chosen_fields(api, load):
    url = api(lambda request: [{"shop": {"city": "Oslo"}, "lines": [{"n": 7.125}, {"n": 2}]}]).url
    assert load(url)[1]('SELECT "shop.city" FROM t') == [("Oslo",)]
    assert load(url, fields={"amount": "lines[0].n"})[1](TOTAL) == [(Decimal("7.125"),)]


def test_what_is_not_one_table_is_named(api, load):
    with pytest.raises(AmbiguousData, match="data_selector=orders"):
        load(api(lambda request: {"orders": ROWS, "refunds": ROWS[:2]}).url)
    with pytest.raises(DataError, match="no list of records"):
        load(api(lambda request: {"message": "hello"}).url)
    with pytest.raises(AmbiguousData, match="going by truncated"):
        load(api(lambda request: {"columns": ["n"], "rows": [[1], [2]], "truncated": True}).url)
    with pytest.raises(DataError, match="web page"):
        load(api(lambda request: "<!DOCTYPE html><title>Sign in</title>").url)
    with pytest.raises(ConfigError, match="Did you mean 'data_selector'"):
        load(api(lambda request: ROWS).url, data_selecter="a")


def test_a_copy_is_used_for_its_lifetime_and_never_after(api, load, monkeypatch):
    server = api(lambda request: ROWS)
    _, run = load(server.url, cache_seconds=600)
    server.answer, now = lambda request: Response(status=503), time.time()
    assert run(TOTAL) == [(90,)]
    monkeypatch.setattr(time, "time", lambda: now + 601)
    with pytest.raises(SourceUnreachable):
        run(TOTAL)
    server.answer = lambda request: ROWS[:2]
    assert run(TOTAL) == [(20,)]


def test_the_period_is_sent_as_parameters(api, load):
    server = api(lambda request: ROWS)
    load(server.url, period={"start_param": "from", "end_param": "to", "since": "2026-01-01", "format": "%Y%m%d"})
    assert server.requests[-1].query == {"from": "20260101", "to": f"{date.today():%Y%m%d}"}


def test_a_token_in_the_url_is_only_ever_in_dot_env(api, tmp_path):
    server, folder = api(answering("link")), tmp_path / "agent"
    flags = ["--option", "cache_seconds=0", "--metric", "paid=sum(amount)", "--yes"]
    made = kit("new", folder, "--from", f"{server.url}/rows?token=CANARY-9", *flags)
    assert made.code == 0, made.err
    server.answer = lambda request: Response(f"No such token: {request.target}", 401)
    refused = kit("call", "query_metric", '{"metric": "paid"}', "--project", folder)
    assert (refused.code, refused.json["status"], server.requests[-1].query["token"]) == (3, "error", "CANARY-9")
    assert "CANARY" not in made.out + made.err + refused.out + refused.err
    assert [file.name for file in folder.rglob("*") if file.is_file() and b"CANARY-9" in file.read_bytes()] == [".env"]


def sample(name):
    return json.loads((SAMPLES / "api" / f"{name}.json").read_text())


@needs_samples
@pytest.mark.parametrize(
    ("name", "sql", "expected"),
    [
        ("bankofcanada_fx", 'SELECT max(d), max("FXCADUSD.v") FROM t', (date(2021, 1, 7), Decimal("0.7883"))),
        ("fred_gdp_observations", "SELECT count(*) - count(value), max(value) FROM t", (4, Decimal("29354.321"))),
        ("worldbank_pop_india", 'SELECT count(*), max(value), min("country.value") FROM t', (63, 1417173173, "India")),
    ],
)
def test_real_replies(api, load, name, sql, expected):
    assert load(api(lambda request: sample(name)).url)[1](sql) == [expected]


@needs_samples
def test_a_real_next_link_that_outlives_the_last_page(api, load):
    server = api(lambda request: sample(f"synth_prices_page{request.query.get('page') or 1}"))
    assert load(server.url)[1]("SELECT count(*), count(DISTINCT date) FROM t") == [(147, 147)]


@needs_samples
def test_real_link_headers(api, load):
    def answer(request):
        page = sample("github_issues_link_paging")[int(request.query.get("page", 1)) - 1]
        return Response(page["body"], headers={"Link": page["link"].replace("https://api.github.com", server.url)})

    server = api(answer)
    assert load(server.url)[1]("SELECT count(*), max(number) FROM t") == [(13, 13)]
