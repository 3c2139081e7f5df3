"""The tests that every adapter must pass, the kit's own included. Needs pytest.

Subclass `AdapterContract` under a name that starts with `Test`, name the adapter, and give it one fixture:

    class TestLedger(AdapterContract):
        adapter = "ledger"

        @pytest.fixture
        def store(self, tmp_path):
            return LedgerFile(tmp_path / "sales.ledger")  # A `Store`.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any, ClassVar, Protocol

import pytest
from sqlglot import exp

from grounding_kit.errors import GroundingError
from grounding_kit.secrets import Environment
from grounding_kit.sources.registry import adapter_for
from grounding_kit.sources.source import Source, inspect_source
from grounding_kit.sources.spec import ColumnType, Hints, SourceContext, SourceSpec

Row = tuple[date, str | None, Decimal | None, int]
COLUMNS: dict[str, ColumnType] = {"day": "date", "region": "text", "amount": "decimal", "units": "integer"}
ROWS: list[Row] = [
    (date(2026, 1, 5), "North", Decimal("0.10"), 1),
    (date(2026, 1, 31), "North", Decimal("0.20"), 2),
    (date(2026, 2, 1), 'Côte d\'Or, "50%" :a ?', Decimal("-7.125"), 3),
    (date(2026, 2, 13), "東京", Decimal("1234567.89"), 4),
    (date(2026, 3, 2), None, Decimal("7"), 5),
    (date(2026, 3, 3), "007", None, 6),
]
Open = Callable[..., Source]


class Store(Protocol):
    """Where the adapter's data lives during one test."""

    location: str

    def publish(self, rows: Sequence[Row]) -> None:
        """Make the source hold these rows of `COLUMNS`, in place of any earlier ones."""

    def withdraw(self) -> None:
        """Make the source unreadable: delete the file, drop the table, stop the server."""


class AdapterContract:
    adapter: ClassVar[str]
    hints: ClassVar[Hints] = Hints()
    """What a user would pass to `new`. An adapter that keeps a copy for a time needs that time set to zero here."""

    @pytest.fixture
    def context(self, tmp_path: Path) -> SourceContext:
        return SourceContext(tmp_path, tmp_path / ".grounding" / "cache", Environment(tmp_path))

    @pytest.fixture
    def spec(self, store: Store, context: SourceContext) -> SourceSpec:
        """As `new` settles it, and as it is read back from a file."""
        store.publish(ROWS)
        settled = inspect_source(store.location, self.hints, context, self.adapter).spec
        return SourceSpec.model_validate_json(settled.model_dump_json())

    @pytest.fixture
    def open_source(self, spec: SourceSpec, context: SourceContext) -> Iterator[Open]:
        with ExitStack() as stack:
            yield lambda where=context: stack.enter_context(closing(Source("sales", spec, where)))

    def test_recognizes_its_location(self, store: Store) -> None:
        assert adapter_for(store.location) == self.adapter

    def test_gives_each_value_unchanged_with_its_type(self, open_source: Open, context: SourceContext) -> None:
        source = open_source(SourceContext(context.root, context.root / "empty" / "cache", context.environment))
        snapshot = source.snapshot()
        assert snapshot.engine.columns(snapshot.tables["sales"]) == COLUMNS
        assert _rows_of(source) == ROWS

    def test_sees_a_change_and_loses_no_row(self, store: Store, open_source: Open) -> None:
        source = open_source()
        assert _rows_of(source) == ROWS
        many: list[Row] = [(date(2026, 4, 1 + n % 28), f"Shop {n % 7}", Decimal(n) / 4, n) for n in range(1_200)]
        store.publish(many)
        assert _rows_of(source) == many

    def test_answers_several_threads(self, open_source: Open) -> None:
        with ThreadPoolExecutor(3) as pool:
            assert list(pool.map(_rows_of, [open_source()] * 3)) == [ROWS] * 3

    def test_is_read_only(self, open_source: Open) -> None:
        snapshot = (source := open_source()).snapshot()
        with pytest.raises(GroundingError):
            snapshot.engine.run(exp.delete(_table(snapshot.tables["sales"])).sql(snapshot.engine.dialect))
        assert _rows_of(source) == ROWS

    def test_a_lost_source_is_an_error_not_old_data(self, store: Store, open_source: Open) -> None:
        running = open_source()
        assert _rows_of(running) == ROWS
        store.withdraw()
        started_later = open_source()
        assert started_later.label == running.label != ""
        for source in (running, started_later):
            with pytest.raises(GroundingError):
                _rows_of(source)


def _table(name: str) -> exp.Table:
    return exp.to_table(".".join(exp.to_identifier(part, quoted=True).sql() for part in name.split(".")))


def _rows_of(source: Source) -> list[tuple[Any, ...]]:
    """SQLite gives dates as text and decimals as floats, which the layers above read as these are read."""
    snapshot = source.snapshot()
    columns = [exp.column(name, quoted=True) for name in COLUMNS]
    query = exp.select(*columns).from_(_table(snapshot.tables["sales"])).order_by(columns[-1])
    return [
        (date.fromisoformat(str(day)), region, None if amount is None else Decimal(str(amount)), units)
        for day, region, amount, units in snapshot.engine.run(query.sql(snapshot.engine.dialect)).rows
    ]
