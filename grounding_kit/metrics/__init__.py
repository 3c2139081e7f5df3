"""Metric definitions, periods, compiling a query and building its payload."""
