"""The kit and a generated project, installed for real outside the checkout. Run with `pytest -m packaging`."""

import asyncio
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from grounding_kit.scaffold.bundled import read_tree
from grounding_kit.scaffold.wheel import kit_version
from tests.servers import free_port, wait_until
from tests.support import REPOSITORY

pytestmark = pytest.mark.packaging
UV = [sys.executable, "-m", "uv"]
GIT = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
SCRIPTS = "Scripts" if os.name == "nt" else "bin"


def sh(*command, cwd=None, env=None, code=0):
    environment = os.environ | {name: str(value) for name, value in (env or {}).items()}
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=environment, input="", capture_output=True, text=True)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stderr if code else done.stdout


def environment_with(folder, *requirements):
    """A new virtual environment's folder of programs."""
    sh(*UV, "venv", "--python", sys.executable, folder)
    sh(*UV, "pip", "install", "--python", folder, *requirements)
    return folder / SCRIPTS


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """The working tree as a repository of its own, so that uncommitted work is tested too."""
    folder = tmp_path_factory.mktemp("clone")
    for name in sh("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=REPOSITORY).split("\0"):
        if (REPOSITORY / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(REPOSITORY / name, folder / name)
    for command in (["init"], ["add", "."], ["commit", "-m", "Snapshot"]):
        sh(*GIT, *command, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def forms(clone, tmp_path_factory):
    built = tmp_path_factory.mktemp("dist")
    sh(*UV, "build", "--sdist", "--wheel", "--out-dir", built, clone)
    return {"wheel": next(built.glob("*.whl")), "sdist": next(built.glob("*.gz")), "git": f"git+{clone.as_uri()}"}


def editable_files(project):
    return {name: content for name, content in read_tree(project).items() if not name.endswith((".whl", ".json"))}


def assert_does_the_main_job(kit, run, here, model):
    sh(kit, "new", "p", "--from", "orders.csv")
    assert json.loads(sh(kit, "query", "revenue", "--json", cwd="p"))["value"] == 150.75
    assert Path(json.loads(sh(kit, "eval", "run", "--limit", 1, "--json", *model, cwd="p"))["report"]).is_file()
    installed = editable_files(here / "p")
    shutil.rmtree(here / "p")
    run("new", "p", "--from", "orders.csv")
    assert ".gitignore" in installed
    assert installed == editable_files(here / "p")


@pytest.mark.parametrize("form", ["wheel", "sdist", "git"])
def test_uv_tool(forms, form, run, here, declining_model):
    places = {"UV_TOOL_DIR": here / "tools", "UV_TOOL_BIN_DIR": here / "bin"}
    sh(*UV, "tool", "install", "--python", sys.executable, forms[form], env=places)
    assert_does_the_main_job(here / "bin/grounding-kit", run, here, declining_model)
    sh(here / "bin/grounding-kit", "new", "example", "--example", "portfolio")


@pytest.fixture(scope="module")
def with_pip(forms, tmp_path_factory):
    """uv's cache supplies the dependencies, which pip would take a minute to unpack each time."""
    return environment_with(tmp_path_factory.mktemp("pip") / "venv", "pip", forms["wheel"])


@pytest.mark.parametrize("form", ["wheel", "sdist", "git"])
def test_pip(forms, form, with_pip, run, here, declining_model):
    sh(with_pip / "pip", "uninstall", "--yes", "grounding-kit")
    sh(with_pip / "pip", "install", forms[form])
    assert_does_the_main_job(with_pip / "grounding-kit", run, here, declining_model)


def test_without_the_embedded_runtime_everything_else_works(forms, here):
    programs = environment_with(here / "venv", forms["wheel"])
    sh(*UV, "pip", "uninstall", "--python", here / "venv", "mistralrs")
    sh(programs / "grounding-kit", "new", "p", "--from", "orders.csv")
    sh(programs / "grounding-kit", "check", cwd="p")
    assert "--model" in sh(programs / "grounding-kit", "ask", "What is revenue?", cwd="p", code=3)


def test_an_edit_survives_an_update_by_the_next_version(clone, forms, here):
    first = environment_with(here / "first", forms["wheel"])
    sh(first / "grounding-kit", "new", "p", "--from", "orders.csv")
    config = here / "p/grounding.yaml"
    config.write_text(config.read_text().replace("column: Amount", "column: Quantity"))
    shutil.rmtree(here / "first")

    source = shutil.copytree(clone, here / "next")
    for name, old, new in [
        ("pyproject.toml", f'version = "{kit_version()}"', 'version = "99.0.0"'),
        ("template/grounding.yaml.jinja", "[query_metric]", "[query_metric, search_values]"),
    ]:
        (source / name).write_text((source / name).read_text().replace(old, new))
    sh(environment_with(here / "second", source) / "grounding-kit", "update", cwd="p")

    assert "search_values" in config.read_text()
    assert str(here) not in (here / "p/.grounding-template.json").read_text()
    sh(*UV, "sync", "--python", sys.executable, "--extra", "test", cwd="p")
    own = here / "p/.venv" / SCRIPTS
    assert "99.0.0" in sh(own / "grounding-kit", "--version")
    assert json.loads(sh(own / "grounding-kit", "query", "revenue", "--json", cwd="p"))["value"] == 15
    sh(own / "pytest", cwd="p")


async def revenue_over_mcp(url, token):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, trust_env=False) as http,
        Client(streamable_http_client(url, http_client=http)) as client,
    ):
        return (await client.call_tool("query_metric", {"metric": "revenue"})).structured_content["value"]


def test_a_moved_project_installs_and_serves_by_its_dockerfiles_commands(run, here):
    run("new", "p", "--from", "orders.csv")
    app = shutil.copytree(here / "p", here / "some where/app", ignore=shutil.ignore_patterns(".grounding"))
    shutil.rmtree(here / "p")
    dockerfile, port = (app / "Dockerfile").read_text(), free_port()
    programs = environment_with(here / "venv", "pip", app)
    sh(programs / "pip", "uninstall", "--yes", "grounding-kit", "p")
    sh(programs / "pip", *shlex.split(re.search(r"^RUN pip (.*)", dockerfile, re.MULTILINE)[1]), cwd=app)

    start = re.search(r"^CMD (.*)", dockerfile, re.MULTILINE)[1]
    program, *arguments = json.loads(start.replace("8000", str(port)).replace("0.0.0.0", "127.0.0.1"))
    given = {"GROUNDING_TOKEN": "a-token-for-this-test", "GROUNDING_ORDERS_PATH": str(here / "orders.csv")}
    server = subprocess.Popen([programs / program, *arguments], cwd=app, env=os.environ | given)
    try:
        url = f"http://127.0.0.1:{port}"
        wait_until(lambda: httpx.get(f"{url}/health", trust_env=False).raise_for_status(), server)
        assert httpx.post(f"{url}/mcp", json={}, trust_env=False).status_code == 401
        assert asyncio.run(revenue_over_mcp(f"{url}/mcp", given["GROUNDING_TOKEN"])) == 150.75
    finally:
        server.terminate()
        server.wait()


def test_plain_copier_from_the_repository_installs(clone, here):
    sh(sys.executable, "-m", "copier", "copy", "--defaults", clone, "p")
    programs = environment_with(here / "venv", "./p[test]")
    sh(programs / "pytest", cwd="p")
    sh(programs / "ruff", "check", cwd="p")
    sh(programs / "grounding-kit", "eval", "generate", cwd="p")
