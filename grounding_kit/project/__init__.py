"""Loading a project: `grounding.yaml`, `tools.py`, and which tools each agent holds."""
