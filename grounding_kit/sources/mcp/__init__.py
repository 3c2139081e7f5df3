"""Another MCP server, as a source of rows and of tools."""
