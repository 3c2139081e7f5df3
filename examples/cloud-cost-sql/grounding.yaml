# yaml-language-server: $schema=grounding.schema.json
version: 1
name: cloud-cost-sql

sources:
  charges:
    adapter: sql
    location: sqlite:///data/billing.sqlite
    table: charges
    time: day
    joins:
      accounts: {key: account_id, references: id}
    dimensions:
      service: {column: service}
      team: {column: accounts.team}

metrics:
  cloud_cost: {agg: sum, column: cost, unit: USD, synonyms: [spend, bill]}

# `check` and the tests reconcile the definitions against this figure.
known_values:
  - {metric: cloud_cost, period: May 2026, where: {team: Platform}, value: 27695.34}
