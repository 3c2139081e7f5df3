# yaml-language-server: $schema=grounding.schema.json
version: 1
name: portfolio

sources:
  portfolio:
    adapter: sql
    location: sqlite:///data/portfolio.sqlite
    table: prices
    time: day
    label: synthetic portfolio database

run_sql:
  tables: [prices, securities]

agents:
  advisor:
    prompt: &prompt prompts/advisor.md
    tools:
      - get_holdings
      - get_target_allocation
      - get_recommendations
      - find_loss_harvests
      - calculate_roi
      - calculate_deduction
      - propose_trade
    closing_line: &disclaimer This is an instrument, not financial advice.
  # Writes its own code over the prices. That takes a stronger model than the embedded one.
  quant: {prompt: *prompt, tools: [run_sql, run_python], closing_line: *disclaimer}
  # Each of these answers with a validated pydantic model from tools.py.
  analysis: {prompt: *prompt, tools: [get_recommendations], output: InvestmentAnalysis, closing_line: *disclaimer}
  risk: {prompt: *prompt, tools: [get_holdings], output: RiskAssessment, closing_line: *disclaimer}
  order: {prompt: *prompt, tools: [propose_trade], output: TradeOrder, closing_line: *disclaimer}
  settlement: {prompt: *prompt, tools: [get_settlement], output: SettlementMessage, closing_line: *disclaimer}

guards:
  propose_trade:
    allowed:
      ticker: [VOLT.SYN, MOSS.SYN, PEAR.SYN, HEAL.SYN, DOSE.SYN, GUST.SYN, RIGS.SYN, PIPE.SYN, LEND.SYN, SURE.SYN]

server:
  tools:
    - get_holdings
    - get_target_allocation
    - get_recommendations
    - find_loss_harvests
    - calculate_roi
    - calculate_deduction
    - propose_trade
    - get_settlement
    - run_sql
    - run_python
    - verify_answer
