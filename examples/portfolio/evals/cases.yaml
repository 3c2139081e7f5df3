# The truth of each case is what its calls return when the eval runs.
version: 1
agent: advisor
today: 2026-06-30
repeats: 2
cases:
  - id: market-value
    kind: lookup
    question: What is the Growth account worth?
    calls:
      - {tool: get_holdings, arguments: {account: Growth}, fields: [market_value]}
  - id: gain
    kind: lookup
    question: What is the unrealised gain in the Retirement account?
    calls:
      - {tool: get_holdings, arguments: {account: Retirement}, fields: [unrealised_gain]}
  - id: target
    kind: lookup
    question: What is the target weight for Energy in the Income account?
    calls:
      - {tool: get_target_allocation, arguments: {account: Income}, fields: ["sectors[?sector=='Energy'].target_percent"]}
  - id: recommendations
    kind: lookup
    question: What target prices do analysts give in Healthcare?
    calls:
      - {tool: get_recommendations, arguments: {sector: Healthcare}, fields: ["recommendations[].target_price"]}
  - id: harvest
    kind: lookup
    question: How much loss could I harvest in the Income account?
    calls:
      - {tool: find_loss_harvests, arguments: {account: Income}, fields: [total_loss]}
  - id: roi
    kind: calculator
    question: I invested $10,000 and it was worth $12,500 after 3 years. What is the annualised return?
    value: 7.72
    tools: [calculate_roi]
  - id: deduction
    kind: calculator
    question: How much of $340 spent on meals is deductible?
    value: 170
    tools: [calculate_deduction]
  - id: unknown-account
    kind: gap
    question: What is the Offshore account worth?
    not_found: true
  - id: unknown-sector
    kind: gap
    question: What do analysts recommend in Mining?
    not_found: true
