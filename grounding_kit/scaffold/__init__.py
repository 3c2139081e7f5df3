"""Proposing a definition from a source, rendering the template, and updating a project."""
