"""Invented sales for the demo. The same day always gives the same file."""

import csv
import io
import random
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from itertools import count

FILE = "data/synthetic_orders.csv"
_DAYS = 540
_PRICES = {"Widget": "24.50", "Gadget": "61.00", "Gizmo": "129.90", "Sprocket": "8.75"}
_REGIONS = {"Americas": 5, "EMEA": 4, "APAC": 3}
_CHANNELS = {"Online": 5, "Retail": 3, "Partner": 2}


def synthetic_orders(last_day: date) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["order_id", "order_date", "region", "channel", "product", "quantity", "amount"])
    writer.writerows([f"DEMO-{number}", *order] for number, order in zip(count(10_001), _orders(last_day)))
    return text.getvalue().encode()


def _orders(last_day: date) -> Iterator[list[object]]:
    chance = random.Random(7)
    for age in reversed(range(_DAYS)):
        for _ in range(chance.randint(6, 12) + (_DAYS - age) // 100):
            region, channel = (chance.choices(list(odds), list(odds.values()))[0] for odds in (_REGIONS, _CHANNELS))
            product, quantity = chance.choice(list(_PRICES)), chance.randint(1, 12)
            amount = Decimal(_PRICES[product]) * quantity
            yield [last_day - timedelta(age), region, channel, product, quantity, f"${amount}"]
