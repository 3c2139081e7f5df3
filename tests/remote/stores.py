"""For each of the kit's adapters, a place that holds the contract's rows."""

import csv
import json
import socket
import threading
from contextlib import contextmanager

import duckdb
import openpyxl
import uvicorn

from grounding_kit.payload import dumps
from grounding_kit.sources.contract import COLUMNS
from tests.remote.rows_server import build
from tests.servers import Response


def as_json(rows):
    return dumps([dict(zip(COLUMNS, row, strict=True)) for row in rows])


class FileStore:
    def __init__(self, path, location=None):
        self.path, self.location = path, location or str(path)

    def publish(self, rows):
        getattr(self, f"_write_{self.path.suffix[1:]}")(rows)

    def withdraw(self):
        self.path.unlink()

    def answer(self, request):
        return self.path.read_bytes() if self.path.exists() else Response(status=503)

    def answer_in_pages(self, request):
        if not self.path.exists():
            return Response(status=503)
        rows, start = json.loads(self.path.read_text()), int(request.query.get("offset", 0))
        return {"total": len(rows), "items": rows[start : start + max(4, len(rows) // 5)]}

    def _write_json(self, rows):
        self.path.write_text(json.dumps(json.loads(as_json(rows))))

    def _write_csv(self, rows):
        with self.path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([COLUMNS, *rows])

    def _write_xlsx(self, rows):
        book = openpyxl.Workbook()
        for row in [list(COLUMNS), *rows]:
            book.active.append(row)
        book.save(self.path)

    def _write_parquet(self, rows):
        types = ["DATE", "VARCHAR", "DECIMAL(18, 3)", "BIGINT"]
        columns = ", ".join(f"unnest(?::{kind}[]) AS {name}" for name, kind in zip(COLUMNS, types, strict=True))
        with duckdb.connect() as connection:
            connection.execute(f"CREATE TABLE t AS SELECT {columns}", [list(c) for c in zip(*rows, strict=True)])
            connection.table("t").to_parquet(str(self.path))


class DatabaseStore:
    def __init__(self, database):
        self.database, self.location = database, database.url

    def publish(self, rows):
        self.withdraw()
        self.database.create("sales", COLUMNS, rows)

    def withdraw(self):
        self.database.execute("DROP TABLE IF EXISTS sales")


@contextmanager
def mcp_over_http(file, token=None):
    app = build(file).streamable_http_app(stateless_http=True, json_response=True)

    async def guarded(scope, receive, send):
        if token and scope["type"] == "http" and (b"authorization", f"Bearer {token}".encode()) not in scope["headers"]:
            await send({"type": "http.response.start", "status": 401})
            await send({"type": "http.response.body"})
        else:
            await app(scope, receive, send)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(guarded, log_config=None, log_level="critical"))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"mcp:http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        finally:
            server.should_exit = True
            thread.join()
