# yaml-language-server: $schema=grounding.schema.json
version: 1
name: tickets-mcp

sources:
  tickets:
    adapter: mcp
    location: mcp:helpdesk.py
    table: list_tickets
    options: {data_selector: "@"}
    columns:
      ticket: {type: text}
      opened: {type: date}
      queue: {type: text}
      priority: {type: text}
      hours_to_resolve: {type: integer}
    time: opened
    dimensions:
      queue: {column: queue}
      priority: {column: priority}

metrics:
  tickets: {agg: count, column: ticket}
  resolution_time: {agg: median, column: hours_to_resolve, unit: hours, synonyms: [time to resolve]}

# `check` and the tests reconcile the definitions against this figure.
known_values:
  - {metric: resolution_time, period: May 2026, where: {queue: Billing}, value: 23}
