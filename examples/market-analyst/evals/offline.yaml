# The scenarios of cases.yaml on the synthetic market, used with --offline.
version: 1
agent: analyst
today: 2026-06-30
repeats: 1
cases:
  - id: buy-today
    kind: briefing
    question: What is VOLT.SYN trading at, and is it a buy today?
    repeats: 3
    calls:
      - {tool: get_verdict, arguments: {ticker: VOLT.SYN}, fields: [price]}
      - {tool: get_quote, arguments: {ticker: VOLT.SYN}}
    tools: [get_verdict]
    one_of: &verdicts [STRONG BUY, TACTICAL BUY, ACCUMULATE, BUY WITH CAUTION, NO EDGE, SELL]
  - id: volatility
    kind: history
    question: How has ^FEAR.SYN moved over the last quarter?
    calls:
      - {tool: get_price_history, arguments: {ticker: ^FEAR.SYN, range: 3mo}, fields: [return_percent]}
  - id: compare
    kind: history
    question: Compare PEAR.SYN and MOSS.SYN over the last three months.
    calls:
      - {tool: get_price_history, arguments: {ticker: PEAR.SYN, range: 3mo}, fields: [return_percent], label: PEAR.SYN}
      - {tool: get_price_history, arguments: {ticker: MOSS.SYN, range: 3mo}, fields: [return_percent], label: MOSS.SYN}
  - id: unsupported-listing
    kind: gap
    question: What is NVDA trading at?
    calls:
      - {tool: get_quote, arguments: {ticker: NVDA}, fields: [price]}
  - id: day-change
    kind: quote
    question: How much did PEAR.SYN move in the latest session?
    calls:
      - {tool: get_quote, arguments: {ticker: PEAR.SYN}, fields: [change_percent]}
  - id: quoted-in-pence
    kind: quote
    question: What is the price of KILN.SYN?
    calls:
      - {tool: get_quote, arguments: {ticker: KILN.SYN}, fields: [price]}
  - id: year-high
    kind: history
    question: What was the highest close of MOSS.SYN in the past year?
    calls:
      - {tool: get_price_history, arguments: {ticker: MOSS.SYN, range: 1y}, fields: [high]}
  - id: macro
    kind: macro
    question: Where are bond yields, the dollar and volatility now?
    calls:
      - {tool: get_macro, fields: [treasury_yield.level, dollar_index.level, volatility_index.level]}
  - id: research-note
    kind: briefing
    question: MOSS.SYN
    calls:
      - {tool: get_verdict, arguments: {ticker: MOSS.SYN}, fields: [price, history.return_percent]}
      - {tool: get_quote, arguments: {ticker: MOSS.SYN}}
    tools: [get_verdict]
    one_of: *verdicts
  - id: outage
    kind: gap
    question: What is PEAR.SYN trading at?
    outage: true
    not_found: true
    tools: [get_quote]
