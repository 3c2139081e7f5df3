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
