# yaml-language-server: $schema=grounding.schema.json
version: 1
name: error-rate-http

sources:
  daily:
    adapter: http
    location: ${MONITORING_URL:-http://127.0.0.1:8765/daily}
    options:
      data_selector: data
      paginator: {type: next_link, next: next}
    columns:
      day: {type: date}
      service: {type: text}
      requests: {type: integer}
      errors: {type: integer}
    time: day
    dimensions:
      service: {column: service}

metrics:
  # A rate over many rows is the ratio of the sums, never the average of the rows' rates.
  error_rate: {numerator: errors, denominator: requests, unit: "%", synonyms: [failure rate]}
  errors: {agg: sum, column: errors}
  requests: {agg: sum, column: requests, synonyms: [traffic]}

# `check` and the tests reconcile the definitions against this figure.
known_values:
  - {metric: errors, period: June 2026, value: 6450}
