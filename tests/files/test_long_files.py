"""A long file is typed in one pass where it can be. Whatever it holds, the outcome is that of the usual stages."""

import random
import sys
from datetime import date, timedelta

import pytest

from grounding_kit.errors import GroundingError
from grounding_kit.secrets import Environment
from grounding_kit.sources import progress
from grounding_kit.sources.source import Source, inspect_source
from grounding_kit.sources.spec import Hints, SourceContext
from grounding_kit.sources.tables import excerpts, stream

ROWS, UNSEEN = 1500, 700
"""The second is a row that no excerpt holds."""
HEADER = ["order", "date", "region", "zip", "paid", "note", "units", "amount"]
STYLES = {
    "plain": (",", "{:%Y-%m-%d}", "{:.2f}".format),
    "moments": ("\t", "{:%Y-%m-%d}T10:30:00", "{:.2f}".format),
    "zoned": ("|", "{:%Y-%m-%d} 23:30:00+02:00", "{:.3f}".format),
    "american": (",", "{0.month}/{0.day}/{0.year} 9:05", '"{:,.2f}"'.format),
    "european": (";", "{:%d.%m.%Y}", lambda amount: f"{amount:,.2f}".translate(str.maketrans(",.", ".,"))),
}
ODD_CELLS = {
    "order": ["", "# exported", "Total", " A7 ", '="007"', "order"],
    "date": [
        "",
        "n/a",
        "2025-02-30",
        "31/31/2025",
        "30.02.2025",
        "0001-01-01",
        "2025-03",
        "2025-01-05 24:00:00",
        "Sum",
    ],
    "region": ["", "NULL", "North\u00a0", "North Total", "Dim Sum", '"a\nb"', '"open', "1.5e0", "x" * 70_000, "\x01"],
    "zip": ["", "1.5", "N/A"],
    "paid": ["", "maybe", " TRUE"],
    "note": ["late", "12"],
    "units": ["", "007", "2.5", "1e3", "-0", "9" * 19, "1_000", "0x10", " 5", "+5", "-"],
    "amount": ["", "1.23456", "1,5", "1.500", "$5", "(5)", "5%", "5 CR", "inf", "1234567890123", "9" * 17, "5,", "5;"],
}


@pytest.fixture
def outcomes(tmp_path_factory, monkeypatch):
    """Reads a text both ways and holds them equal. Gives the outcome, and whether one pass sufficed."""
    for name, small in {"_EDGE_LINES": 250, "_PLACES": 3, "_LINES_A_PLACE": 5}.items():
        monkeypatch.setattr(excerpts, name, small)
    monkeypatch.setattr(stream, "MOST_OUTLINE_ROWS", 0)
    passes = []
    monkeypatch.setattr(
        "grounding_kit.sources.tables.load.stream", lambda *given: passes.append(stream.stream(*given)) or passes[-1]
    )

    def outcome(content, fewest_rows, spec):
        monkeypatch.setattr(excerpts, "FEWEST_ROWS", fewest_rows)
        folder = tmp_path_factory.mktemp("file")
        (folder / "data.csv").write_bytes(content)
        context, findings = SourceContext(folder, folder / "cache", Environment(folder)), None
        try:
            if spec is None:
                inspection = inspect_source("data.csv", Hints(), context)
                spec, findings = inspection.spec, inspection.findings
            snapshot = Source("t", spec, context).snapshot()
        except GroundingError as error:
            return str(error)
        tables = [snapshot.engine.run(sql).rows for sql in ("FROM t", "SELECT column_type FROM (DESCRIBE t)")]
        return spec, findings, snapshot.notes, tables

    def both(content, spec=None):
        passes.clear()
        content = content.encode() if isinstance(content, str) else content
        quick = outcome(content, 0, spec)
        assert quick == outcome(content, 10**9, spec)
        return quick, passes == [True]

    return both


def export(style, odd_column=None, odd_cell=None):
    chance, (delimiter, day, amount) = random.Random(style), STYLES[style]
    rows = [
        [
            f"A{number}",
            day.format(date(2025, 1, 1) + timedelta(chance.randrange(365))),
            chance.choice(["North", "South", "Süd", ""]),
            f"{chance.randrange(20_000):05}",
            chance.choice(["true", "false"]),
            "",
            str(chance.randrange(1, 30)),
            amount(chance.uniform(-500, 9000)),
        ]
        for number in range(ROWS)
    ]
    if odd_column:
        rows[UNSEEN][HEADER.index(odd_column)] = odd_cell
    return "".join(delimiter.join(row) + "\n" for row in [HEADER, *rows])


@pytest.mark.parametrize("style", STYLES)
def test_a_regular_export_takes_one_pass(outcomes, style):
    (spec, _, _, [rows, _]), in_one_pass = outcomes(export(style))
    assert (len(rows), in_one_pass) == (ROWS, True)
    assert outcomes(export(style), spec)[1]


@pytest.mark.parametrize("column", ODD_CELLS)
def test_one_odd_cell_outside_the_excerpt_is_treated_as_in_a_short_file(outcomes, column):
    chance = random.Random(column)
    specs = {}
    for cell in ODD_CELLS[column]:
        style, is_declared = chance.choice(list(STYLES)), chance.random() < 0.5
        if is_declared and style not in specs:
            specs[style] = outcomes(export(style))[0][0]
        outcomes(export(style, column, cell), specs[style] if is_declared else None)


@pytest.mark.parametrize(
    ("column", "cell"), [("amount", "1234567890123.5"), ("region", " North "), ("region", "Total Tiles"), ("units", "")]
)
def test_a_larger_amount_or_untidy_text_needs_no_second_pass(outcomes, column, cell):
    assert outcomes(export("plain", column, cell))[1]


def test_a_subtotal_outside_the_excerpt_is_left_out(outcomes):
    lines = export("plain").splitlines()
    lines[UNSEEN - 1] = "A0,2025-01-05,North,01000,true,,1,2.50"
    units = sum(int(line.split(",")[6]) for line in lines[1:UNSEEN])
    lines.insert(UNSEEN, f"A0,2025-01-05,North Total,01000,true,,{units},")
    (_, _, notes, [rows, _]), _ = outcomes("\n".join([*lines, ""]))
    assert (len(rows), "Excluded 1 total row" in notes[0]) == (ROWS, True)


def test_a_misfit_is_named_by_its_line_in_the_whole_file(outcomes):
    assert f"line {UNSEEN + 2}:" in outcomes(export("plain", "amount", "12 apples"))[0]


@pytest.mark.parametrize(
    "row", ["", ",,,,,,,", ",".join(HEADER), "A9,2025-01-05", "A9,2025-01-05,North,01000,true,,1,2.50,", "West,,,,,,,"]
)
def test_one_odd_row_outside_the_excerpt_is_treated_as_in_a_short_file(outcomes, row):
    lines = export("plain").splitlines()
    outcomes("\n".join([*lines[:UNSEEN], row, *lines[UNSEEN:], ""]))


@pytest.mark.parametrize(
    ("save", "in_one_pass"),
    [
        (lambda text: "Sales by order\n" + text, True),
        (lambda text: "Sales by order\n\n" + text, False),
        (lambda text: "\ufeff" + text.replace("\n", "\r\n"), True),
        (lambda text: text.encode("utf-16"), True),
        (lambda text: text.partition("\n")[2].replace("e,,", "e,ok,"), True),
        (lambda text: text.replace("order,date,region,zip", "cell,c0,rowid,zip", 1), True),
        (lambda text: text + "Source: the ledger\n", False),
        (lambda text: text[:-12], False),
    ],
    ids=["title", "title and gap", "windows", "utf-16", "no header", "odd names", "footer", "cut short"],
)
def test_a_long_file_as_people_save_it(outcomes, save, in_one_pass):
    assert outcomes(save(export("plain")))[1] == in_one_pass


def test_progress_is_shown_on_a_terminal_and_never_in_the_output(load, monkeypatch, capfd):
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN", 0.0001)
    load(export("plain"))
    assert capfd.readouterr() == ("", "")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    load(export("european"))
    output, shown = capfd.readouterr()
    assert (output, "Reading data.csv:" in shown) == ("", True)
