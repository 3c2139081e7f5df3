"""Throwaway servers on loopback: databases, and an HTTP API whose replies a test writes."""

import json
import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import tempfile
import threading
import time
import uuid
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

TRINO_URL = os.environ.get("GROUNDING_TEST_TRINO")
KINDS = ["sqlite", "duckdb", "postgres", "mariadb", *(["trino"] if TRINO_URL else [])]
PASSWORD = "CANARY-db-9"
_TYPES = {
    "text": "VARCHAR(200)",
    "integer": "BIGINT",
    "decimal": "DECIMAL(24, 6)",
    "boolean": "BOOLEAN",
    "date": "DATE",
    "timestamp": "TIMESTAMP",
    "instant": "TIMESTAMP WITH TIME ZONE",
}
_OWN_TYPES = {"mariadb": {"timestamp": "DATETIME", "instant": "TIMESTAMP NULL"}, "sqlite": {"instant": "TIMESTAMP"}}


@dataclass
class Database:
    """An empty database. `url` is what a user would give; `execute` and `create` write to it."""

    kind: str
    url: str
    path: Path | None = None

    def create(self, table, columns, rows=()):
        """`columns` maps names to the kit's column types. Dates and decimals may be given as text."""
        types = _TYPES | _OWN_TYPES.get(self.kind, {})
        listed = ", ".join(f"{self.quote(name)} {types[kind]}" for name, kind in columns.items())
        self.execute(f"CREATE TABLE {self.quote(table)} ({listed})")
        self.insert(table, columns, rows)

    def insert(self, table, columns, rows):
        values = [f"({', '.join(map(self._literal, row, columns.values(), strict=False))})" for row in rows]
        for start in range(0, len(values), 2000):
            self.execute(f"INSERT INTO {self.quote(table)} VALUES {', '.join(values[start : start + 2000])}")

    def quote(self, name):
        mark = "`" if self.kind == "mariadb" else '"'
        return mark + name.replace(mark, mark * 2) + mark

    def execute(self, sql):
        with closing(self._connect()) as connection:
            cursor = connection.cursor()
            cursor.execute(sql)
            return [tuple(row) for row in cursor.fetchall()] if cursor.description else []

    def _connect(self):
        parts = urlsplit(self.url)
        if self.kind == "sqlite":
            return sqlite3.connect(self.path, isolation_level=None)
        if self.kind == "duckdb":
            import duckdb

            return duckdb.connect(self.path)
        if self.kind == "postgres":
            import psycopg

            return psycopg.connect(self.url, autocommit=True)
        if self.kind == "trino":
            import trino

            _, catalog, schema = parts.path.split("/")
            return trino.dbapi.connect(parts.hostname, parts.port, parts.username, catalog=catalog, schema=schema)
        import pymysql

        login = {"user": parts.username, "password": parts.password, "database": parts.path[1:] or None}
        return pymysql.connect(host=parts.hostname, port=parts.port, autocommit=True, ssl_disabled=True, **login)

    def _literal(self, value, kind):
        if value is None:
            return "NULL"
        if kind in ("integer", "decimal", "boolean"):
            return f"{Decimal(str(value)):f}" if kind == "decimal" else str(value)
        if kind == "text":
            text = str(value).replace("'", "''")
            return "'" + (text.replace("\\", "\\\\") if self.kind == "mariadb" else text) + "'"
        moment = date.fromisoformat(str(value)) if kind == "date" else datetime.fromisoformat(str(value))
        if kind == "instant":
            moment = moment.astimezone(UTC).replace(tzinfo=None if self.kind == "mariadb" else UTC)
        prefix = ("DATE " if kind == "date" else "TIMESTAMP ") if self.kind == "trino" else ""
        return f"{prefix}'{moment}'"


def unavailable(what):
    if os.environ.get("GROUNDING_REQUIRE_SERVERS") == "1":
        pytest.fail(f"{what} is not available, and GROUNDING_REQUIRE_SERVERS=1")
    pytest.skip(f"{what} is not available")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(works, process=None, seconds=90):
    deadline = time.monotonic() + seconds
    while True:
        try:
            return works()
        except Exception:
            if (process and process.poll() is not None) or time.monotonic() > deadline:
                raise
            time.sleep(0.1)


def _program(name):
    folders = [os.environ["PATH"], "/usr/sbin", *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"))[::-1])]
    return shutil.which(name, path=os.pathsep.join(folders)) or unavailable(name)


@contextmanager
def _server_folder():
    """The folder, and how to start a program in it. Database servers refuse to run as root."""
    with tempfile.TemporaryDirectory(prefix="grounding-db-") as folder:
        options = {"cwd": folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            shutil.chown(folder, "nobody")
            options["user"] = "nobody"
        yield Path(folder), options


@contextmanager
def _running(command, options, server):
    with subprocess.Popen(command, **options) as process:
        try:
            wait_until(lambda: server.execute("SELECT 1"), process)
            yield server
        finally:
            # On SIGTERM, PostgreSQL would wait for pooled connections to close.
            process.send_signal(getattr(signal, "SIGQUIT", signal.SIGTERM))


@pytest.fixture(scope="session")
def postgres_server():
    """`path` is a folder that the server may write to."""
    initdb, postgres, port = _program("initdb"), _program("postgres"), free_port()
    with _server_folder() as (folder, options):
        (folder / "password").write_text(PASSWORD)
        setup = "-D data -U kit --pwfile password -A password -E UTF8 --locale C --no-sync"
        subprocess.run([initdb, *setup.split()], check=True, **options)
        flags = f"-D data -h 127.0.0.1 -p {port} -F -c unix_socket_directories= -c timezone=Asia/Tokyo"
        server = Database("postgres", f"postgresql://kit:{PASSWORD}@127.0.0.1:{port}/postgres", folder)
        with _running([postgres, *flags.split()], options, server):
            yield server


@pytest.fixture(scope="session")
def mariadb_server():
    install, mariadbd, port = _program("mariadb-install-db"), _program("mariadbd"), free_port()
    with _server_folder() as (folder, options):
        shared = ["--no-defaults", f"--datadir={folder}/data", "--innodb-log-file-size=8M", "--debug-no-sync"]
        subprocess.run([install, *shared, "--skip-test-db"], check=True, **options)
        grant = f"GRANT ALL ON *.* TO kit@'127.0.0.1' IDENTIFIED BY '{PASSWORD}' WITH GRANT OPTION;\n"
        (folder / "init.sql").write_text(grant)
        flags = [f"--port={port}", f"--socket={folder}/socket", f"--init-file={folder}/init.sql"]
        flags += ["--bind-address=127.0.0.1", "--skip-name-resolve", "--default-time-zone=+00:00"]
        server = Database("mariadb", f"mysql://kit:{PASSWORD}@127.0.0.1:{port}/mysql", folder)
        with _running([mariadbd, *shared, *flags, "--character-set-server=utf8mb4"], options, server):
            yield server


@pytest.fixture(params=KINDS)
def database(request, tmp_path):
    """Narrow it with `@only("sqlite")`."""
    kind, name = request.param, f"shop_{uuid.uuid4().hex[:8]}"
    if kind in ("sqlite", "duckdb"):
        path = tmp_path / f"shop.{kind}"
        return Database(kind, f"{kind}:///{path.as_posix()}", path)
    if kind == "trino":
        created = Database(kind, f"{TRINO_URL}/{name}")
        created.execute(f"CREATE SCHEMA {name}")
        return created
    server = request.getfixturevalue(f"{kind}_server")
    server.execute(f"CREATE DATABASE {name}")
    return Database(kind, f"{server.url.rpartition('/')[0]}/{name}", server.path)


def only(*kinds):
    return pytest.mark.parametrize("database", kinds, indirect=True)


@dataclass
class Request:
    method: str
    target: str
    headers: dict
    body: bytes

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query, keep_blank_values=True))


@dataclass
class Response:
    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


class MockApi(ThreadingHTTPServer):
    """`answer` takes a Request and gives a Response, or a body: bytes, text, or anything else as JSON."""

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer = answer
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def handle_error(self, request, client_address):
        """A client that hangs up is part of many tests."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.command, self.path, headers, self.rfile.read(int(headers.get("content-length", 0))))
        self.server.requests.append(request)
        answer = self.server.answer(request)
        response = answer if isinstance(answer, Response) else Response(answer)
        body, kind = response.body, "application/octet-stream"
        if isinstance(body, str):
            body, kind = body.encode(), "text/plain"
        elif not isinstance(body, bytes):
            body, kind = json.dumps(body).encode(), "application/json"
        self.send_response(response.status)
        for name, value in ({"Content-Type": kind, "Content-Length": len(body)} | response.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture
def api():
    """`api(answer)` starts a MockApi."""
    started = []

    def start(answer):
        started.append(MockApi(answer))
        threading.Thread(target=started[-1].serve_forever, args=(0.01,), daemon=True).start()
        return started[-1]

    yield start
    for server in started:
        server.shutdown()
        server.server_close()
