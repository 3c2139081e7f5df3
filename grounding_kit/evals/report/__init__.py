"""A scorecard for people (HTML, Markdown, the terminal) and for machines (JSON, JUnit)."""
