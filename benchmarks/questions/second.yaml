# For practice.
# The questions and their SQL are model-written, with no sight of the agent's code or answers. See run.py for the form.
version: 1
tables:
  - name: cloud
    today: 2026-07-15
    date_column: usage_date
    flags: []
    questions:
      - {ask: "What was the cloud bill for June?", sql: "SELECT sum(cost_usd) FROM t WHERE m = '2026-06'"}
      - {ask: "kubernetes cost last quarter", sql: "SELECT sum(cost_usd) FROM t WHERE service = 'Managed Kubernetes' AND q = '2026-Q2'"}
      - {ask: "How much did data science spend on GPUs in 2025?", sql: "SELECT sum(cost_usd) FROM t WHERE team = 'Data Science' AND service = 'GPU Instances' AND y = 2025"}
      - {ask: "prod costs last week", sql: "SELECT sum(cost_usd) FROM t WHERE environment = 'production' AND d BETWEEN '2026-07-06' AND '2026-07-12'"}
      - {ask: "how many hours did virtual machines run in May", sql: "SELECT sum(usage_hours) FROM t WHERE service = 'Virtual Machines' AND m = '2026-05'"}
      - {ask: "Total credits received in 2025", sql: "SELECT sum(credits_usd) FROM t WHERE y = 2025"}
      - {ask: "cost in eu-west-1 this year", sql: "SELECT sum(cost_usd) FROM t WHERE region = 'eu-west-1' AND y = 2026"}
      - {ask: "hey what did yesterday cost us", sql: "SELECT sum(cost_usd) FROM t WHERE d = '2026-07-14'"}
      - {ask: "What are we at for cost this month so far?", sql: "SELECT sum(cost_usd) FROM t WHERE m = '2026-07'"}
      - {ask: "Payments team staging cost, Q1 2026", sql: "SELECT sum(cost_usd) FROM t WHERE team = 'Payments' AND environment = 'staging' AND q = '2026-Q1'"}
      - {ask: "spot usage hours in the first half of 2026", sql: "SELECT sum(usage_hours) FROM t WHERE pricing_model = 'Spot' AND q IN ('2026-Q1', '2026-Q2')"}
      - {ask: "object stroage cost march 2026", sql: "SELECT sum(cost_usd) FROM t WHERE service = 'Object Storage' AND m = '2026-03'"}
      - {ask: "What did we pay for load balancers last year?", sql: "SELECT sum(cost_usd) FROM t WHERE service = 'Load Balancer' AND y = 2025"}
      - {ask: "How much did the Search team burn on on-demand in Q4 2025?", sql: "SELECT sum(cost_usd) FROM t WHERE team = 'Search' AND pricing_model = 'On-Demand' AND q = '2025-Q4'"}
      - {ask: "cost from 2026-04-10 to 2026-05-09", sql: "SELECT sum(cost_usd) FROM t WHERE d BETWEEN '2026-04-10' AND '2026-05-09'"}
      - {ask: "serverless spend, all time", sql: "SELECT sum(cost_usd) FROM t WHERE service = 'Serverless Functions'"}
      - {ask: "What do sandbox and development add up to in cost for June 2026?", sql: "SELECT sum(cost_usd) FROM t WHERE environment IN ('sandbox', 'development') AND m = '2026-06'"}
      - {ask: "usage hours in us-east-1 or us-west-2 last month, one total", sql: "SELECT sum(usage_hours) FROM t WHERE region IN ('us-east-1', 'us-west-2') AND m = '2026-06'"}
      - {ask: "non-production cost last quarter", sql: "SELECT sum(cost_usd) FROM t WHERE environment <> 'production' AND q = '2026-Q2'"}
      - {ask: "2025 cost for all teams apart from Platform", sql: "SELECT sum(cost_usd) FROM t WHERE team <> 'Platform' AND y = 2025"}
      - {ask: "cost by team june", sql: "SELECT team, sum(cost_usd) FROM t WHERE m = '2026-06' GROUP BY 1 ORDER BY 1"}
      - {ask: "Could you split last year's usage hours by pricing model?", sql: "SELECT pricing_model, sum(usage_hours) FROM t WHERE y = 2025 GROUP BY 1 ORDER BY 1"}
      - {ask: "Data Warehouse cost in each environment for Q2 2026", sql: "SELECT environment, sum(cost_usd) FROM t WHERE service = 'Data Warehouse' AND q = '2026-Q2' GROUP BY 1 ORDER BY 1"}
      - {ask: "credits per region ytd", sql: "SELECT region, sum(credits_usd) FROM t WHERE y = 2026 GROUP BY 1 ORDER BY 1"}
      - {ask: "What were our 3 most expensive services last quarter?", sql: "SELECT service, sum(cost_usd) FROM t WHERE q = '2026-Q2' GROUP BY 1 QUALIFY rank() OVER (ORDER BY sum(cost_usd) DESC) <= 3 ORDER BY 2"}
      - {ask: "Which team spent the least in 2025?", sql: "SELECT team, sum(cost_usd) FROM t WHERE y = 2025 GROUP BY 1 QUALIFY rank() OVER (ORDER BY sum(cost_usd)) <= 1 ORDER BY 2"}
      - {ask: "Security's biggest service by cost in 2025?", sql: "SELECT service, sum(cost_usd) FROM t WHERE team = 'Security' AND y = 2025 GROUP BY 1 QUALIFY rank() OVER (ORDER BY sum(cost_usd) DESC) <= 1 ORDER BY 2"}
      - {ask: "which month of 2025 had the highest cost", sql: "SELECT sum(cost_usd) FROM t WHERE y = 2025 GROUP BY m ORDER BY 1 DESC LIMIT 1"}
      - {ask: "Monthly cost for Mobile Apps over H1 2026", sql: "SELECT sum(cost_usd) FROM t WHERE team = 'Mobile Apps' AND q IN ('2026-Q1', '2026-Q2') GROUP BY m ORDER BY m"}
      - {ask: "usage hours each quarter last year", sql: "SELECT sum(usage_hours) FROM t WHERE y = 2025 GROUP BY q ORDER BY q"}
      - {ask: "June bill vs May bill", sql: "SELECT sum(cost_usd) FROM t WHERE m IN ('2026-06', '2026-05') GROUP BY m ORDER BY m"}
      - {ask: "How did relational database costs in Q2 2026 compare to a year earlier?", sql: "SELECT sum(cost_usd) FROM t WHERE service = 'Relational Database' AND q IN ('2026-Q2', '2025-Q2') GROUP BY q ORDER BY q"}
      - {ask: "percent growth in production cost, Q2 2026 over Q1 2026", sql: "SELECT 100 * (sum(cost_usd) FILTER (q = '2026-Q2') / sum(cost_usd) FILTER (q = '2026-Q1') - 1) FROM t WHERE environment = 'production'"}
      - {ask: "reserved versus spot cost in 2025", sql: "SELECT pricing_model, sum(cost_usd) FROM t WHERE pricing_model IN ('Reserved', 'Spot') AND y = 2025 GROUP BY 1 ORDER BY 1"}
      - {ask: "What did the Growth team spend last month?", not_found: true}
      - {ask: "cost in sa-east-1 for Q2", not_found: true}
      - {ask: "What was our uptime in June?", not_found: true}
      - {ask: "cloud cost for October 2024", not_found: true}
      - {ask: "average CPU utilisation in production", not_found: true}
      - {ask: "How much did we spend on blockchain nodes this year?", not_found: true}
  - name: stock
    today: 2026-09-14
    date_column: snapshot_date
    flags: []
    questions:
      - {ask: "How many units do we have on hand right now?", sql: "SELECT sum(units_on_hand) FROM t WHERE d = '2026-09-13'"}
      - {ask: "current stock value in Dallas", sql: "SELECT sum(stock_value) FROM t WHERE warehouse = 'Dallas' AND d = '2026-09-13'"}
      - {ask: "How many hard hats are in stock?", sql: "SELECT sum(units_on_hand) FROM t WHERE product = 'Hard Hat' AND d = '2026-09-13'"}
      - {ask: "What was our inventory worth at the end of 2025?", sql: "SELECT sum(stock_value) FROM t WHERE d = '2025-12-28'"}
      - {ask: "units on hand in Toronto at the end of June", sql: "SELECT sum(units_on_hand) FROM t WHERE warehouse = 'Toronto' AND d = '2026-06-28'"}
      - {ask: "how many drills did we ship last month", sql: "SELECT sum(units_shipped) FROM t WHERE product = 'Cordless Drill 18V' AND m = '2026-08'"}
      - {ask: "Damaged units in Monterey, Q2 2026", sql: "SELECT sum(units_damaged) FROM t WHERE warehouse = 'Monterrey' AND q = '2026-Q2'"}
      - {ask: "Quick one: how many angle grinders has Reno got?", sql: "SELECT sum(units_on_hand) FROM t WHERE product = 'Angle Grinder' AND warehouse = 'Reno' AND d = '2026-09-13'"}
      - {ask: "value of safety gear stock in Canada, March 2026", sql: "SELECT sum(stock_value) FROM t WHERE product_group = 'Safety Gear' AND country = 'Canada' AND d = '2026-03-29'"}
      - {ask: "units shipped this year", sql: "SELECT sum(units_shipped) FROM t WHERE y = 2026"}
      - {ask: "How many floodlights got damaged in 2025?", sql: "SELECT sum(units_damaged) FROM t WHERE product = 'LED Floodlight' AND y = 2025"}
      - {ask: "How many fasteners went out of Dallas last quarter?", sql: "SELECT sum(units_shipped) FROM t WHERE product_group = 'Fasteners' AND warehouse = 'Dallas' AND q = '2026-Q2'"}
      - {ask: "closing stock value for Q1 2026", sql: "SELECT sum(stock_value) FROM t WHERE d = '2026-03-29'"}
      - {ask: "US units shipped in July 2026", sql: "SELECT sum(units_shipped) FROM t WHERE country = 'United States' AND m = '2026-07'"}
      - {ask: "nitrile glove units on hand on 2026-08-16", sql: "SELECT sum(units_on_hand) FROM t WHERE product = 'Nitrile Gloves' AND d = '2026-08-16'"}
      - {ask: "What did we ship last week, in units?", sql: "SELECT sum(units_shipped) FROM t WHERE d BETWEEN '2026-09-07' AND '2026-09-13'"}
      - {ask: "Total units on hand across Dallas and Toronto", sql: "SELECT sum(units_on_hand) FROM t WHERE warehouse IN ('Dallas', 'Toronto') AND d = '2026-09-13'"}
      - {ask: "hex bolts plus wood screws shipped in August", sql: "SELECT sum(units_shipped) FROM t WHERE product IN ('Hex Bolt M8', 'Wood Screw 40mm') AND m = '2026-08'"}
      - {ask: "latest stock value excluding power tools", sql: "SELECT sum(stock_value) FROM t WHERE product_group <> 'Power Tools' AND d = '2026-09-13'"}
      - {ask: "How many units were damaged last year everywhere but Mexico?", sql: "SELECT sum(units_damaged) FROM t WHERE country <> 'Mexico' AND y = 2025"}
      - {ask: "stock value by warehouse", sql: "SELECT warehouse, sum(stock_value) FROM t WHERE d = '2026-09-13' GROUP BY 1 ORDER BY 1"}
      - {ask: "Units shipped for each product group in Q2", sql: "SELECT product_group, sum(units_shipped) FROM t WHERE q = '2026-Q2' GROUP BY 1 ORDER BY 1"}
      - {ask: "List the units on hand of every electrical product", sql: "SELECT product, sum(units_on_hand) FROM t WHERE product_group = 'Electrical' AND d = '2026-09-13' GROUP BY 1 ORDER BY 1"}
      - {ask: "damaged units by country 2025", sql: "SELECT country, sum(units_damaged) FROM t WHERE y = 2025 GROUP BY 1 ORDER BY 1"}
      - {ask: "Which warehouse shipped the most in 2025?", sql: "SELECT warehouse, sum(units_shipped) FROM t WHERE y = 2025 GROUP BY 1 QUALIFY rank() OVER (ORDER BY sum(units_shipped) DESC) <= 1 ORDER BY 2"}
      - {ask: "top three products by stock value", sql: "SELECT product, sum(stock_value) FROM t WHERE d = '2026-09-13' GROUP BY 1 QUALIFY rank() OVER (ORDER BY sum(stock_value) DESC) <= 3 ORDER BY 2"}
      - {ask: "Which product are we lowest on in Reno, in units?", sql: "SELECT product, sum(units_on_hand) FROM t WHERE warehouse = 'Reno' AND d = '2026-09-13' GROUP BY 1 QUALIFY rank() OVER (ORDER BY sum(units_on_hand)) <= 1 ORDER BY 2"}
      - {ask: "the 2 products with the most damaged units this year", sql: "SELECT product, sum(units_damaged) FROM t WHERE y = 2026 GROUP BY 1 QUALIFY rank() OVER (ORDER BY sum(units_damaged) DESC) <= 2 ORDER BY 2"}
      - {ask: "month-end stock value for April to June 2026", sql: "SELECT sum(stock_value) FROM t WHERE d IN ('2026-04-26', '2026-05-31', '2026-06-28') GROUP BY d ORDER BY d"}
      - {ask: "Toronto units shipped per month in Q1 2026", sql: "SELECT sum(units_shipped) FROM t WHERE warehouse = 'Toronto' AND q = '2026-Q1' GROUP BY m ORDER BY m"}
      - {ask: "units on hand, August compared to July", sql: "SELECT sum(units_on_hand) FROM t WHERE d IN ('2026-08-30', '2026-07-26') GROUP BY d ORDER BY d"}
      - {ask: "Did we ship more units in Q2 2026 than in Q2 2025? What were the two totals?", sql: "SELECT sum(units_shipped) FROM t WHERE q IN ('2026-Q2', '2025-Q2') GROUP BY q ORDER BY q"}
      - {ask: "What's the percentage change in stock value from May 2026 to June 2026?", sql: "SELECT 100 * (sum(stock_value) FILTER (d = '2026-06-28') / sum(stock_value) FILTER (d = '2026-05-31') - 1) FROM t"}
      - {ask: "Reno vs Dallas damaged units last quarter", sql: "SELECT warehouse, sum(units_damaged) FROM t WHERE warehouse IN ('Reno', 'Dallas') AND q = '2026-Q2' GROUP BY 1 ORDER BY 1"}
      - {ask: "How much stock is in the Chicago warehouse?", not_found: true}
      - {ask: "how many ladders do we have", not_found: true}
      - {ask: "What's the reorder point for junction boxes?", not_found: true}
      - {ask: "stock value at the end of 2023", not_found: true}
      - {ask: "How many units are on backorder?", not_found: true}
      - {ask: "units shipped in November 2026", not_found: true}
