# The set behind the figure in docs/agents.md. Its misses have been seen since, so a new figure needs a new set.
# The questions and their SQL are model-written, with no sight of the agent's code or answers. See run.py for the form.
version: 1
tables:
  - name: orders
    today: 2026-04-22
    date_column: order_date
    flags: ["--metric", "revenue=sum(Line Total)", "--metric", "units=sum(Qty)", "--metric", "orders=count_distinct(Order No)", "--metric", "refunds=sum(Refunded)"]
    questions:
      - {ask: "revenue march", sql: "SELECT sum(line_total) FROM t WHERE m = '2026-03'"}
      - {ask: "How many orders were placed yesterday?", sql: "SELECT count(DISTINCT order_no) FROM t WHERE d = '2026-04-21'"}
      - {ask: "what did the shop turn over last week", sql: "SELECT sum(line_total) FROM t WHERE d BETWEEN '2026-04-13' AND '2026-04-19'"}
      - {ask: "How many wool blankets did we shift in 2025?", sql: "SELECT sum(qty) FROM t WHERE product = 'Wool Blanket' AND y = 2025"}
      - {ask: "How much did we refund last quarter?", sql: "SELECT sum(refunded) FROM t WHERE q = '2026-Q1'"}
      - {ask: "Putting a slide together, could you get me garden revenue for Q2 2025?", sql: "SELECT sum(line_total) FROM t WHERE department = 'Garden' AND q = '2025-Q2'"}
      - {ask: "orders shipped to Denmark this year", sql: "SELECT count(DISTINCT order_no) FROM t WHERE ship_country = 'Denmark' AND y = 2026"}
      - {ask: "newsleter revenue feb 2026", sql: "SELECT sum(line_total) FROM t WHERE traffic_source = 'Newsletter' AND m = '2026-02'"}
      - {ask: "How much money have skillets made us since we opened?", sql: "SELECT sum(line_total) FROM t WHERE product = 'Cast Iron Skillet'"}
      - {ask: "units sold month to date", sql: "SELECT sum(qty) FROM t WHERE m = '2026-04'"}
      - {ask: "click & collect orders in the second half of 2025", sql: "SELECT count(DISTINCT order_no) FROM t WHERE delivery_option = 'Click and Collect' AND q IN ('2025-Q3', '2025-Q4')"}
      - {ask: "What did Irish shoppers spend on bedding last year?", sql: "SELECT sum(line_total) FROM t WHERE ship_country = 'Ireland' AND department = 'Bedding' AND y = 2025"}
      - {ask: "mobile orders with express delivery, Q1", sql: "SELECT count(DISTINCT order_no) FROM t WHERE device = 'Mobile' AND delivery_option = 'Express' AND q = '2026-Q1'"}
      - {ask: "UK kitchen refunds 2024", sql: "SELECT sum(refunded) FROM t WHERE ship_country = 'United Kingdom' AND department = 'Kitchen' AND y = 2024"}
      - {ask: "how many desk lamps went to germany in 2025", sql: "SELECT sum(qty) FROM t WHERE product = 'Desk Lamp' AND ship_country = 'Germany' AND y = 2025"}
      - {ask: "Combined sales for Belgium and Austria last quarter?", sql: "SELECT sum(line_total) FROM t WHERE ship_country IN ('Belgium', 'Austria') AND q = '2026-Q1'"}
      - {ask: "How many orders came from either affiliates or paid social in March?", sql: "SELECT count(DISTINCT order_no) FROM t WHERE traffic_source IN ('Affiliate', 'Paid Social') AND m = '2026-03'"}
      - {ask: "2025 revenue leaving out lighting", sql: "SELECT sum(line_total) FROM t WHERE department <> 'Lighting' AND y = 2025"}
      - {ask: "last month's orders from anything other than desktop", sql: "SELECT count(DISTINCT order_no) FROM t WHERE device <> 'Desktop' AND m = '2026-03'"}
      - {ask: "Split last quarter's revenue by department", sql: "SELECT department, sum(line_total) FROM t WHERE q = '2026-Q1' GROUP BY 1 ORDER BY 1"}
      - {ask: "orders per device 2025", sql: "SELECT device, count(DISTINCT order_no) FROM t WHERE y = 2025 GROUP BY 1 ORDER BY 1"}
      - {ask: "For bedding, how many units of each product did we sell in 2024?", sql: "SELECT product, sum(qty) FROM t WHERE department = 'Bedding' AND y = 2024 GROUP BY 1 ORDER BY 1"}
      - {ask: "refunds by country last year pls", sql: "SELECT ship_country, sum(refunded) FROM t WHERE y = 2025 GROUP BY 1 ORDER BY 1"}
      - {ask: "our 3 best selling products by units in 2025", sql: "SELECT product, sum(qty) FROM t WHERE y = 2025 GROUP BY 1 QUALIFY rank() OVER (ORDER BY sum(qty) DESC) <= 3 ORDER BY 2"}
      - {ask: "Which traffic source brought in the most revenue last month?", sql: "SELECT traffic_source, sum(line_total) FROM t WHERE m = '2026-03' GROUP BY 1 QUALIFY rank() OVER (ORDER BY sum(line_total) DESC) <= 1 ORDER BY 2"}
      - {ask: "Which country placed the fewest orders in 2024?", sql: "SELECT ship_country, count(DISTINCT order_no) FROM t WHERE y = 2024 GROUP BY 1 QUALIFY rank() OVER (ORDER BY count(DISTINCT order_no)) <= 1 ORDER BY 2"}
      - {ask: "what product had the highest refunds in Q4 2025", sql: "SELECT product, sum(refunded) FROM t WHERE q = '2025-Q4' GROUP BY 1 QUALIFY rank() OVER (ORDER BY sum(refunded) DESC) <= 1 ORDER BY 2"}
      - {ask: "monthly revenue from October 2025 through March 2026", sql: "SELECT sum(line_total) FROM t WHERE m BETWEEN '2025-10' AND '2026-03' GROUP BY m ORDER BY m"}
      - {ask: "Show me quarterly orders on tablets for 2025", sql: "SELECT count(DISTINCT order_no) FROM t WHERE device = 'Tablet' AND y = 2025 GROUP BY q ORDER BY q"}
      - {ask: "What was our best month for revenue in 2024?", sql: "SELECT sum(line_total) FROM t WHERE y = 2024 GROUP BY m ORDER BY 1 DESC LIMIT 1"}
      - {ask: "How did March revenue stack up against March last year?", sql: "SELECT sum(line_total) FROM t WHERE m IN ('2026-03', '2025-03') GROUP BY m ORDER BY m"}
      - {ask: "units 2025 vs 2024", sql: "SELECT sum(qty) FROM t WHERE y IN (2024, 2025) GROUP BY y ORDER BY y"}
      - {ask: "kitchen versus garden revenue in Q1 2026", sql: "SELECT department, sum(line_total) FROM t WHERE department IN ('Kitchen', 'Garden') AND q = '2026-Q1' GROUP BY 1 ORDER BY 1"}
      - {ask: "By what percentage did orders change from Q4 2025 to Q1 2026?", sql: "SELECT 100 * (count(DISTINCT order_no) FILTER (q = '2026-Q1') / count(DISTINCT order_no) FILTER (q = '2025-Q4') - 1) FROM t WHERE y >= 2025"}
      - {ask: "what was our conversion rate in march", not_found: true}
      - {ask: "How many toasters did we sell last year?", not_found: true}
      - {ask: "revenue from Portugal in Q1", not_found: true}
      - {ask: "How many orders did we have in 2022?", not_found: true}
      - {ask: "What profit did bedding make in 2025?", not_found: true}
      - {ask: "orders by customer age group last quarter", not_found: true}
  - name: donations
    today: 2026-08-12
    date_column: received_date
    flags: []
    questions:
      - {ask: "How much did we raise last month?", sql: "SELECT sum(amount_gbp) FROM t WHERE m = '2026-07'"}
      - {ask: "number of donations last week", sql: "SELECT count(DISTINCT donation_id) FROM t WHERE d BETWEEN '2026-08-03' AND '2026-08-09'"}
      - {ask: "clean water total amount 2025", sql: "SELECT sum(amount_gbp) FROM t WHERE campaign = 'Clean Water' AND y = 2025"}
      - {ask: "What did we pay in processing fees in Q2?", sql: "SELECT sum(processing_fee_gbp) FROM t WHERE q = '2026-Q2'"}
      - {ask: "How much have foundations given so far this year?", sql: "SELECT sum(amount_gbp) FROM t WHERE donor_type = 'Foundation' AND y = 2026"}
      - {ask: "The trustees are asking how much Scotland brought in during 2024, do you have that?", sql: "SELECT sum(amount_gbp) FROM t WHERE nation = 'Scotland' AND y = 2024"}
      - {ask: "how many cheques did we recieve in 2025", sql: "SELECT count(DISTINCT donation_id) FROM t WHERE payment_method = 'Cheque' AND y = 2025"}
      - {ask: "amount raised in Glasgow, june", sql: "SELECT sum(amount_gbp) FROM t WHERE branch = 'Glasgow' AND m = '2026-06'"}
      - {ask: "How much has tree planting raised altogether?", sql: "SELECT sum(amount_gbp) FROM t WHERE campaign = 'Tree Planting'"}
      - {ask: "How many gifts came in between 1 March and 15 April 2026?", sql: "SELECT count(DISTINCT donation_id) FROM t WHERE d BETWEEN '2026-03-01' AND '2026-04-15'"}
      - {ask: "fees on credit cards last year", sql: "SELECT sum(processing_fee_gbp) FROM t WHERE payment_method = 'Credit Card' AND y = 2025"}
      - {ask: "How much did companies donate to school meals in 2025?", sql: "SELECT sum(amount_gbp) FROM t WHERE donor_type = 'Company' AND campaign = 'School Meals' AND y = 2025"}
      - {ask: "count of recurring donations in Wales last quarter", sql: "SELECT count(DISTINCT donation_id) FROM t WHERE frequency = 'Recurring' AND nation = 'Wales' AND q = '2026-Q2'"}
      - {ask: "norwich direct debit amount H1 2026", sql: "SELECT sum(amount_gbp) FROM t WHERE branch = 'Norwich' AND payment_method = 'Direct Debit' AND q IN ('2026-Q1', '2026-Q2')"}
      - {ask: "What did one off gifts to emergancy relief add up to in 2024?", sql: "SELECT sum(amount_gbp) FROM t WHERE frequency = 'One-off' AND campaign = 'Emergency Relief' AND y = 2024"}
      - {ask: "How much did Cardiff and Leeds collect in total in July?", sql: "SELECT sum(amount_gbp) FROM t WHERE branch IN ('Cardiff', 'Leeds') AND m = '2026-07'"}
      - {ask: "how many donations were by bank transfer or cheque this year", sql: "SELECT count(DISTINCT donation_id) FROM t WHERE payment_method IN ('Bank Transfer', 'Cheque') AND y = 2026"}
      - {ask: "Money raised in 2025, not counting individuals", sql: "SELECT sum(amount_gbp) FROM t WHERE donor_type <> 'Individual' AND y = 2025"}
      - {ask: "Q2 2026 amount everywhere except England", sql: "SELECT sum(amount_gbp) FROM t WHERE nation <> 'England' AND q = '2026-Q2'"}
      - {ask: "How much did each campaign raise last year?", sql: "SELECT campaign, sum(amount_gbp) FROM t WHERE y = 2025 GROUP BY 1 ORDER BY 1"}
      - {ask: "donation count by donor type, July 2026", sql: "SELECT donor_type, count(DISTINCT donation_id) FROM t WHERE m = '2026-07' GROUP BY 1 ORDER BY 1"}
      - {ask: "fees per payment method ytd", sql: "SELECT payment_method, sum(processing_fee_gbp) FROM t WHERE y = 2026 GROUP BY 1 ORDER BY 1"}
      - {ask: "Give me the 2025 Warm Homes amount nation by nation", sql: "SELECT nation, sum(amount_gbp) FROM t WHERE campaign = 'Warm Homes' AND y = 2025 GROUP BY 1 ORDER BY 1"}
      - {ask: "top three branches by amount raised in 2025", sql: "SELECT branch, sum(amount_gbp) FROM t WHERE y = 2025 GROUP BY 1 QUALIFY rank() OVER (ORDER BY sum(amount_gbp) DESC) <= 3 ORDER BY 2"}
      - {ask: "Which appeal raised the least last quarter?", sql: "SELECT campaign, sum(amount_gbp) FROM t WHERE q = '2026-Q2' GROUP BY 1 QUALIFY rank() OVER (ORDER BY sum(amount_gbp)) <= 1 ORDER BY 2"}
      - {ask: "which payment method cost us most in fees in 2024", sql: "SELECT payment_method, sum(processing_fee_gbp) FROM t WHERE y = 2024 GROUP BY 1 QUALIFY rank() OVER (ORDER BY sum(processing_fee_gbp) DESC) <= 1 ORDER BY 2"}
      - {ask: "Which branch got the largest number of donations this year?", sql: "SELECT branch, count(DISTINCT donation_id) FROM t WHERE y = 2026 GROUP BY 1 QUALIFY rank() OVER (ORDER BY count(DISTINCT donation_id) DESC) <= 1 ORDER BY 2"}
      - {ask: "amount raised each month in Q2 2026", sql: "SELECT sum(amount_gbp) FROM t WHERE q = '2026-Q2' GROUP BY m ORDER BY m"}
      - {ask: "How many donations did Plymouth get in each quarter of 2025?", sql: "SELECT count(DISTINCT donation_id) FROM t WHERE branch = 'Plymouth' AND y = 2025 GROUP BY q ORDER BY q"}
      - {ask: "In which quarter of 2025 did we raise the most?", sql: "SELECT sum(amount_gbp) FROM t WHERE y = 2025 GROUP BY q ORDER BY 1 DESC LIMIT 1"}
      - {ask: "Did we raise more in July than in June?", sql: "SELECT sum(amount_gbp) FROM t WHERE m IN ('2026-06', '2026-07') GROUP BY m ORDER BY m"}
      - {ask: "processing fees, Q2 2026 compared with Q2 2025", sql: "SELECT sum(processing_fee_gbp) FROM t WHERE q IN ('2026-Q2', '2025-Q2') GROUP BY q ORDER BY q"}
      - {ask: "Aberdeen vs Swansea, amount raised last year", sql: "SELECT branch, sum(amount_gbp) FROM t WHERE branch IN ('Aberdeen', 'Swansea') AND y = 2025 GROUP BY 1 ORDER BY 1"}
      - {ask: "What was the percent change in the amount raised from 2024 to 2025?", sql: "SELECT 100 * (sum(amount_gbp) FILTER (y = 2025) / sum(amount_gbp) FILTER (y = 2024) - 1) FROM t WHERE y <= 2025"}
      - {ask: "How many volunteers did we have in July?", not_found: true}
      - {ask: "amount raised in Belfast last year", not_found: true}
      - {ask: "how much came in via paypal in Q2", not_found: true}
      - {ask: "What did we raise in November 2023?", not_found: true}
      - {ask: "How much gift aid did we claim in 2025?", not_found: true}
      - {ask: "How much did the Animal Rescue campaign raise this year?", not_found: true}
