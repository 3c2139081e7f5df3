# For practice.
# The questions and their SQL are model-written, with no sight of the agent's code or answers. See run.py for the form.
version: 1
tables:
  - name: tickets
    today: 2026-10-21
    date_column: created
    flags: ["--metric", "tickets=count_distinct(Ticket ID)", "--metric", "first_response_time=avg(First Response Minutes)", "--metric", "resolution_time=avg(Resolution Hours)", "--metric", "csat=avg(CSAT)"]
    questions:
      - {ask: "How many tickets came in last week?", sql: "SELECT count(DISTINCT ticket_id) FROM t WHERE d BETWEEN '2026-10-12' AND '2026-10-18'"}
      - {ask: "csat september", sql: "SELECT avg(csat) FROM t WHERE m = '2026-09'"}
      - {ask: "urgent tickets in Q3", sql: "SELECT count(DISTINCT ticket_id) FROM t WHERE priority = 'Urgent' AND q = '2026-Q3'"}
      - {ask: "How long did it take us to resolve bug reports last month, on average?", sql: "SELECT avg(resolution_hours) FROM t WHERE topic = 'Bug Report' AND m = '2026-09'"}
      - {ask: "first response time on chat this year", sql: "SELECT avg(first_response_minutes) FROM t WHERE channel = 'Live Chat' AND y = 2026"}
      - {ask: "I've got a review with Borrowmere tomorrow, how many tickets did they open in 2025?", sql: "SELECT count(DISTINCT ticket_id) FROM t WHERE account LIKE 'Borrowmere%' AND y = 2025"}
      - {ask: "What was customer satisfaction for Tier 2 in Q2 2026?", sql: "SELECT avg(csat) FROM t WHERE queue = 'Tier 2' AND q = '2026-Q2'"}
      - {ask: "high priority email tickets last year", sql: "SELECT count(DISTINCT ticket_id) FROM t WHERE priority = 'High' AND channel = 'Email' AND y = 2025"}
      - {ask: "How many login tickets did we get in Spanish in H1 2026?", sql: "SELECT count(DISTINCT ticket_id) FROM t WHERE topic = 'Login Problems' AND _language = 'Spanish' AND q IN ('2026-Q1', '2026-Q2')"}
      - {ask: "resoluton time for escalations, august 2026", sql: "SELECT avg(resolution_hours) FROM t WHERE queue = 'Escalations' AND m = '2026-08'"}
      - {ask: "ticket volume so far this month", sql: "SELECT count(DISTINCT ticket_id) FROM t WHERE m = '2026-10'"}
      - {ask: "How many feature requests have we ever had?", sql: "SELECT count(DISTINCT ticket_id) FROM t WHERE topic = 'Feature Request'"}
      - {ask: "How quickly did we first respond to outages in 2025?", sql: "SELECT avg(first_response_minutes) FROM t WHERE topic = 'Outage' AND y = 2025"}
      - {ask: "How many tickets were either high or urgent in September?", sql: "SELECT count(DISTINCT ticket_id) FROM t WHERE priority IN ('High', 'Urgent') AND m = '2026-09'"}
      - {ask: "German and Japanese tickets together, last quarter", sql: "SELECT count(DISTINCT ticket_id) FROM t WHERE _language IN ('German', 'Japanese') AND q = '2026-Q3'"}
      - {ask: "CSAT in 2025 if you ignore billing questions", sql: "SELECT avg(csat) FROM t WHERE topic <> 'Billing Question' AND y = 2025"}
      - {ask: "tickets last month that weren't in English", sql: "SELECT count(DISTINCT ticket_id) FROM t WHERE _language <> 'English' AND m = '2026-09'"}
      - {ask: "tickets by channel for Q3 2026", sql: "SELECT channel, count(DISTINCT ticket_id) FROM t WHERE q = '2026-Q3' GROUP BY 1 ORDER BY 1"}
      - {ask: "What's the resolution time for each priority this year?", sql: "SELECT priority, avg(resolution_hours) FROM t WHERE y = 2026 GROUP BY 1 ORDER BY 1"}
      - {ask: "Phone tickets in 2025, broken out by queue", sql: "SELECT queue, count(DISTINCT ticket_id) FROM t WHERE channel = 'Phone' AND y = 2025 GROUP BY 1 ORDER BY 1"}
      - {ask: "Which five accounts raised the most tickets in 2025?", sql: "SELECT account, count(DISTINCT ticket_id) FROM t WHERE y = 2025 GROUP BY 1 QUALIFY rank() OVER (ORDER BY count(DISTINCT ticket_id) DESC) <= 5 ORDER BY 2"}
      - {ask: "topic with the worst csat last quarter", sql: "SELECT topic, avg(csat) FROM t WHERE q = '2026-Q3' GROUP BY 1 QUALIFY rank() OVER (ORDER BY avg(csat)) <= 1 ORDER BY 2"}
      - {ask: "Which channel had the slowest first response in 2025?", sql: "SELECT channel, avg(first_response_minutes) FROM t WHERE y = 2025 GROUP BY 1 QUALIFY rank() OVER (ORDER BY avg(first_response_minutes) DESC) <= 1 ORDER BY 2"}
      - {ask: "tickets per month, June to September 2026", sql: "SELECT count(DISTINCT ticket_id) FROM t WHERE m BETWEEN '2026-06' AND '2026-09' GROUP BY m ORDER BY m"}
      - {ask: "How did CSAT move through 2025, by quarter?", sql: "SELECT avg(csat) FROM t WHERE y = 2025 GROUP BY q ORDER BY q"}
      - {ask: "busiest month for tickets in 2025", sql: "SELECT count(DISTINCT ticket_id) FROM t WHERE y = 2025 GROUP BY m ORDER BY 1 DESC LIMIT 1"}
      - {ask: "September ticket count against August", sql: "SELECT count(DISTINCT ticket_id) FROM t WHERE m IN ('2026-09', '2026-08') GROUP BY m ORDER BY m"}
      - {ask: "first response time Q3 2026 vs Q3 2025", sql: "SELECT avg(first_response_minutes) FROM t WHERE q IN ('2026-Q3', '2025-Q3') GROUP BY q ORDER BY q"}
      - {ask: "In percent, how much did web form tickets change between Q1 2026 and Q2 2026?", sql: "SELECT 100 * (count(DISTINCT ticket_id) FILTER (q = '2026-Q2') / count(DISTINCT ticket_id) FILTER (q = '2026-Q1') - 1) FROM t WHERE channel = 'Web Form'"}
      - {ask: "Compare Tier 1 and Tier 2 resolution times for last month", sql: "SELECT queue, avg(resolution_hours) FROM t WHERE queue IN ('Tier 1', 'Tier 2') AND m = '2026-09' GROUP BY 1 ORDER BY 1"}
      - {ask: "How many tickets came through WhatsApp last month?", not_found: true}
      - {ask: "What's our NPS this quarter?", not_found: true}
      - {ask: "tickets in french in 2025", not_found: true}
      - {ask: "How many tickets did we get in June 2024?", not_found: true}
      - {ask: "cost per ticket last year", not_found: true}
  - name: bookings
    today: 2026-06-10
    date_column: booking_date
    flags: []
    questions:
      - {ask: "room revenue in May", sql: "SELECT sum(room_revenue) FROM t WHERE m = '2026-05'"}
      - {ask: "How many reservations did we get last week?", sql: "SELECT count(DISTINCT booking_id) FROM t WHERE d BETWEEN '2026-06-01' AND '2026-06-07'"}
      - {ask: "How much did Solvenda earn in 2025?", sql: "SELECT sum(room_revenue) FROM t WHERE hotel LIKE 'Solvenda%' AND y = 2025"}
      - {ask: "nights booked in Lisbon last quarter", sql: "SELECT sum(nights) FROM t WHERE city = 'Lisbon' AND q = '2026-Q1'"}
      - {ask: "What's the average review score at the Lindenglanz this year?", sql: "SELECT avg(review_score) FROM t WHERE hotel = 'Lindenglanz Palace' AND y = 2026"}
      - {ask: "How many guests from Japan did we have in 2024?", sql: "SELECT sum(guests) FROM t WHERE guest_country = 'Japan' AND y = 2024"}
      - {ask: "junior suite revenue barcelona 2025", sql: "SELECT sum(room_revenue) FROM t WHERE room_type = 'Junior Suite' AND city = 'Barcelona' AND y = 2025"}
      - {ask: "Sorry to bother you, but how many walk-ins booked in Q4 2025? Just the number of bookings.", sql: "SELECT count(DISTINCT booking_id) FROM t WHERE channel = 'Walk-in' AND q = '2025-Q4'"}
      - {ask: "half board bookings in Prauge last year", sql: "SELECT count(DISTINCT booking_id) FROM t WHERE meal_plan = 'Half Board' AND city = 'Prague' AND y = 2025"}
      - {ask: "revenue through our direct website, year to date", sql: "SELECT sum(room_revenue) FROM t WHERE channel = 'Direct Website' AND y = 2026"}
      - {ask: "How did guests rate the family rooms in 2025?", sql: "SELECT avg(review_score) FROM t WHERE room_type = 'Family Room' AND y = 2025"}
      - {ask: "Revenue from German guests in April 2026", sql: "SELECT sum(room_revenue) FROM t WHERE guest_country = 'Germany' AND m = '2026-04'"}
      - {ask: "room nights from June 1 to August 31 2025", sql: "SELECT sum(nights) FROM t WHERE d BETWEEN '2025-06-01' AND '2025-08-31'"}
      - {ask: "What did Vienna and Prague make between them last month?", sql: "SELECT sum(room_revenue) FROM t WHERE city IN ('Vienna', 'Prague') AND m = '2026-05'"}
      - {ask: "2025 bookings where the guest was from Italy or France", sql: "SELECT count(DISTINCT booking_id) FROM t WHERE guest_country IN ('Italy', 'France') AND y = 2025"}
      - {ask: "Q1 2026 revenue, online travel agencies excluded", sql: "SELECT sum(room_revenue) FROM t WHERE channel <> 'Online Travel Agency' AND q = '2026-Q1'"}
      - {ask: "nights in 2025 for all room types besides standard double", sql: "SELECT sum(nights) FROM t WHERE room_type <> 'Standard Double' AND y = 2025"}
      - {ask: "revenue per hotel last month", sql: "SELECT hotel, sum(room_revenue) FROM t WHERE m = '2026-05' GROUP BY 1 ORDER BY 1"}
      - {ask: "What's the breakdown of 2025 bookings by meal plan?", sql: "SELECT meal_plan, count(DISTINCT booking_id) FROM t WHERE y = 2025 GROUP BY 1 ORDER BY 1"}
      - {ask: "Azulmar nights by channel in 2024", sql: "SELECT channel, sum(nights) FROM t WHERE hotel LIKE 'Azulmar%' AND y = 2024 GROUP BY 1 ORDER BY 1"}
      - {ask: "top 3 guest countries by revenue last year", sql: "SELECT guest_country, sum(room_revenue) FROM t WHERE y = 2025 GROUP BY 1 QUALIFY rank() OVER (ORDER BY sum(room_revenue) DESC) <= 3 ORDER BY 2"}
      - {ask: "Which hotel got the best reviews in 2025?", sql: "SELECT hotel, avg(review_score) FROM t WHERE y = 2025 GROUP BY 1 QUALIFY rank() OVER (ORDER BY avg(review_score) DESC) <= 1 ORDER BY 2"}
      - {ask: "room type with the fewest bookings in Q1 2026?", sql: "SELECT room_type, count(DISTINCT booking_id) FROM t WHERE q = '2026-Q1' GROUP BY 1 QUALIFY rank() OVER (ORDER BY count(DISTINCT booking_id)) <= 1 ORDER BY 2"}
      - {ask: "Plot out bookings for each month from Jan to May 2026", sql: "SELECT count(DISTINCT booking_id) FROM t WHERE m BETWEEN '2026-01' AND '2026-05' GROUP BY m ORDER BY m"}
      - {ask: "Casa Telhavela revenue by quarter for 2025", sql: "SELECT sum(room_revenue) FROM t WHERE hotel = 'Casa Telhavela' AND y = 2025 GROUP BY q ORDER BY q"}
      - {ask: "Which quarter of 2024 brought in the most revenue?", sql: "SELECT sum(room_revenue) FROM t WHERE y = 2024 GROUP BY q ORDER BY 1 DESC LIMIT 1"}
      - {ask: "May revenue this year next to May last year", sql: "SELECT sum(room_revenue) FROM t WHERE m IN ('2026-05', '2025-05') GROUP BY m ORDER BY m"}
      - {ask: "guests 2024 vs 2025", sql: "SELECT sum(guests) FROM t WHERE y IN (2024, 2025) GROUP BY y ORDER BY y"}
      - {ask: "What was the % growth in corporate revenue in 2025 versus the year before?", sql: "SELECT 100 * (sum(room_revenue) FILTER (y = 2025) / sum(room_revenue) FILTER (y = 2024) - 1) FROM t WHERE channel = 'Corporate'"}
      - {ask: "Lisbon against Barcelona on bookings, last quarter", sql: "SELECT city, count(DISTINCT booking_id) FROM t WHERE city IN ('Lisbon', 'Barcelona') AND q = '2026-Q1' GROUP BY 1 ORDER BY 1"}
      - {ask: "What was occupancy in May?", not_found: true}
      - {ask: "revenue for our Rome hotel last year", not_found: true}
      - {ask: "How many cancellations did we have last month?", not_found: true}
      - {ask: "bookings in March 2023", not_found: true}
      - {ask: "How many nights did we sell in the penthouse in 2025?", not_found: true}
  - name: shipments
    today: 2026-11-17
    date_column: ship_date
    flags: ["--metric", "freight_cost=sum(Freight Cost (EUR))", "--metric", "shipments=count_distinct(Shipment Ref)", "--metric", "weight_kg=sum(Weight (kg))", "--metric", "pallets=sum(Pallets)", "--metric", "average_transit_days=avg(Transit Days)"]
    questions:
      - {ask: "What did we spend on freight in October?", sql: "SELECT sum(freight_cost_eur) FROM t WHERE m = '2026-10'"}
      - {ask: "late shipments last quarter", sql: "SELECT count(DISTINCT shipment_ref) FROM t WHERE delivery_status = 'Late' AND q = '2026-Q3'"}
      - {ask: "How many pallets did we send to Norway in 2025?", sql: "SELECT sum(pallets) FROM t WHERE destination_country = 'Norway' AND y = 2025"}
      - {ask: "How much have we paid Tidewrack this year?", sql: "SELECT sum(freight_cost_eur) FROM t WHERE carrier LIKE 'Tidewrack%' AND y = 2026"}
      - {ask: "avg transit time ocean 2025", sql: "SELECT avg(transit_days) FROM t WHERE _mode = 'Ocean' AND y = 2025"}
      - {ask: "How many kilos of frozen food did we move in Q2 2026?", sql: "SELECT sum(weight_kg) FROM t WHERE commodity = 'Frozen Food' AND q = '2026-Q2'"}
      - {ask: "shipments from Hamburg to Turkey last year", sql: "SELECT count(DISTINCT shipment_ref) FROM t WHERE origin = 'Hamburg' AND destination_country = 'Turkey' AND y = 2025"}
      - {ask: "Can you check air freight cost out of Gdansk for H1 2026? Thanks", sql: "SELECT sum(freight_cost_eur) FROM t WHERE _mode = 'Air' AND origin = 'Gdańsk' AND q IN ('2026-Q1', '2026-Q2')"}
      - {ask: "how many loads went out last week", sql: "SELECT count(DISTINCT shipment_ref) FROM t WHERE d BETWEEN '2026-11-09' AND '2026-11-15'"}
      - {ask: "frieght cost to Morroco in september", sql: "SELECT sum(freight_cost_eur) FROM t WHERE destination_country = 'Morocco' AND m = '2026-09'"}
      - {ask: "How long did Haulbrook take in transit on average last quarter?", sql: "SELECT avg(transit_days) FROM t WHERE carrier = 'Haulbrook Transport' AND q = '2026-Q3'"}
      - {ask: "electronics pallets since 1 August 2026", sql: "SELECT sum(pallets) FROM t WHERE commodity = 'Consumer Electronics' AND d >= '2026-08-01'"}
      - {ask: "How many shipments arrived damaged in total?", sql: "SELECT count(DISTINCT shipment_ref) FROM t WHERE delivery_status = 'Damaged'"}
      - {ask: "Total weight shipped by road or rail in October 2026", sql: "SELECT sum(weight_kg) FROM t WHERE _mode IN ('Road', 'Rail') AND m = '2026-10'"}
      - {ask: "What's the combined shipping cost to Greece and Egypt for 2025?", sql: "SELECT sum(freight_cost_eur) FROM t WHERE destination_country IN ('Greece', 'Egypt') AND y = 2025"}
      - {ask: "freight cost last month minus anything sent by air", sql: "SELECT sum(freight_cost_eur) FROM t WHERE _mode <> 'Air' AND m = '2026-10'"}
      - {ask: "How many shipments in 2025 were not on time?", sql: "SELECT count(DISTINCT shipment_ref) FROM t WHERE delivery_status <> 'On Time' AND y = 2025"}
      - {ask: "freight cost by mode, Q3", sql: "SELECT _mode, sum(freight_cost_eur) FROM t WHERE q = '2026-Q3' GROUP BY 1 ORDER BY 1"}
      - {ask: "How many pallets left each origin last month?", sql: "SELECT origin, sum(pallets) FROM t WHERE m = '2026-10' GROUP BY 1 ORDER BY 1"}
      - {ask: "Redmarl shipments by delivery status for 2025", sql: "SELECT delivery_status, count(DISTINCT shipment_ref) FROM t WHERE carrier = 'Redmarl Trucking' AND y = 2025 GROUP BY 1 ORDER BY 1"}
      - {ask: "Rank our top 3 carriers on cost for this year", sql: "SELECT carrier, sum(freight_cost_eur) FROM t WHERE y = 2026 GROUP BY 1 QUALIFY rank() OVER (ORDER BY sum(freight_cost_eur) DESC) <= 3 ORDER BY 2"}
      - {ask: "Which carrier had the most late shipments in 2025?", sql: "SELECT carrier, count(DISTINCT shipment_ref) FROM t WHERE delivery_status = 'Late' AND y = 2025 GROUP BY 1 QUALIFY rank() OVER (ORDER BY count(DISTINCT shipment_ref) DESC) <= 1 ORDER BY 2"}
      - {ask: "two smallest destinations by weight last year", sql: "SELECT destination_country, sum(weight_kg) FROM t WHERE y = 2025 GROUP BY 1 QUALIFY rank() OVER (ORDER BY sum(weight_kg)) <= 2 ORDER BY 2"}
      - {ask: "Which mode was fastest in Q3 2026?", sql: "SELECT _mode, avg(transit_days) FROM t WHERE q = '2026-Q3' GROUP BY 1 QUALIFY rank() OVER (ORDER BY avg(transit_days)) <= 1 ORDER BY 2"}
      - {ask: "shipments month on month, July through October 2026, just the counts", sql: "SELECT count(DISTINCT shipment_ref) FROM t WHERE m BETWEEN '2026-07' AND '2026-10' GROUP BY m ORDER BY m"}
      - {ask: "textile freight costs for every quarter of 2025", sql: "SELECT sum(freight_cost_eur) FROM t WHERE commodity = 'Textiles' AND y = 2025 GROUP BY q ORDER BY q"}
      - {ask: "Put October's freight cost next to September's", sql: "SELECT sum(freight_cost_eur) FROM t WHERE m IN ('2026-10', '2026-09') GROUP BY m ORDER BY m"}
      - {ask: "pallets from Antwerp, Q3 2026 compared with Q3 2025", sql: "SELECT sum(pallets) FROM t WHERE origin = 'Antwerp' AND q IN ('2026-Q3', '2025-Q3') GROUP BY q ORDER BY q"}
      - {ask: "How much did weight go up or down in Q3 2026 from Q2 2026, as a percentage?", sql: "SELECT 100 * (sum(weight_kg) FILTER (q = '2026-Q3') / sum(weight_kg) FILTER (q = '2026-Q2') - 1) FROM t"}
      - {ask: "Aerovane vs Swiftlark freight cost 2025", sql: "SELECT carrier, sum(freight_cost_eur) FROM t WHERE carrier IN ('Aerovane Cargo', 'Swiftlark Express') AND y = 2025 GROUP BY 1 ORDER BY 1"}
      - {ask: "How many shipments went to Argentina this year?", not_found: true}
      - {ask: "What were our CO2 emissions last quarter?", not_found: true}
      - {ask: "freight cost in February 2024", not_found: true}
      - {ask: "customs duty paid on shipments to Turkey in 2025", not_found: true}
      - {ask: "How many pallets did Stormgate Haulage carry last month?", not_found: true}
