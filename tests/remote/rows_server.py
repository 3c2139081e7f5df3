"""An MCP server on the official SDK, serving the rows in a JSON file. Run it for stdio, or import `build`."""

import json
import os
import sys
from pathlib import Path
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp_types import ToolAnnotations


def build(file):
    server, reads = MCPServer("rows", log_level="CRITICAL"), ToolAnnotations(read_only_hint=True)

    @server.tool(annotations=reads)
    def sales(cursor: str = "0") -> dict[str, Any]:
        """Sales, a page at a time."""
        rows, start = json.loads(file.read_text()), int(cursor)
        size = max(4, len(rows) // 3)
        return {"rows": rows[start : start + size], "next_cursor": str(start + size) if rows[start + size :] else None}

    @server.tool(annotations=reads)
    def in_region(region: str) -> list[dict[str, Any]]:
        """One region's sales."""
        return [row for row in json.loads(file.read_text()) if row["region"] == region]

    @server.tool(annotations=reads)
    def first_only() -> dict[str, Any]:
        return {"rows": json.loads(file.read_text())[:2], "truncated": True}

    @server.tool()
    def as_csv() -> str:
        return "day,amount\n2026-01-05,1.50\n2026-01-06,2.25\n"

    @server.tool()
    def balance() -> dict[str, Any]:
        return {"balance": 12.5, "updated": "2026-03-03", "key": os.environ.get("LEDGER_KEY")}

    @server.tool()
    def crash() -> str:
        os._exit(1)

    return server


if __name__ == "__main__":
    build(Path(sys.argv[1])).run()
