"""Reading sources: the adapter protocol, typing text tables, the local cache, and shared HTTP and SQL access."""
