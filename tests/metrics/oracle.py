"""The same questions answered in plain Python, row by row, sharing no code with the kit."""

import random
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from zoneinfo import ZoneInfo

REGIONS = ["North", "north", "Süd", "O'Hare ?", None]
METRICS = {
    **{agg: {"agg": agg, "column": "amount"} for agg in ("sum", "avg", "min", "max", "median", "count", "last")},
    "rows": {"agg": "count"},
    "buyers": {"agg": "count_distinct", "column": "buyer"},
    "p90": {"agg": "percentile", "percentile": 90, "column": "amount"},
    "net": {"agg": "sum", "expr": "amount * units * (1 - 0.25)"},
    "big": {"agg": "sum", "column": "amount", "filter": "units > 1 OR region = 'North'"},
    "units": {"agg": "sum", "column": "units"},
    "price": {"numerator": "sum", "denominator": "units"},
    "rest": {"expr": "sum - big"},
}


@dataclass
class Row:
    moment: date
    day: date
    region: str | None
    size: int
    buyer: str
    units: int
    amount: Decimal | None


@dataclass
class World:
    rows: list
    time_type: str
    calendar: dict

    @property
    def columns(self):
        kinds = {"region": "text", "size": "integer", "buyer": "text", "units": "integer", "amount": "decimal"}
        return {"moment": self.time_type} | kinds

    @property
    def cells(self):
        return [[getattr(row, name) for name in self.columns] for row in self.rows]


def random_world(chance: random.Random, time_type, row_count, day_count):
    zone = chance.choice(["UTC", "America/Chicago", "Asia/Kolkata", "Pacific/Auckland"])
    calendar = {
        "time_zone": zone,
        "week_start": chance.choice(["monday", "sunday"]),
        "fiscal_year_start": chance.choice([1, 4]),
    }
    days = [date(2023, 11, 2) + timedelta(step) for step in chance.sample(range(500), day_count)]
    rows = []
    for _ in range(row_count):
        day = moment = chance.choice(days)
        if time_type != "date":
            moment = datetime.combine(day, time(chance.choice([0, 3, 23]), chance.choice([0, 59])))
        if time_type == "instant":
            moment = moment.replace(tzinfo=UTC)
            day = moment.astimezone(ZoneInfo(zone)).date()
        amount = None if chance.random() < 0.1 else Decimal(chance.randint(-5000, 99999)) / 100
        labels = chance.choice(REGIONS), chance.randint(1, 2), chance.choice("abcABC")
        rows.append(Row(moment, day, *labels, chance.randint(0, 3), amount))
    return World(rows, time_type, calendar)


def random_question(chance: random.Random, world):
    question = {"metric": chance.choice(list(METRICS)), "where": {}, "where_not": {}}
    if chance.random() < 0.8:
        start = date(2023, 10, 1) + timedelta(chance.randrange(560))
        question["period"] = f"{start}..{start + timedelta(chance.choice([0, 6, 40, 200]))}"
    for key in ("where", "where_not"):
        if chance.random() < 0.35:
            question[key]["region"] = chance.sample(["NORTH", "sud", "o'hare?", "(blank)"], chance.randint(1, 2))
    if chance.random() < 0.2:
        question["where"]["size"] = ["2"]
    question["by"] = chance.sample(["region", "size"], chance.choice([0, 0, 1, 1, 2]))
    if chance.random() < 0.4:
        question["by"].append(chance.choice(["day", "week", "month", "quarter", "year"]))
    if question["by"] and chance.random() < 0.3:
        question[chance.choice(["top", "bottom"])] = 2
    return question


def expected(world, question):
    """The total, and the value of each group that has a matching row. None where there is no figure."""
    start, end = map(date.fromisoformat, question.get("period", "0001-01-01..9999-12-31").split(".."))
    in_period = [row for row in world.rows if start <= row.day <= end]
    matching = [row for row in in_period if _matches(row, question)]
    grain = next((name for name in question["by"] if name not in ("region", "size")), None)

    def labels(row):
        return tuple(_label(world, row, name) for name in question["by"])

    def figure(rows, surroundings):
        if question["metric"] != "last":
            return _value(question["metric"], rows) if surroundings else None
        snapshot = _snapshot(surroundings, world.time_type, everything=world.rows)
        return _value("sum", [row for row in rows if snapshot(row)]) if snapshot else None

    groups = {}
    for key in {labels(row) for row in matching} if question["by"] else ():
        surroundings = [row for row in in_period if not grain or _label(world, row, grain) == key[-1]]
        groups[key] = figure([row for row in matching if labels(row) == key], surroundings)
    return figure(matching, in_period), groups


def _snapshot(rows, time_type, everything):
    filled = [row for row in rows if row.amount is not None]
    if not filled:
        return None
    latest = max(filled, key=lambda row: row.moment)
    stamps = {(row.region, row.size, row.moment) for row in everything if row.day == latest.day}
    repeats = len(stamps) > len({stamp[:2] for stamp in stamps})
    return lambda row: row.moment == latest.moment if repeats else row.day == latest.day


def _matches(row, question):
    spelled = {"North": "NORTH", "north": "NORTH", "Süd": "sud", "O'Hare ?": "o'hare?", None: "(blank)"}
    own = {"region": spelled[row.region], "size": str(row.size)}
    wanted = all(own[name] in values for name, values in question["where"].items())
    return wanted and not any(own[name] in values for name, values in question["where_not"].items())


def _label(world, row, name):
    day, fiscal = row.day, world.calendar["fiscal_year_start"] == 4
    year = f"FY{day.year + (day.month >= 4)}" if fiscal else str(day.year)
    back = day.isoweekday() % 7 if world.calendar["week_start"] == "sunday" else day.weekday()
    return {
        "region": row.region,
        "size": str(row.size),
        "day": str(day),
        "week": str(day - timedelta(back)),
        "month": str(day)[:7],
        "quarter": f"{year}-Q{(day.month - (4 if fiscal else 1)) % 12 // 3 + 1}",
        "year": year,
    }[name]


def _value(metric, rows):
    filled = [row for row in rows if row.amount is not None]
    amounts = sorted(Fraction(row.amount) for row in filled)
    total = sum(amounts) if amounts or not rows else None
    big = sum(Fraction(row.amount) for row in filled if row.units > 1 or row.region == "North")
    units = sum(row.units for row in rows)
    return {
        "sum": total,
        "avg": total / len(amounts) if amounts else None,
        "min": min(amounts, default=None),
        "max": max(amounts, default=None),
        "median": _percentile(amounts, Fraction(1, 2)),
        "p90": _percentile(amounts, Fraction(9, 10)),
        "count": len(amounts),
        "rows": len(rows),
        "buyers": len({row.buyer for row in rows}),
        "net": None if total is None else sum(Fraction(row.amount) * row.units * 3 / 4 for row in filled),
        "big": big,
        "units": units,
        "price": total / units if total is not None and units else None,
        "rest": None if total is None else total - big,
    }[metric]


def _percentile(amounts, fraction):
    if not amounts:
        return None
    below, part = divmod((len(amounts) - 1) * fraction, 1)
    return amounts[below] + part * (amounts[min(below + 1, len(amounts) - 1)] - amounts[below])
