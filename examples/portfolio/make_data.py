"""Build data/portfolio.sqlite from data/seed.sql and a seeded year of invented prices."""

import random
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

DATA = Path(__file__).parent / "data"
LAST_SESSION = date(2026, 6, 30)
LAST_CLOSES = {
    "VOLT.SYN": 187.42,
    "MOSS.SYN": 411.65,
    "PEAR.SYN": 243.18,
    "HEAL.SYN": 146.07,
    "DOSE.SYN": 58.94,
    "GENE.SYN": 36.52,
    "GUST.SYN": 27.81,
    "RIGS.SYN": 52.36,
    "PIPE.SYN": 39.73,
    "LEND.SYN": 48.29,
    "SURE.SYN": 131.84,
    "COIN.SYN": 102.56,
}


def prices(ticker: str, sector: str) -> Iterator[tuple[str, str, float]]:
    """Walked backward from the last close. A sector's securities share part of each move, so they correlate."""
    market, peers, own = random.Random("market"), random.Random(sector), random.Random(ticker)
    close = LAST_CLOSES[ticker]
    for days_back in range(366):
        day = LAST_SESSION - timedelta(days_back)
        if day.weekday() < 5:
            yield ticker, day.isoformat(), round(close, 2)
            close /= 1 + (market.random() - 0.5) / 70 + (peers.random() - 0.5) / 40 + (own.random() - 0.5) / 50


def main() -> None:
    path = DATA / "portfolio.sqlite"
    path.unlink(missing_ok=True)
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript((DATA / "seed.sql").read_text("utf-8"))
        for ticker, sector in database.execute("SELECT ticker, sector FROM securities").fetchall():
            database.executemany("INSERT INTO prices VALUES (?, ?, ?)", prices(ticker, sector))


if __name__ == "__main__":
    main()
