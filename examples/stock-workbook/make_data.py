"""Build data/stock.xlsx: invented month-end stock counts, under a title as a warehouse would save them."""

import calendar
import random
from datetime import date
from itertools import product
from pathlib import Path

from openpyxl import Workbook

PATH = Path(__file__).parent / "data" / "stock.xlsx"


def main() -> None:
    chance, workbook = random.Random("stock"), Workbook()
    sheet = workbook.worksheets[0]
    sheet.title = "Counts"
    sheet.append(["Month-end stock counts"])
    sheet.append([])
    sheet.append(["Count date", "Warehouse", "Item", "On hand"])
    for month, warehouse, item in product(range(1, 7), ["Leeds", "Lyon"], ["Bolts", "Hinges", "Brackets"]):
        month_end = date(2026, month, calendar.monthrange(2026, month)[1])
        sheet.append([month_end, warehouse, item, 100 + int(chance.random() * 900)])
    PATH.parent.mkdir(exist_ok=True)
    workbook.save(PATH)


if __name__ == "__main__":
    main()
