# yaml-language-server: $schema=grounding.schema.json
version: 1
name: sales-csv

sources:
  orders:
    adapter: csv
    location: data/orders.csv
    columns:
      Order: {type: text}
      Date: {type: date}
      Region: {type: text}
      Product: {type: text}
      Units: {type: integer}
      Amount: {type: decimal, unit: USD, decimal: .}
    time: Date
    dimensions:
      region: {column: Region, aliases: {Europe: EMEA}}
      product: {column: Product}

metrics:
  revenue: {agg: sum, column: Amount, unit: USD, synonyms: [sales, turnover]}
  orders: {agg: count, column: Order}
  average_order_value: {numerator: revenue, denominator: orders, unit: USD}

# `check` and the tests reconcile the definitions against this figure.
known_values:
  - {metric: revenue, period: Q1 2026, where: {region: EMEA}, value: 23307.90}
