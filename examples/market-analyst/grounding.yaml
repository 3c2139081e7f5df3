# yaml-language-server: $schema=grounding.schema.json
version: 1
name: market-analyst

agents:
  analyst:
    prompt: prompts/analyst.md
    tools: &tools [get_verdict, get_quote, get_price_history, get_macro, search_web]
    closing_line: &disclaimer This is an instrument, not financial advice.
    expand: &research_note
      # A question that is only a ticker, such as NVDA, ^VIX or 7203.T.
      '(?=.*[A-Z])\^?[A-Z0-9][A-Z0-9.=-]{0,11}': >-
        Is {question} a buy? Write a research note: snapshot, recent context, cautious outlook, risks, disclaimer.
    examples:
      Where is ABC now, and should I buy?: [get_verdict: {ticker: ABC}]
      How low did JKL get in twelve months?: [get_price_history: {ticker: JKL, range: 1y}]
      Which did better this half, DEF or GH.L?:
        - get_price_history: {ticker: DEF, range: 6mo}
        - get_price_history: {ticker: GH.L, range: 6mo}
  # The same prompt with no tools, to compare against.
  bare:
    prompt: prompts/analyst.md
    closing_line: *disclaimer
    expand: *research_note
  # The same briefing as a validated pydantic model.
  briefing:
    prompt: prompts/analyst.md
    tools: [get_verdict]
    output: Briefing
    closing_line: *disclaimer

server:
  tools: *tools
