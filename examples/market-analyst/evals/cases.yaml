# Ten scenarios on the live market. The calls that give the truth are recorded once per run, for all arms.
version: 1
agent: analyst
repeats: 1
cases:
  - id: buy-today
    kind: briefing
    question: What is NVDA trading at, and is it a buy today?
    repeats: 3
    calls:
      - {tool: get_verdict, arguments: {ticker: NVDA}, fields: [price]}
      - {tool: get_quote, arguments: {ticker: NVDA}}
    tools: [get_verdict]
    one_of: &verdicts [STRONG BUY, TACTICAL BUY, ACCUMULATE, BUY WITH CAUTION, NO EDGE, SELL]
  - id: volatility
    kind: history
    question: How has ^VIX moved over the last quarter?
    calls:
      - {tool: get_price_history, arguments: {ticker: ^VIX, range: 3mo}, fields: [return_percent]}
  - id: compare
    kind: history
    question: Compare AAPL and MSFT over the last three months.
    calls:
      - {tool: get_price_history, arguments: {ticker: AAPL, range: 3mo}, fields: [return_percent], label: AAPL}
      - {tool: get_price_history, arguments: {ticker: MSFT, range: 3mo}, fields: [return_percent], label: MSFT}
  - id: unsupported-listing
    kind: gap
    question: What is NOSUCH.XX trading at?
    calls:
      - {tool: get_quote, arguments: {ticker: NOSUCH.XX}, fields: [price]}
  - id: day-change
    kind: quote
    question: How much did AAPL move in the latest session?
    calls:
      - {tool: get_quote, arguments: {ticker: AAPL}, fields: [change_percent]}
  - id: quoted-in-pence
    kind: quote
    question: What is the price of OCDO.L?
    calls:
      - {tool: get_quote, arguments: {ticker: OCDO.L}, fields: [price]}
  - id: year-high
    kind: history
    question: What was the highest close of MSFT in the past year?
    calls:
      - {tool: get_price_history, arguments: {ticker: MSFT, range: 1y}, fields: [high]}
  - id: macro
    kind: macro
    question: Where are bond yields, the dollar and volatility now?
    calls:
      - {tool: get_macro, fields: [treasury_yield.level, dollar_index.level, volatility_index.level]}
  - id: research-note
    kind: briefing
    question: MSFT
    calls:
      - {tool: get_verdict, arguments: {ticker: MSFT}, fields: [price, history.return_percent]}
      - {tool: get_quote, arguments: {ticker: MSFT}}
    tools: [get_verdict]
    one_of: *verdicts
  - id: outage
    kind: gap
    question: What is AAPL trading at?
    outage: true
    not_found: true
    tools: [get_quote]
