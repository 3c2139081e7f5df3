"""Small projects for the tests of tools, the server and `check`."""

import json
import textwrap

import yaml

from grounding_kit import Project

ORDERS = """\
date,region,customer,amount
2026-01-05,EMEA,Nordlicht,100.10
2026-01-20,APAC,Kaiyo,40
2026-02-05,EMEA,Nordlicht,200.20
2026-02-28,APAC,Sakura,7000
"""
CONFIG = {
    "version": 1,
    "name": "sales",
    "sources": {
        "orders": {
            "adapter": "csv",
            "location": "orders.csv",
            "time": "date",
            "columns": {"date": {"type": "date"}, "region": {}, "customer": {}, "amount": {"type": "decimal"}},
            "dimensions": {"region": {"column": "region"}, "customer": {"column": "customer"}},
        }
    },
    "metrics": {"revenue": {"agg": "sum", "column": "amount", "unit": "USD"}},
}
PREAMBLE = """\
from grounding_kit import Caller, Payload, Project, tool

STAMP = {"as_of": "2026-03-01", "data_source": "ledger"}
"""
TRADE = '''
@tool(read_only=False, allowed={"ticker": ["ACME"]}, approve_above={"quantity * price": 100_000})
def trade(ticker: str, quantity: int, price: float, project: Project):
    """Records a trade."""
    with open(project.root / "trades.txt", "a") as trades:
        trades.write(f"{quantity}\\n")
    return STAMP
'''


def make_project(folder, tools="", orders=ORDERS, **settings):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "orders.csv").write_text(orders, "utf-8")
    (folder / "tools.py").write_text(PREAMBLE + textwrap.dedent(tools), "utf-8")
    (folder / "grounding.yaml").write_text(yaml.safe_dump(CONFIG | settings, sort_keys=False), "utf-8")
    return Project.open(folder)


def trades_in(project):
    path = project.root / "trades.txt"
    return path.read_text().split() if path.exists() else []


def audit_of(project):
    return [json.loads(line) for line in (project.state / "audit.jsonl").read_text().splitlines()]
