"""Read-only, time-limited connections to databases, shared by the SQL adapter and by tools."""
