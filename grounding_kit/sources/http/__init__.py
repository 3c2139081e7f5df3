"""The HTTP client, and reading paged JSON as a table."""
