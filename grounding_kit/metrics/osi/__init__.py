"""Metric definitions to and from Open Semantic Interchange 0.1.1."""
