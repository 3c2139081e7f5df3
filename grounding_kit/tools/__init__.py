"""The tool contract, its guards and the built-in tools."""
