"""Ten seeded, synthetic tables for the question benchmark. Every company and every figure is invented."""

import csv
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from itertools import product
from pathlib import Path
from random import Random

Row = dict[str, object]


class Draw(Random):
    def one(self, options: str) -> str:
        """One of the comma-separated options; earlier ones are more common."""
        listed = split(options)
        return self.choices(listed, [(rank + 2) ** -0.7 for rank in range(len(listed))])[0]

    def child(self, tree: dict[str, str]) -> tuple[str, str]:
        parent = self.one(", ".join(tree))
        return parent, self.one(tree[parent])

    def amount(self, typical: float) -> float:
        return round(typical * self.lognormvariate(0, 0.5), 2)

    def days(self, first: str, last: str, rows: int) -> list[date]:
        span = calendar(first, last)
        return sorted([span[0], span[-1], *self.choices(span, k=rows - 2)])


def split(options: str) -> list[str]:
    return options.split(", ")


def calendar(first: str, last: str) -> list[date]:
    start = date.fromisoformat(first)
    return [start + timedelta(offset) for offset in range((date.fromisoformat(last) - start).days + 1)]


def companies(stems: str, trades: str) -> str:
    return ", ".join(f"{stem} {trade}" for stem, trade in zip(split(stems), split(trades) * 9, strict=False))


def invoices(draw: Draw) -> Iterator[Row]:
    customers = companies(
        "Brindlewick, Quorvane, Tallowmere, Ostrava Peak, Velmora, Harrowfen, Zentrova, Copperlark, Nimbrel, "
        "Fernhollow, Dravix, Lumacrest, Pellwater, Istrelle, Korrigate, Mossbright, Yarrowby, Selvanta, Thornmoor, "
        "Ulmquay, Wexcombe, Avenlode, Glintfield, Jorvale, Rookhaven, Emberlyn, Calderix, Solquist, Bexmoor, Tindrel",
        "Analytics, Health Group, Logistics Ltd, Media, Robotics Inc, Capital Partners, Labs",
    )
    places = {
        "North America": "United States, Canada",
        "EMEA": "United Kingdom, Germany, France, Netherlands, Spain",
        "APAC": "Australia, Japan, Singapore",
        "LATAM": "Brazil, Mexico",
    }
    prices = {"Starter": 12, "Team": 25, "Business Plus": 44, "Enterprise": 70}
    for number, day in enumerate(draw.days("2024-01-01", "2026-05-18", 4200)):
        region, country = draw.child(places)
        plan, seats = draw.one(", ".join(prices)), draw.randint(3, 90)
        yield {
            "Invoice No": f"INV-{10000 + number}",
            "Invoice Date": day,
            "Customer": draw.one(customers),
            "Region": region,
            "Country": country,
            "Plan": plan,
            "Sales Channel": draw.one("Self-serve, Direct Sales, Reseller"),
            "Status": draw.one("Paid, Paid, Paid, Open, Overdue"),
            "Seats": seats,
            "Discount (USD)": draw.amount(40),
            "Amount (USD)": draw.amount(prices[plan] * seats),
        }


def tills(draw: Draw) -> Iterator[Row]:
    sites = {
        "London": "Camden Lock, Canary Wharf, Soho Square",
        "Manchester": "Northern Quarter, Salford Quays",
        "Edinburgh": "Royal Mile",
        "Bristol": "Harbourside",
    }
    menu = {
        "Mains": "Margherita Pizza, Smash Burger, Chicken Katsu Curry, Fish and Chips, Mushroom Risotto",
        "Drinks": "Flat White, Craft Lager, Fresh Lemonade",
        "Starters": "Garlic Bread, Crispy Calamari, Tomato Soup",
        "Desserts": "Sticky Toffee Pudding, Baked Cheesecake",
    }
    prices = {"Mains": 14, "Drinks": 4.5, "Starters": 7, "Desserts": 7.5}
    for day in draw.days("2025-01-01", "2026-03-10", 6000):
        (city, site), (category, item), quantity = draw.child(sites), draw.child(menu), draw.randint(1, 6)
        yield {
            "business_date": day,
            "restaurant": site,
            "city": city,
            "menu_category": category,
            "menu_item": item,
            "order_type": draw.one("Dine In, Takeaway, Delivery"),
            "daypart": draw.one("Dinner, Lunch, Late Night"),
            "payment_method": draw.one("Card, Mobile Wallet, Cash, Gift Voucher"),
            "quantity": quantity,
            "net_sales": draw.amount(prices[category] * quantity),
            "tips": draw.amount(2),
        }


def purchases(draw: Draw) -> Iterator[Row]:
    suppliers = {
        "Raw Materials": "Ferrowick Steel GmbH, Polyvane Resins, Aldermoss Timber",
        "IT Hardware": "Bytequay Systems, Corvexa Computing Ltd",
        "Professional Services": "Marlstone Advisory LLP, Quillbrook Legal, Tessaly Audit Partners",
        "Packaging": "Cartolux Packaging, Wrapwell Industries",
        "Travel": "Skylarch Travel Management, Roamfield Hotels",
        "Office Supplies": "Inkhaven Stationers, Deskmoor Direct",
        "Utilities": "Voltmere Energy, Clearbeck Water",
    }
    for number, day in enumerate(draw.days("2024-01-01", "2026-08-20", 4000)):
        category, supplier = draw.child(suppliers)
        yield {
            "PO Number": f"PO-{50000 + number}",
            "Posting Date": day,
            "Supplier": supplier,
            "Category": category,
            "Department": draw.one("Operations, Research & Development, Marketing, Finance, Human Resources"),
            "Site": draw.one("Rotterdam, Munich, Lyon, Kraków, Milan"),
            "Contract Type": draw.one("Framework Agreement, Spot Buy, Blanket Order"),
            "Net Amount EUR": draw.amount(2400),
            "Savings EUR": round(draw.gauss(-90 if category == "Utilities" else 110, 120), 2),
            "Lead Time Days": draw.randint(2, 45),
        }


def cloud(draw: Draw) -> Iterator[Row]:
    services = (
        "Virtual Machines, Managed Kubernetes, Object Storage, Relational Database, Data Warehouse, "
        "Content Delivery Network, Serverless Functions, Load Balancer, Message Queue, GPU Instances"
    )
    for day in draw.days("2025-01-01", "2026-07-14", 5500):
        yield {
            "usage_date": day,
            "service": draw.one(services),
            "team": draw.one("Platform, Data Science, Payments, Search, Mobile Apps, Security"),
            "environment": draw.one("production, staging, development, sandbox"),
            "region": draw.one("us-east-1, eu-west-1, us-west-2, ap-southeast-2"),
            "pricing_model": draw.one("On-Demand, Reserved, Spot"),
            "usage_hours": draw.randint(5, 700),
            "credits_usd": draw.amount(9),
            "cost_usd": draw.amount(210),
        }


def stock(draw: Draw) -> Iterator[Row]:
    ranges = {
        "Power Tools": "Cordless Drill 18V, Angle Grinder, Orbital Sander",
        "Safety Gear": "Hard Hat, Nitrile Gloves, Hi-Vis Vest",
        "Fasteners": "Hex Bolt M8, Wood Screw 40mm, Wall Anchor",
        "Electrical": "Extension Lead 10m, LED Floodlight, Junction Box",
    }
    warehouses = {"Dallas": "United States", "Reno": "United States", "Toronto": "Canada", "Monterrey": "Mexico"}
    items = [(group, item) for group, listed in ranges.items() for item in split(listed)]
    costs = {item: draw.amount(18) for _, item in items}
    for day, warehouse, (group, item) in product(calendar("2025-01-05", "2026-09-13")[::7], warehouses, items):
        units = draw.randint(40, 2400)
        yield {
            "Snapshot Date": day,
            "Warehouse": warehouse,
            "Country": warehouses[warehouse],
            "Product Group": group,
            "Product": item,
            "Units On Hand": units,
            "Stock Value": round(units * costs[item], 2),
            "Units Shipped": draw.randint(0, 400),
            "Units Damaged": draw.randint(0, 12),
        }


def tickets(draw: Draw) -> Iterator[Row]:
    accounts = companies(
        "Ashgrove Vale, Borrowmere, Cindervane, Duskwater, Elmsworthy, Foxmarrow, Gildercroft, Hollowpine, Ivorlane, "
        "Juniperra, Kestrelby, Larkmoor, Mirefield, Nettlecombe, Oakhallow, Pinderlux, Quenby Row, Ravelstoke",
        "Insurance, Foods Ltd, Dental Group, Motors, Publishing",
    )
    for number, day in enumerate(draw.days("2025-01-01", "2026-10-20", 6000)):
        yield {
            "Ticket ID": f"T-{200000 + number}",
            "Created": day,
            "Account": draw.one(accounts),
            "Channel": draw.one("Email, Live Chat, Phone, Web Form"),
            "Priority": draw.one("Normal, Low, High, Urgent"),
            "Topic": draw.one("Login Problems, Billing Question, Bug Report, Feature Request, Data Export, Outage"),
            "Queue": draw.one("Tier 1, Tier 2, Escalations"),
            "Language": draw.one("English, Spanish, German, Japanese"),
            "First Response Minutes": round(draw.amount(55)),
            "Resolution Hours": draw.amount(20),
            "CSAT": draw.one("5, 4, 3, 2, 1"),
        }


def bookings(draw: Draw) -> Iterator[Row]:
    hotels = {
        "Lisbon": "Azulmar Riverside Hotel, Casa Telhavela",
        "Barcelona": "Solvenda Beach Resort, Miravent Boutique Hotel",
        "Vienna": "Lindenglanz Palace",
        "Prague": "Vltavia Old Town Inn",
    }
    countries = "United Kingdom, Germany, United States, France, Italy, Brazil, Japan, Sweden, Canada, South Korea"
    for number, day in enumerate(draw.days("2024-01-01", "2026-06-09", 5000)):
        (city, hotel), nights = draw.child(hotels), draw.randint(1, 9)
        yield {
            "booking_id": f"B{700000 + number}",
            "booking_date": day,
            "hotel": hotel,
            "city": city,
            "room_type": draw.one("Standard Double, Deluxe King, Family Room, Junior Suite"),
            "channel": draw.one("Online Travel Agency, Direct Website, Corporate, Walk-in"),
            "guest_country": draw.one(countries),
            "meal_plan": draw.one("Bed and Breakfast, Room Only, Half Board"),
            "nights": nights,
            "guests": draw.randint(1, 4),
            "room_revenue": draw.amount(130 * nights),
            "review_score": draw.randint(5, 10),
        }


def shipments(draw: Draw) -> Iterator[Row]:
    carriers = {
        "Road": "Haulbrook Transport, Redmarl Trucking",
        "Ocean": "Tidewrack Container Lines, Bluefathom Shipping",
        "Air": "Aerovane Cargo, Swiftlark Express",
        "Rail": "Ironmead Intermodal",
    }
    for number, day in enumerate(draw.days("2024-07-01", "2026-11-16", 4800)):
        mode, carrier = draw.child(carriers)
        yield {
            "Shipment Ref": f"SH-{30000 + number}",
            "Ship Date": day,
            "Carrier": carrier,
            "Mode": mode,
            "Origin": draw.one("Hamburg, Antwerp, Gdańsk, Valencia, Genoa"),
            "Destination Country": draw.one("Turkey, Norway, United Kingdom, Greece, Morocco, Finland, Ireland, Egypt"),
            "Commodity": draw.one("Auto Parts, Frozen Food, Consumer Electronics, Textiles, Industrial Chemicals"),
            "Delivery Status": draw.one("On Time, On Time, On Time, Late, Damaged"),
            "Pallets": draw.randint(1, 26),
            "Weight (kg)": round(draw.amount(5200)),
            "Freight Cost (EUR)": draw.amount(4100 if mode == "Air" else 1700),
            "Transit Days": draw.randint(8, 30) if mode == "Ocean" else draw.randint(1, 9),
        }


def orders(draw: Draw) -> Iterator[Row]:
    ranges = {
        "Kitchen": "Cast Iron Skillet, Chef Knife, Pour-Over Kettle",
        "Bedding": "Linen Duvet Cover, Wool Blanket, Feather Pillow",
        "Garden": "Watering Can, Pruning Shears, Bird Feeder",
        "Lighting": "Desk Lamp, Paper Lantern",
    }
    for number, day in enumerate(draw.days("2024-01-01", "2026-04-21", 3000)):
        order: Row = {
            "Order No": f"W{400000 + number}",
            "Order Date": day,
            "Ship Country": draw.one("United Kingdom, Ireland, Germany, Denmark, Belgium, Austria"),
            "Traffic Source": draw.one("Organic Search, Paid Social, Newsletter, Affiliate"),
            "Device": draw.one("Mobile, Desktop, Tablet"),
            "Delivery Option": draw.one("Standard, Express, Click and Collect"),
        }
        for _ in range(draw.randint(1, 3)):
            (department, item), quantity = draw.child(ranges), draw.randint(1, 4)
            total = draw.amount(32 * quantity)
            yield order | {
                "Department": department,
                "Product": item,
                "Qty": quantity,
                "Line Total": total,
                "Refunded": total if draw.random() < 0.12 else 0.0,
            }


def donations(draw: Draw) -> Iterator[Row]:
    places = {"England": "Leeds, Norwich, Plymouth", "Scotland": "Glasgow, Aberdeen", "Wales": "Cardiff, Swansea"}
    for number, day in enumerate(draw.days("2024-01-01", "2026-08-11", 5000)):
        nation, branch = draw.child(places)
        yield {
            "donation_id": f"D{800000 + number}",
            "received_date": day,
            "campaign": draw.one("Clean Water, School Meals, Emergency Relief, Warm Homes, Tree Planting"),
            "donor_type": draw.one("Individual, Company, Foundation, Community Group"),
            "payment_method": draw.one("Direct Debit, Credit Card, Bank Transfer, Cheque"),
            "frequency": draw.one("One-off, Recurring"),
            "nation": nation,
            "branch": branch,
            "amount_gbp": draw.amount(120),
            "processing_fee_gbp": draw.amount(2.5),
        }


TABLES: dict[str, Callable[[Draw], Iterator[Row]]] = {
    table.__name__: table
    for table in (invoices, tills, purchases, cloud, stock, tickets, bookings, shipments, orders, donations)
}


def write_table(name: str, folder: Path) -> Path:
    rows = list(TABLES[name](Draw(name)))
    path = folder / f"{name}.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path
