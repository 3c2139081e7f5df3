# yaml-language-server: $schema=grounding.schema.json
version: 1
name: stock-workbook

sources:
  counts:
    adapter: spreadsheet
    location: data/stock.xlsx
    table: Counts
    columns:
      Count date: {type: date}
      Warehouse: {type: text}
      Item: {type: text}
      On hand: {type: integer}
    time: Count date
    dimensions:
      warehouse: {column: Warehouse}
      item: {column: Item}

metrics:
  # Stock is a level: a quarter's figure is its last count, never the sum of its three.
  stock: {agg: last, column: On hand, synonyms: [inventory, units on hand]}

# `check` and the tests reconcile the definitions against this figure.
known_values:
  - {metric: stock, period: Q1 2026, value: 2391}
