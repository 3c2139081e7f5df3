"""Build data/billing.sqlite: invented daily cloud charges, and the team that owns each account."""

import random
import sqlite3
from contextlib import closing
from datetime import date, timedelta
from itertools import product
from pathlib import Path

PATH = Path(__file__).parent / "data" / "billing.sqlite"
SCHEMA = """
CREATE TABLE accounts (id INTEGER PRIMARY KEY, team TEXT NOT NULL);
CREATE TABLE charges (day DATE NOT NULL, account_id INTEGER REFERENCES accounts, service TEXT, cost DECIMAL(12, 2));
INSERT INTO accounts VALUES (1, 'Platform'), (2, 'Platform'), (3, 'Analytics');
"""
DAILY_COST = {"Compute": 310, "Storage": 85, "Network": 40}


def main() -> None:
    chance = random.Random("billing")
    days = [(date(2026, 1, 1) + timedelta(offset)).isoformat() for offset in range(181)]
    charges = [
        (day, account, service, round(DAILY_COST[service] * (0.5 + chance.random()), 2))
        for day, account, service in product(days, [1, 2, 3], DAILY_COST)
    ]
    PATH.parent.mkdir(exist_ok=True)
    PATH.unlink(missing_ok=True)
    with closing(sqlite3.connect(PATH)) as database, database:
        database.executescript(SCHEMA)
        database.executemany("INSERT INTO charges VALUES (?, ?, ?, ?)", charges)


if __name__ == "__main__":
    main()
