"""The flags that `new` and `add` share."""

from typing import Annotated

import typer

from grounding_kit.sources.spec import DateOrder, DecimalMark

SOURCE_HELP = "A file, a glob, a database URL, an HTTP URL or mcp:COMMAND. It is read in place, never copied."

Yes = Annotated[bool, typer.Option("--yes", "-y", help="Accept the proposal without prompts (implied in a pipe).")]
Table = Annotated[str | None, typer.Option("--table", metavar="NAME", help="The table, view or sheet.")]
Time = Annotated[
    str | None,
    typer.Option("--time", metavar="COLUMN", help="The business date: a column, year+month, Table.Column or none."),
]
Metrics = Annotated[
    list[str] | None,
    typer.Option(
        "--metric",
        metavar="'NAME=AGG(COLUMN)'",
        help="Repeatable; replaces the inferred metrics. AGG: sum, avg, min, max, median, count, count_distinct, last.",
    ),
]
Dimensions = Annotated[
    list[str] | None,
    typer.Option("--dimension", metavar="COLUMN", help="Repeatable; adds to the inferred ones. Also Table.Column."),
]
Without = Annotated[
    list[str] | None,
    typer.Option("--without", metavar="NAME", help="Repeatable; leaves out an inferred metric or dimension."),
]
Order = Annotated[DateOrder | None, typer.Option("--date-order", help="How dates such as 04/05/2026 are written.")]
Decimal = Annotated[DecimalMark | None, typer.Option("--decimal", help="The decimal mark.")]
Encoding = Annotated[str | None, typer.Option("--encoding", metavar="NAME", help="The text's encoding, as cp1252.")]
Adapter = Annotated[
    str | None, typer.Option("--adapter", metavar="NAME", help="The adapter. Default: told from the source.")
]
Options = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="KEY=VALUE", help="Repeatable; a setting of the adapter. A dot nests keys."),
]
