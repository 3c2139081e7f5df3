import base64
import gzip
import threading
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from email.utils import format_datetime
from urllib.parse import parse_qsl

import pytest

from grounding_kit.errors import ConfigError, DataError, LimitExceeded, SourceUnreachable
from grounding_kit.sources.http.client import Auth, HttpClient, HttpError, Outage, RateLimited
from tests.servers import Response, free_port

SECRET = "CANARY-9"
BASIC = "Basic " + base64.b64encode(f"ann:{SECRET}".encode()).decode()


def in_turn(*responses):
    remaining = iter(responses)
    return lambda request: next(remaining)


def test_numbers_are_exact_and_parameters_join_those_in_the_url(api):
    server = api(lambda request: '{"price": 0.10}')
    assert HttpClient().get(f"{server.url}/q?a=1", {"b": "x&y"}).json() == {"price": Decimal("0.10")}
    assert server.requests[0].query == {"a": "1", "b": "x&y"}


def test_retry_after_is_honoured_in_seconds_and_as_a_date(api, waits):
    later = format_datetime(datetime.now(UTC) + timedelta(seconds=50), usegmt=True)
    busy = [Response(status=429, headers={"Retry-After": "7"}), Response(status=503, headers={"Retry-After": later})]
    assert HttpClient(api(in_turn(*busy, [1])).url).get().json() == [1]
    assert waits[0] == 7
    assert 20 < waits[1] <= 50


@pytest.mark.parametrize(
    ("response", "error", "requests"),
    [
        (Response("Too Many Requests", 429), RateLimited, 4),
        (Response(status=429, headers={"Retry-After": "3600"}), RateLimited, 1),
        (Response(status=503), Outage, 4),
        (Response(status=404), HttpError, 1),
    ],
)
def test_retries_are_bounded_and_failures_distinct(api, response, error, requests):
    server = api(lambda request: response)
    with pytest.raises(HttpError) as failure:
        HttpClient(server.url).get()
    assert (type(failure.value), failure.value.reply.status, len(server.requests)) == (error, response.status, requests)


def test_an_allowed_status_is_returned(api):
    assert HttpClient(api(lambda request: Response({"a": 1}, 404)).url).get(allow=[404]).json() == {"a": 1}


def test_no_connection_silence_and_a_cut_body_are_unreachable(api):
    with pytest.raises(SourceUnreachable, match="Cannot reach"):
        HttpClient().get(f"http://127.0.0.1:{free_port()}")
    released = threading.Event()
    with pytest.raises(SourceUnreachable, match=r"within 0\.05 s"):
        HttpClient(api(lambda request: released.wait()).url, timeout=0.05, retries=0).get()
    released.set()
    with pytest.raises(SourceUnreachable):
        HttpClient(api(lambda request: Response("a,b\n1,2\n", headers={"Content-Length": 99})).url).get()


@pytest.mark.parametrize(
    ("auth", "header", "value"),
    [
        (Auth(token=SECRET), "authorization", f"Bearer {SECRET}"),
        (Auth(type="api_key", api_key=SECRET), "x-api-key", SECRET),
        (Auth(type="basic", username="ann", password=SECRET), "authorization", BASIC),
    ],
)
def test_credentials_follow_a_redirect_at_home_but_not_away(api, auth, header, value):
    away = api(lambda request: [1])
    targets = {"/": "/moved", "/moved": f"{away.url}/file"}
    home = api(lambda request: Response(status=302, headers={"Location": targets[request.path], "Set-Cookie": "a=b"}))
    assert HttpClient(home.url, auth=auth, headers={"X-Tenant": "acme"}).get().json() == [1]
    assert [request.headers[header] for request in home.requests] == [value, value]
    assert not {header, "x-tenant", "cookie"} & away.requests[0].headers.keys()


def test_a_key_in_the_query_is_taken_out_of_a_redirect_away(api):
    away = api(lambda request: [])
    home = api(lambda request: Response(status=307, headers={"Location": f"{away.url}{request.target}&sig=own"}))
    HttpClient(home.url, auth=Auth(type="api_key", name="k", api_key="abc", location="query")).get("/?n=1")
    assert home.requests[0].query == {"n": "1", "k": "abc"}
    assert away.requests[0].query == {"n": "1", "sig": "own"}


def test_a_login_in_the_url_is_basic_auth(api):
    server = api(lambda request: [])
    HttpClient().get(server.url.replace("//", f"//ann:{SECRET}@"))
    assert server.requests[0].headers["authorization"] == BASIC


@pytest.mark.parametrize("in_form", [False, True])
def test_oauth2_keeps_its_token_and_replaces_a_revoked_one(api, in_form):
    issued = []

    def grant(request):
        form = dict(parse_qsl(request.body.decode()))
        if not (form.get("client_secret") == SECRET if in_form else request.headers.get("authorization") == BASIC):
            return Response(status=401)
        issued.append(f"{form['grant_type']}-{form['scope']}-{len(issued)}")
        return {"access_token": issued[-1], "expires_in": 3600}

    server = api(
        lambda request: [] if request.headers["authorization"] == f"Bearer {issued[-1]}" else Response(b"", 401)
    )
    auth = Auth(type="oauth2", token_url=api(grant).url, client_id="ann", client_secret=SECRET, scope="read")
    client = HttpClient(server.url, auth=auth)
    assert [client.get().status, client.get().status, issued] == [200, 200, ["client_credentials-read-0"]]
    issued.append("revoked")
    assert (client.get().status, len(issued)) == (200, 3)


def test_large_replies_are_refused_packed_or_not(api):
    for response in [Response(b"0" * 2000), Response(gzip.compress(b"0" * 2000), headers={"Content-Encoding": "gzip"})]:
        with pytest.raises(LimitExceeded):
            HttpClient(api(in_turn(response)).url, max_bytes=1000).get()


def test_bad_input_is_named(api):
    with pytest.raises(SourceUnreachable, match="redirects"):
        HttpClient(api(lambda request: Response(status=302, headers={"Location": "/"})).url).get()
    with pytest.raises(DataError, match="not JSON"):
        HttpClient(api(lambda request: '{"a": ').url).get().json()
    with pytest.raises(ConfigError, match="line break"):
        HttpClient(api(lambda request: []).url, auth=Auth(token="a\nb: c")).get()
    with pytest.raises(ConfigError, match="not an http"):
        HttpClient().get("example")


def test_a_recording_replays_with_no_network_and_holds_no_secret(api, tmp_path):
    server = api(lambda request: {"price": 1.5, "echo": request.query["k"]})
    auth = Auth(type="api_key", name="k", api_key=SECRET, location="query")
    recorded = HttpClient(server.url, auth=auth, record=tmp_path).get("/quote", {"s": "A"})
    replaying = HttpClient(server.url, replay=tmp_path)
    reply = replaying.get("/quote", {"s": "A"})
    assert (reply.json()["price"], reply.replayed, reply.received) == (Decimal("1.5"), True, recorded.received)
    with pytest.raises(SourceUnreachable, match="no recording"):
        replaying.get("/quote", {"s": "B"})
    assert len(server.requests) == 1
    assert all(SECRET not in file.read_text() for file in tmp_path.iterdir())
