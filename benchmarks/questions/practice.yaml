# Free to read and to work against.
# The questions and their SQL are model-written, with no sight of the agent's code or answers. See run.py for the form.
version: 1
tables:
  - name: invoices
    today: 2026-05-19
    date_column: invoice_date
    flags: ["--metric", "revenue=sum(Amount (USD))", "--metric", "seats=sum(Seats)", "--metric", "invoices=count_distinct(Invoice No)", "--metric", "discounts=sum(Discount (USD))", "--metric", "customers=count_distinct(Customer)"]
    questions:
      - {ask: "How much did we bill in April?", sql: "SELECT sum(amount_usd) FROM t WHERE m = '2026-04'"}
      - {ask: "emea revenue q1", sql: "SELECT sum(amount_usd) FROM t WHERE region = 'EMEA' AND q = '2026-Q1'"}
      - {ask: "Hi, could you pull the total we invoiced Quorvane last year? Need it for the renewal call.", sql: "SELECT sum(amount_usd) FROM t WHERE customer LIKE 'Quorvane%' AND y = 2025"}
      - {ask: "number of invoices raised last week", sql: "SELECT count(DISTINCT invoice_no) FROM t WHERE d BETWEEN '2026-05-11' AND '2026-05-17'"}
      - {ask: "How many seats did resellers sell in 2025?", sql: "SELECT sum(seats) FROM t WHERE sales_channel = 'Reseller' AND y = 2025"}
      - {ask: "revenue ytd", sql: "SELECT sum(amount_usd) FROM t WHERE y = 2026"}
      - {ask: "enterprize plan revenue in Germany, 2025", sql: "SELECT sum(amount_usd) FROM t WHERE plan = 'Enterprise' AND country = 'Germany' AND y = 2025"}
      - {ask: "What did we give away in discounts last quarter?", sql: "SELECT sum(discount_usd) FROM t WHERE q = '2026-Q1'"}
      - {ask: "How many invoices are overdue?", sql: "SELECT count(DISTINCT invoice_no) FROM t WHERE status = 'Overdue'"}
      - {ask: "UK revenue for the second half of 2024", sql: "SELECT sum(amount_usd) FROM t WHERE country = 'United Kingdom' AND q IN ('2024-Q3', '2024-Q4')"}
      - {ask: "how many different customers did we invoice in Japan in Q4 2025", sql: "SELECT count(DISTINCT customer) FROM t WHERE country = 'Japan' AND q = '2025-Q4'"}
      - {ask: "Combined revenue from France and Spain last year please", sql: "SELECT sum(amount_usd) FROM t WHERE country IN ('France', 'Spain') AND y = 2025"}
      - {ask: "seats on Starter or Team plans in March 2026", sql: "SELECT sum(seats) FROM t WHERE plan IN ('Starter', 'Team') AND m = '2026-03'"}
      - {ask: "Q1 2026 revenue excluding North America", sql: "SELECT sum(amount_usd) FROM t WHERE region <> 'North America' AND q = '2026-Q1'"}
      - {ask: "How much of 2025 revenue, in dollars, came from anything other than self-serve?", sql: "SELECT sum(amount_usd) FROM t WHERE sales_channel <> 'Self-serve' AND y = 2025"}
      - {ask: "self serve revenue between 1 Feb 2026 and 15 March 2026", sql: "SELECT sum(amount_usd) FROM t WHERE sales_channel = 'Self-serve' AND d BETWEEN '2026-02-01' AND '2026-03-15'"}
      - {ask: "revenue by plan last quarter", sql: "SELECT plan, sum(amount_usd) FROM t WHERE q = '2026-Q1' GROUP BY 1 ORDER BY 1"}
      - {ask: "Can I get the channel split of 2025 seats?", sql: "SELECT sales_channel, sum(seats) FROM t WHERE y = 2025 GROUP BY 1 ORDER BY 1"}
      - {ask: "For APAC, what did each country bring in during 2025?", sql: "SELECT country, sum(amount_usd) FROM t WHERE region = 'APAC' AND y = 2025 GROUP BY 1 ORDER BY 1"}
      - {ask: "Who were our three biggest customers by revenue in 2025?", sql: "SELECT customer, sum(amount_usd) FROM t WHERE y = 2025 GROUP BY 1 QUALIFY rank() OVER (ORDER BY sum(amount_usd) DESC) <= 3 ORDER BY 2"}
      - {ask: "which region had the fewest invoices in 2024", sql: "SELECT region, count(DISTINCT invoice_no) FROM t WHERE y = 2024 GROUP BY 1 QUALIFY rank() OVER (ORDER BY count(DISTINCT invoice_no)) <= 1 ORDER BY 2"}
      - {ask: "Which country got the most in discounts last year?", sql: "SELECT country, sum(discount_usd) FROM t WHERE y = 2025 GROUP BY 1 QUALIFY rank() OVER (ORDER BY sum(discount_usd) DESC) <= 1 ORDER BY 2"}
      - {ask: "quarterly revenue 2025", sql: "SELECT sum(amount_usd) FROM t WHERE y = 2025 GROUP BY q ORDER BY q"}
      - {ask: "Show me monthly Business Plus seats from January to April 2026", sql: "SELECT sum(seats) FROM t WHERE plan = 'Business Plus' AND m BETWEEN '2026-01' AND '2026-04' GROUP BY m ORDER BY m"}
      - {ask: "What was our best month for revenue in 2025?", sql: "SELECT sum(amount_usd) FROM t WHERE y = 2025 GROUP BY m ORDER BY 1 DESC LIMIT 1"}
      - {ask: "How does April 2026 revenue stack up against April 2025?", sql: "SELECT sum(amount_usd) FROM t WHERE m IN ('2026-04', '2025-04') GROUP BY m ORDER BY m"}
      - {ask: "invoices Q1 2026 vs Q4 2025", sql: "SELECT count(DISTINCT invoice_no) FROM t WHERE q IN ('2026-Q1', '2025-Q4') GROUP BY q ORDER BY q"}
      - {ask: "What was the year on year revenue growth rate for 2025?", sql: "SELECT 100 * (sum(amount_usd) FILTER (y = 2025) / sum(amount_usd) FILTER (y = 2024) - 1) FROM t"}
      - {ask: "Canada vs Australia revenue in 2025", sql: "SELECT country, sum(amount_usd) FROM t WHERE country IN ('Canada', 'Australia') AND y = 2025 GROUP BY 1 ORDER BY 1"}
      - {ask: "lifetime billings for copperlark", sql: "SELECT sum(amount_usd) FROM t WHERE customer LIKE 'Copperlark%'"}
      - {ask: "How much did we bill in India last year?", not_found: true}
      - {ask: "what's our gross margin for Q1", not_found: true}
      - {ask: "Revenue in 2022?", not_found: true}
      - {ask: "How many seats has Pennywhistle Software bought?", not_found: true}
      - {ask: "What will revenue be next quarter?", not_found: true}
  - name: tills
    today: 2026-03-11
    date_column: business_date
    flags: []
    questions:
      - {ask: "sales yesterday", sql: "SELECT sum(net_sales) FROM t WHERE d = '2026-03-10'"}
      - {ask: "How did Camden do on sales last month?", sql: "SELECT sum(net_sales) FROM t WHERE restaurant = 'Camden Lock' AND m = '2026-02'"}
      - {ask: "how many burgers did we sell in january", sql: "SELECT sum(quantity) FROM t WHERE menu_item = 'Smash Burger' AND m = '2026-01'"}
      - {ask: "What did customers tip in Manchester in December?", sql: "SELECT sum(tips) FROM t WHERE city = 'Manchester' AND m = '2025-12'"}
      - {ask: "Morning! What were takeaway sales last week?", sql: "SELECT sum(net_sales) FROM t WHERE order_type = 'Takeaway' AND d BETWEEN '2026-03-02' AND '2026-03-08'"}
      - {ask: "net sales month to date", sql: "SELECT sum(net_sales) FROM t WHERE m = '2026-03'"}
      - {ask: "How many portions of fish and chips went out in 2025?", sql: "SELECT sum(quantity) FROM t WHERE menu_item = 'Fish and Chips' AND y = 2025"}
      - {ask: "lunch sales at canary wharf Q4 2025", sql: "SELECT sum(net_sales) FROM t WHERE daypart = 'Lunch' AND restaurant = 'Canary Wharf' AND q = '2025-Q4'"}
      - {ask: "Number of card transactions in February", sql: "SELECT count(*) FROM t WHERE payment_method = 'Card' AND m = '2026-02'"}
      - {ask: "dessert revenue in Edinbrugh last year", sql: "SELECT sum(net_sales) FROM t WHERE menu_category = 'Desserts' AND city = 'Edinburgh' AND y = 2025"}
      - {ask: "What was turnover on 14 February 2026?", sql: "SELECT sum(net_sales) FROM t WHERE d = '2026-02-14'"}
      - {ask: "How many katsu curries were sold for delivery last year?", sql: "SELECT sum(quantity) FROM t WHERE menu_item = 'Chicken Katsu Curry' AND order_type = 'Delivery' AND y = 2025"}
      - {ask: "total sales of starters plus desserts in Jan 2026", sql: "SELECT sum(net_sales) FROM t WHERE menu_category IN ('Starters', 'Desserts') AND m = '2026-01'"}
      - {ask: "How much was paid by either cash or gift voucher last quarter?", sql: "SELECT sum(net_sales) FROM t WHERE payment_method IN ('Cash', 'Gift Voucher') AND q = '2025-Q4'"}
      - {ask: "Sales last month, leaving out London", sql: "SELECT sum(net_sales) FROM t WHERE city <> 'London' AND m = '2026-02'"}
      - {ask: "2025 net sales without drinks", sql: "SELECT sum(net_sales) FROM t WHERE menu_category <> 'Drinks' AND y = 2025"}
      - {ask: "tips since the start of the year", sql: "SELECT sum(tips) FROM t WHERE y = 2026"}
      - {ask: "February sales for each restaurant", sql: "SELECT restaurant, sum(net_sales) FROM t WHERE m = '2026-02' GROUP BY 1 ORDER BY 1"}
      - {ask: "tips by daypart, 2025", sql: "SELECT daypart, sum(tips) FROM t WHERE y = 2025 GROUP BY 1 ORDER BY 1"}
      - {ask: "How were Bristol's 2025 sales split across order types?", sql: "SELECT order_type, sum(net_sales) FROM t WHERE city = 'Bristol' AND y = 2025 GROUP BY 1 ORDER BY 1"}
      - {ask: "top 5 menu items by quantity last year", sql: "SELECT menu_item, sum(quantity) FROM t WHERE y = 2025 GROUP BY 1 QUALIFY rank() OVER (ORDER BY sum(quantity) DESC) <= 5 ORDER BY 2"}
      - {ask: "Which restaurant had the lowest sales in January?", sql: "SELECT restaurant, sum(net_sales) FROM t WHERE m = '2026-01' GROUP BY 1 QUALIFY rank() OVER (ORDER BY sum(net_sales)) <= 1 ORDER BY 2"}
      - {ask: "Which of the drinks made us the most money in 2025?", sql: "SELECT menu_item, sum(net_sales) FROM t WHERE menu_category = 'Drinks' AND y = 2025 GROUP BY 1 QUALIFY rank() OVER (ORDER BY sum(net_sales) DESC) <= 1 ORDER BY 2"}
      - {ask: "daily sales last week", sql: "SELECT sum(net_sales) FROM t WHERE d BETWEEN '2026-03-02' AND '2026-03-08' GROUP BY d ORDER BY d"}
      - {ask: "Give me the monthly trend of pizza sales for Q3 2025", sql: "SELECT sum(net_sales) FROM t WHERE menu_item = 'Margherita Pizza' AND q = '2025-Q3' GROUP BY m ORDER BY m"}
      - {ask: "transactions per quarter in 2025", sql: "SELECT count(*) FROM t WHERE y = 2025 GROUP BY q ORDER BY q"}
      - {ask: "Were sales in Feb up or down on Jan? Show both.", sql: "SELECT sum(net_sales) FROM t WHERE m IN ('2026-02', '2026-01') GROUP BY m ORDER BY m"}
      - {ask: "Soho sales January 2026 compared with January 2025", sql: "SELECT sum(net_sales) FROM t WHERE restaurant = 'Soho Square' AND m IN ('2026-01', '2025-01') GROUP BY m ORDER BY m"}
      - {ask: "% change in tips from Q3 2025 to Q4 2025", sql: "SELECT 100 * (sum(tips) FILTER (q = '2025-Q4') / sum(tips) FILTER (q = '2025-Q3') - 1) FROM t"}
      - {ask: "dine in vs delivery sales last month", sql: "SELECT order_type, sum(net_sales) FROM t WHERE order_type IN ('Dine In', 'Delivery') AND m = '2026-02' GROUP BY 1 ORDER BY 1"}
      - {ask: "How much did the Leeds restaurant take last month?", not_found: true}
      - {ask: "how many tacos did we sell in 2025", not_found: true}
      - {ask: "What was our food waste in February?", not_found: true}
      - {ask: "sales for christmas eve 2023", not_found: true}
      - {ask: "staff wages at Royal Mile last quarter", not_found: true}
  - name: purchases
    today: 2026-08-21
    date_column: posting_date
    flags: ["--metric", "spend=sum(Net Amount EUR)", "--metric", "savings=sum(Savings EUR)", "--metric", "purchase_orders=count_distinct(PO Number)", "--metric", "average_lead_time=avg(Lead Time Days)"]
    questions:
      - {ask: "What have we spent so far this year?", sql: "SELECT sum(net_amount_eur) FROM t WHERE y = 2026"}
      - {ask: "How much did we pay Ferrowick in 2025?", sql: "SELECT sum(net_amount_eur) FROM t WHERE supplier LIKE 'Ferrowick%' AND y = 2025"}
      - {ask: "marketing travel spend last year", sql: "SELECT sum(net_amount_eur) FROM t WHERE department = 'Marketing' AND category = 'Travel' AND y = 2025"}
      - {ask: "how many POs in July", sql: "SELECT count(DISTINCT po_number) FROM t WHERE m = '2026-07'"}
      - {ask: "R&D spend Q2", sql: "SELECT sum(net_amount_eur) FROM t WHERE department = 'Research & Development' AND q = '2026-Q2'"}
      - {ask: "How much did we save on framework agreements in 2025?", sql: "SELECT sum(savings_eur) FROM t WHERE contract_type = 'Framework Agreement' AND y = 2025"}
      - {ask: "avg lead time for Polyvane Resins in 2025", sql: "SELECT avg(lead_time_days) FROM t WHERE supplier = 'Polyvane Resins' AND y = 2025"}
      - {ask: "Krakow spend, H1 2026", sql: "SELECT sum(net_amount_eur) FROM t WHERE site = 'Kraków' AND q IN ('2026-Q1', '2026-Q2')"}
      - {ask: "What did IT hardware cost us in Munich in 2024?", sql: "SELECT sum(net_amount_eur) FROM t WHERE category = 'IT Hardware' AND site = 'Munich' AND y = 2024"}
      - {ask: "What were the savings on utilities last year? I suspect they're negative.", sql: "SELECT sum(savings_eur) FROM t WHERE category = 'Utilities' AND y = 2025"}
      - {ask: "proffesional services spend last month", sql: "SELECT sum(net_amount_eur) FROM t WHERE category = 'Professional Services' AND m = '2026-07'"}
      - {ask: "How many spot buys did Operations make last quarter?", sql: "SELECT count(DISTINCT po_number) FROM t WHERE contract_type = 'Spot Buy' AND department = 'Operations' AND q = '2026-Q2'"}
      - {ask: "Total expenditure from March through May 2025", sql: "SELECT sum(net_amount_eur) FROM t WHERE m BETWEEN '2025-03' AND '2025-05'"}
      - {ask: "spend with Cartolux and Wrapwell combined in 2025", sql: "SELECT sum(net_amount_eur) FROM t WHERE supplier IN ('Cartolux Packaging', 'Wrapwell Industries') AND y = 2025"}
      - {ask: "How many purchase orders came from Lyon or Milan in Q1 2026?", sql: "SELECT count(DISTINCT po_number) FROM t WHERE site IN ('Lyon', 'Milan') AND q = '2026-Q1'"}
      - {ask: "Last year's spend on everything except raw materials", sql: "SELECT sum(net_amount_eur) FROM t WHERE category <> 'Raw Materials' AND y = 2025"}
      - {ask: "savings in Q2 2026, not counting Rotterdam", sql: "SELECT sum(savings_eur) FROM t WHERE site <> 'Rotterdam' AND q = '2026-Q2'"}
      - {ask: "spend per department for July 2026", sql: "SELECT department, sum(net_amount_eur) FROM t WHERE m = '2026-07' GROUP BY 1 ORDER BY 1"}
      - {ask: "I need average lead time by site for last year", sql: "SELECT site, avg(lead_time_days) FROM t WHERE y = 2025 GROUP BY 1 ORDER BY 1"}
      - {ask: "Break down Finance's 2025 spend by contract type", sql: "SELECT contract_type, sum(net_amount_eur) FROM t WHERE department = 'Finance' AND y = 2025 GROUP BY 1 ORDER BY 1"}
      - {ask: "top 4 vendors by spend this year", sql: "SELECT supplier, sum(net_amount_eur) FROM t WHERE y = 2026 GROUP BY 1 QUALIFY rank() OVER (ORDER BY sum(net_amount_eur) DESC) <= 4 ORDER BY 2"}
      - {ask: "Which supplier had the longest lead time in 2025?", sql: "SELECT supplier, avg(lead_time_days) FROM t WHERE y = 2025 GROUP BY 1 QUALIFY rank() OVER (ORDER BY avg(lead_time_days) DESC) <= 1 ORDER BY 2"}
      - {ask: "What category did we spend least on in Q2 2026?", sql: "SELECT category, sum(net_amount_eur) FROM t WHERE q = '2026-Q2' GROUP BY 1 QUALIFY rank() OVER (ORDER BY sum(net_amount_eur)) <= 1 ORDER BY 2"}
      - {ask: "Who did we buy the most packaging from in 2024, by spend?", sql: "SELECT supplier, sum(net_amount_eur) FROM t WHERE category = 'Packaging' AND y = 2024 GROUP BY 1 QUALIFY rank() OVER (ORDER BY sum(net_amount_eur) DESC) <= 1 ORDER BY 2"}
      - {ask: "monthly spend for last quarter", sql: "SELECT sum(net_amount_eur) FROM t WHERE q = '2026-Q2' GROUP BY m ORDER BY m"}
      - {ask: "Savings quarter by quarter in 2024", sql: "SELECT sum(savings_eur) FROM t WHERE y = 2024 GROUP BY q ORDER BY q"}
      - {ask: "travel spend 2025 v 2024", sql: "SELECT sum(net_amount_eur) FROM t WHERE category = 'Travel' AND y IN (2025, 2024) GROUP BY y ORDER BY y"}
      - {ask: "Compare last month's spend with the month before", sql: "SELECT sum(net_amount_eur) FROM t WHERE m IN ('2026-07', '2026-06') GROUP BY m ORDER BY m"}
      - {ask: "By what percentage did spend change in Q2 2026 against the same quarter last year?", sql: "SELECT 100 * (sum(net_amount_eur) FILTER (q = '2026-Q2') / sum(net_amount_eur) FILTER (q = '2025-Q2') - 1) FROM t"}
      - {ask: "Who spent more in 2025, Marketing or Finance? Give me both figures.", sql: "SELECT department, sum(net_amount_eur) FROM t WHERE department IN ('Marketing', 'Finance') AND y = 2025 GROUP BY 1 ORDER BY 1"}
      - {ask: "How much did we spend with Grimsdale Fabrication last year?", not_found: true}
      - {ask: "spend at the Madrid site in Q2", not_found: true}
      - {ask: "What's the remaining budget for Marketing?", not_found: true}
      - {ask: "purchase orders in 2021", not_found: true}
      - {ask: "How much did we spend on catering in 2025?", not_found: true}
