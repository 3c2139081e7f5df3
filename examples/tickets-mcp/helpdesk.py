"""A stand-in for a help desk's MCP server: one tool that lists invented support tickets."""

from datetime import date, timedelta

from mcp.server.mcpserver import MCPServer

server = MCPServer("helpdesk", log_level="WARNING")


@server.tool()
def list_tickets() -> list[dict[str, str | int]]:
    """Every resolved ticket."""
    return [
        {
            "ticket": f"T-{number}",
            "opened": (date(2026, 4, 1) + timedelta(number // 2)).isoformat(),
            "queue": ["Billing", "Login", "Shipping"][number % 3],
            "priority": "urgent" if number % 7 == 0 else "normal",
            "hours_to_resolve": 1 + number * 11 % 47,
        }
        for number in range(182)
    ]


if __name__ == "__main__":
    server.run()
