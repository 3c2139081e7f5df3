"""Measures the kit beside its peers and prints Markdown tables. The method is in docs/performance.md.

python benchmarks/speed                           # everything
python benchmarks/speed race csv --rows 1000000   # some parts, at one size
"""

import argparse
import asyncio
import time
from collections.abc import Callable
from pathlib import Path

import psutil
from commands import time_commands
from loading import load_csv, load_workbook, whole_query
from orders import Orders
from postgres import on_postgres
from race import listing_bytes, race

_SIZES = [10_000, 1_000_000, 10_000_000]


def _listing(orders: Orders) -> None:
    print(f"The tool listing for ten columns is {asyncio.run(listing_bytes(orders)):,} bytes (under 4,000).\n")


def _busy_seconds() -> float:
    """The CPU time that the machine has spent on anything but this benchmark, give or take a constant."""
    machine, own = psutil.cpu_times(), psutil.Process().cpu_times()
    return machine.user + machine.system - (own.user + own.system + own.children_user + own.children_system)


def main() -> None:
    parts: dict[str, tuple[Callable[[Orders], None], list[int]]] = {
        "race": (lambda orders: asyncio.run(race(orders)), _SIZES),
        "csv": (load_csv, _SIZES[1:]),
        "workbook": (load_workbook, [100_000]),
        "query": (whole_query, [1_000_000]),
        "listing": (_listing, [10_000]),
        "commands": (time_commands, [1_000_000]),
        "postgres": (lambda orders: on_postgres(orders, options.postgres), [1_000_000]),
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(parts)}. Default: all.")
    parser.add_argument("--rows", type=int, nargs="+", help="In place of each part's own sizes.")
    parser.add_argument("--postgres", metavar="URL", help="An empty database to work in. Without it, no such part.")
    parser.add_argument("--work", type=Path, default=Path("build/speed"), help="Keeps the peers and data (8 GB).")
    options = parser.parse_args()
    if not options.postgres:
        del parts["postgres"]
    if unknown := set(options.parts) - parts.keys():
        parser.error(f"Cannot run {min(unknown)}. Choose from {', '.join(parts)}; postgres needs --postgres URL.")
    for name in options.parts or parts:
        measure, sizes = parts[name]
        for rows in options.rows or sizes:
            began, busy = time.monotonic(), _busy_seconds()
            measure(Orders(options.work.resolve(), rows))
            others = max(_busy_seconds() - busy, 0) / (time.monotonic() - began)
            print(f"Other processes used {others:.2f} cores; load average {psutil.getloadavg()[0]:.1f}.\n", flush=True)


if __name__ == "__main__":
    main()
