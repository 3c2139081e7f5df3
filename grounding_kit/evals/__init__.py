"""Generating cases, running the arms, scoring and reporting."""
