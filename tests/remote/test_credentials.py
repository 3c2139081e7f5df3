from pathlib import Path
from urllib.parse import quote

import pytest
import sqlalchemy
from hypothesis import given
from hypothesis import strategies as st

from grounding_kit.secrets import Environment
from grounding_kit.sources.credentials import expand_location, extract_secrets
from grounding_kit.sources.sql.urls import database_label

RANDOM = "2PACX1vQh7Lk93jdUw8sYt5RbN0"


@pytest.mark.parametrize(
    ("typed", "saved", "secret"),
    [
        ("postgresql://ann:p%40ss@db:5432/shop", "postgresql://ann:${SALES_PASSWORD}@db:5432/shop", "p@ss"),
        ("mysql://ann:p@s/s#1@db/shop", "mysql://ann:${SALES_PASSWORD}@db/shop", "p@s/s#1"),
        ("postgresql://ann@corp:1234@db/shop", "postgresql://ann@corp:${SALES_PASSWORD}@db/shop", "1234"),
        ("postgresql://db/shop?password=pw", "postgresql://db/shop?password=${SALES_PASSWORD}", "pw"),
        ("https://api.test/v1?id=GDP&api_key=k1", "https://api.test/v1?id=GDP&api_key=${SALES_API_KEY}", "k1"),
        (f"https://api.test/v1?code={RANDOM}", "https://api.test/v1?code=${SALES_CODE}", RANDOM),
        (f"https://docs.test/d/{RANDOM}/pub?output=csv", "https://docs.test/d/${SALES_ID}/pub?output=csv", RANDOM),
        ("https://sk_live:@api.test/", "https://${SALES_TOKEN}:@api.test/", "sk_live"),
        ("mcp:server --api-key k1 --port 80", "mcp:server --api-key ${SALES_API_KEY} --port 80", "k1"),
        ("mcp:docker run -e A_TOKEN=k1 image", "mcp:docker run -e A_TOKEN=${SALES_A_TOKEN} image", "k1"),
        ("mcp:server postgresql://ann:pw@db/x", "mcp:server postgresql://ann:${SALES_PASSWORD}@db/x", "pw"),
    ],
)
def test_a_secret_leaves_the_location(typed, saved, secret):
    location, _, variables = extract_secrets(typed, {}, "sales")
    assert (location, list(variables.values())) == (saved, [secret])


@pytest.mark.parametrize(
    "location",
    [
        "https://api.test:8443/users/ann@corp.test?sort_key=day&page_token=3",
        "https://api.test/exports/monthly-sales-report-2026-03-final.csv",
        "postgresql://ann:${MINE}@db/shop",
        "exports/key=7/sales.csv",
    ],
)
def test_anything_else_stays(location):
    assert extract_secrets(location, {}, "sales") == (location, {}, {})


def test_secrets_leave_the_options():
    typed = {"auth": {"password": 1234, "username": "ann"}, "headers": {"Authorization": "Bearer k1", "Accept": "*/*"}}
    _, options, variables = extract_secrets("https://api.test", typed, "sales")
    assert variables == {"SALES_PASSWORD": "1234", "SALES_AUTHORIZATION": "k1"}
    assert options["headers"] == {"Authorization": "Bearer ${SALES_AUTHORIZATION}", "Accept": "*/*"}


@given(st.text(st.characters(codec="utf-8"), min_size=1))
def test_any_password_comes_back_and_is_in_no_label(password):
    location, _, variables = extract_secrets(f"postgresql://ann:{quote(password, safe='')}@db/shop", {}, "sales")
    expanded = expand_location(location, Environment(Path("absent"), variables))
    assert sqlalchemy.make_url(expanded).password == password
    assert database_label(expanded) == "postgresql shop"
