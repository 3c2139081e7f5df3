"""The evidence, indexed so that a claim meets only the facts that could bear on it."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from grounding_kit.errors import LimitExceeded
from grounding_kit.verify import words
from grounding_kit.verify.amounts import scan_amounts
from grounding_kit.verify.dates import DAYS_IN, Days, read_day, scan_dates
from grounding_kit.verify.facts import Fact, Key
from grounding_kit.verify.payloads import MAX_DEPTH, read_facts
from grounding_kit.verify.plain import LINK, SENTENCE_END

MAX_COMPARISONS = 2_000_000
_MAX_PHRASE_WORDS = 80
_BLANK_NAMES = ("blank", "unknown", "unassigned", "unspecified")
_ECHOES = ("arguments", "suggestions", "sql", "model_written_code")


class Hit(NamedTuple):
    payload: int
    title: str
    url: str
    domain: str
    snippet: str


class Evidence:
    def __init__(self, payloads: Sequence[Mapping[str, Any]], question: str = "", today: date | None = None) -> None:
        self.payloads = payloads
        self.question = question
        self.today = today
        self.facts = [fact for place, payload in enumerate(payloads) for fact in read_facts(payload, place)]
        self.named_somewhere: set[Key] = set()
        """The labels that the text or the question names at any place."""
        self.resolved: dict[object, list[Fact]] = {}
        """Look-ups already made, so that a long text pays once for each subject."""
        self.untimed: list[Fact] = []
        self.series: dict[tuple[int, str, str], list[Fact]] = defaultdict(list)
        self.by_label: dict[Key, list[Fact]] = defaultdict(list)
        self.by_month: dict[tuple[int, int], list[Fact]] = defaultdict(list)
        self.dimensions: dict[Key, set[str]] = defaultdict(set)
        self.spellings: dict[Key, str] = {}
        for fact in self.facts:
            self._index(fact)
        self.series = dict(self.series)
        self._steps = 0
        self._by_size = sorted(self.facts, key=_size)
        self.years = {year for year, _ in self.by_month}
        self.units = {fact.unit for fact in self.facts if fact.unit}
        self.measures = {(fact.names, fact.unit) for fact in self.facts if fact.role != "count"}
        self.measure_words = frozenset().union(*(names for names, _ in self.measures))

    def _index(self, fact: Fact) -> None:
        scope = fact.scope
        self.series[fact.series].append(fact)
        if scope.in_series and scope.period:
            self.by_month[scope.period.start.year, scope.period.start.month].append(fact)
        else:
            self.untimed.append(fact)
        chosen = [
            (name, value) for name, values in (*scope.filters.items(), *scope.excluded.items()) for value in values
        ]
        for dimension, label in (*chosen, *scope.labels.items()):
            if key := words.stems(label):
                self.by_label[key].append(fact)
                self.dimensions[key].add(dimension)
                self.spellings[key] = label

    def counted(self, facts: Iterable[Fact]) -> Iterator[Fact]:
        """The facts, within a budget for the whole text, so that no input makes the time grow as a product."""
        for fact in facts:
            self._steps += 1
            if self._steps > MAX_COMPARISONS + 20 * len(self.facts):
                raise LimitExceeded("Too many claims each range over a large payload. Check the text in parts.")
            yield fact

    def sized(self, low: Decimal, high: Decimal) -> range:
        """The places, for `at`, of the facts whose magnitude is within the bounds."""
        return range(bisect_left(self._by_size, low, key=_size), bisect_right(self._by_size, high, key=_size))

    def at(self, places: range) -> Iterator[Fact]:
        return (self._by_size[place] for place in places)

    @cached_property
    def headlines(self) -> list[Fact]:
        """The facts that a text can mean without naming a row."""
        return [fact for rows in self.series.values() for fact in (rows if not rows[0].scope.in_row else rows[-1:])]

    @staticmethod
    def kin(fact: Fact) -> tuple[frozenset[str], frozenset[str]]:
        """Equal for one measure of one group at different times."""
        scope = fact.scope
        groups = [*scope.labels.values(), *(" + ".join(values) for values in scope.filters.values())]
        return fact.names - {"close"}, frozenset([*groups, *(f"not {values}" for values in scope.excluded.values())])

    @cached_property
    def _timelines(self) -> dict[object, list[Fact]]:
        lines: dict[object, list[Fact]] = defaultdict(list)
        for fact in sorted((fact for fact in self.facts if fact.role == "value"), key=_start):
            lines[self.kin(fact)].append(fact)
        return lines

    def timeline(self, fact: Fact) -> list[Fact]:
        return self._timelines.get(self.kin(fact), [])

    def before(self, fact: Fact) -> list[Fact]:
        """The same figure for earlier periods of its length: the one it was compared with, then the latest first."""
        line = self.timeline(fact)
        end = bisect_left(line, _start(fact), key=_start) if fact.scope.period else len(line)
        earlier = line[max(0, end - 400) : end][::-1] + ([other for other in line[:3] if not other.scope.period])
        compared = [other for other in earlier if other.scope.prior and other.scope.compared == fact.scope.period]
        return [
            other for other in compared + [other for other in earlier if _as_long(other, fact)] if other is not fact
        ]

    def has_later(self, fact: Fact) -> bool:
        line = self.timeline(fact)
        return any(_start(other) > _start(fact) and _as_long(other, fact) for other in line[-3:])

    def latest(self, fact: Fact) -> Days | None:
        rows = self.series[fact.series]
        return max((row.scope.period for row in (rows[0], rows[-1]) if row.scope.period), default=None)

    @cached_property
    def _totals(self) -> dict[frozenset[str], list[Fact]]:
        found: dict[frozenset[str], list[Fact]] = defaultdict(list)
        for fact in self.facts:
            if not fact.scope.in_row and fact.role == "value":
                found[fact.names - {"total"}].append(fact)
        return found

    def wider(self, fact: Fact) -> list[Fact]:
        """The totals that a row's or a filtered figure is part of."""
        scope, groups = fact.scope, self.kin(fact)[1]

        def holds(total: Fact) -> bool:
            if scope.in_row and total.scope.payload == scope.payload:
                return True
            return self.kin(total)[1] < groups and total.scope.period == scope.period

        return [
            total for total in self._totals.get(fact.names, []) if total.scope.prior == scope.prior and holds(total)
        ]

    def rivals(self, fact: Fact) -> list[Fact]:
        """The same total, for the same period, under other filters."""
        scope = fact.scope
        totals = [] if scope.in_row else self._totals.get(fact.names, [])
        return [total for total in totals if total.scope.period == scope.period and self.kin(total) != self.kin(fact)]

    def has_total(self, fact: Fact) -> bool:
        return any(total.scope.payload == fact.scope.payload for total in self._totals.get(fact.names, []))

    def sums_to_total(self, fact: Fact) -> bool:
        """Averages and distinct counts do not: their rows come to more than the whole."""
        rows = self.series[fact.series]
        if (key := ("sum", fact.series)) not in self.resolved:
            added = sum((row.value for row in rows), Decimal(0))
            self.resolved[key] = [
                total for total in self.wider(fact) if abs(added) <= abs(total.value) * Decimal("1.0001")
            ]
        return bool(self.resolved[key])

    @cached_property
    def aliases(self) -> dict[str, set[Key]]:
        """The labels that one word may be short for, as Acme is for Acme Holdings."""
        found: dict[str, set[Key]] = defaultdict(set)
        for key in self.dimensions:
            for word in _BLANK_NAMES if key == ("blank",) else key if 1 < len(key) <= 6 else ():
                if word.isalpha() and len(word) > 2 and word not in words.PLAIN:
                    found[word].add(key)
        return found

    @cached_property
    def tickers(self) -> list[Key]:
        return [key for key, names in self.dimensions.items() if names & {"ticker", "symbol"}][:200]

    @cached_property
    def dimension_names(self) -> set[str]:
        return set().union(*self.dimensions.values())

    @cached_property
    def dimension_keys(self) -> set[Key]:
        return set(filter(None, map(words.stems, self.dimension_names)))

    @cached_property
    def dimension_words(self) -> frozenset[str]:
        return words.name_words(" ".join(self.dimension_names)) | ({"stock", "share"} if self.tickers else set())

    @cached_property
    def topic_words(self) -> frozenset[str]:
        """Words that say what the data is about, without naming a measure or a group."""
        paths = " ".join({path for _, path, _ in self.series})
        told = " ".join(str(payload.get(key, "")) for payload in self.payloads for key in ("data_source", "unit"))
        noted = [word for note, _ in self._notes() for word in words.WORD.findall(note) if word.islower()]
        unmeasured = frozenset(map(words.stem, noted)) - words.MEASURES
        return self.dimension_words | words.name_words(f"{paths} {told}") | unmeasured

    def _notes(self) -> Iterator[tuple[str, int]]:
        for place, payload in enumerate(self.payloads):
            notes = payload.get("notes")
            for note in [*(notes if isinstance(notes, list) else [notes]), payload.get("note"), payload.get("error")]:
                if isinstance(note, str):
                    yield note, place

    @cached_property
    def notes(self) -> dict[Key, int]:
        """Each sentence of each note and error, with its payload."""
        return {
            key: place
            for note, place in self._notes()
            for sentence in (note, *SENTENCE_END.split(note), *SENTENCE_END.split(note.partition(": ")[2]))
            if len(key := words.stems(sentence)) >= 3
        }

    @cached_property
    def sources(self) -> dict[Key, int]:
        named = ((payload.get("data_source"), place) for place, payload in enumerate(self.payloads))
        return {key: place for name, place in named if name and (key := words.stems(str(name)))}

    @cached_property
    def suggested(self) -> set[Key]:
        """Names such as "Team 1" that a payload offers in place of one it lacks."""
        keys = (words.stems(name) for payload in self.payloads for name in _strings(payload.get("suggestions")))
        return {key for key in keys if key and key[0].isalpha() and key[-1].isdigit()}

    @cached_property
    def phrase_lengths(self) -> dict[str, list[int]]:
        """For a first word, the lengths of the labels, dimensions and sources that start with it, longest first."""
        lengths: dict[str, set[int]] = defaultdict(set)
        for key in (*self.dimensions, *self.dimension_keys, *self.sources, *self.suggested):
            if len(key) <= _MAX_PHRASE_WORDS:
                lengths[key[0]].add(len(key))
        return {word: sorted(sizes, reverse=True) for word, sizes in lengths.items()}

    @cached_property
    def hits(self) -> list[Hit]:
        return [
            Hit(place, *(str(hit.get(key, "")) for key in Hit._fields[1:]))
            for place, payload in enumerate(self.payloads)
            if isinstance(payload.get("hits"), list) and payload.get("evidence") is not False
            for hit in payload["hits"]
            if isinstance(hit, Mapping)
        ]

    @cached_property
    def texts(self) -> dict[str, int]:
        """Every string that a payload holds, but for echoes of the call."""
        return {text: place for place, payload in enumerate(self.payloads) for text in _strings(payload, _ECHOES)}

    @cached_property
    def links(self) -> dict[str, int]:
        return {address(found[0]): place for text, place in self.texts.items() for found in LINK.finditer(text)} | {
            address(hit.url).partition("/")[0]: hit.payload for hit in self.hits
        }

    @cached_property
    def asked_amounts(self) -> set[Decimal]:
        """The figures of the question and the calls, which may be repeated but prove nothing."""
        echoes = [
            str(payload.get(key, "")) for payload in self.payloads for key in ("arguments", "error", "suggestions")
        ]
        return {abs(amount.value) for text in (self.question, *echoes) for amount in scan_amounts(text)}

    @cached_property
    def durations(self) -> dict[int, list[int]]:
        """By payload, the lengths in days that it gives, such as a calculator's `years`."""
        found: dict[int, list[int]] = defaultdict(list)
        for fact in self.headlines:
            if fact.unit in DAYS_IN:
                found[fact.scope.payload].append(int(fact.value * DAYS_IN[fact.unit]))
        return found

    @cached_property
    def has_metrics(self) -> bool:
        return any(fact.scope.metric for fact in self.headlines)

    @cached_property
    def has_filters(self) -> bool:
        return any(fact.scope.filters or fact.scope.excluded for fact in self.headlines)

    @cached_property
    def dates_of_figures(self) -> dict[date, int]:
        """The days that a figure may be "as of": a payload's own, a snapshot's or a bar's."""
        scopes = [fact.scope for fact in self.facts]
        days = {scope.period.end: scope.payload for scope in scopes if scope.period and scope.period.length == 1}
        return days | {scope.snapshot: scope.payload for scope in scopes if scope.snapshot} | self.as_ofs

    @cached_property
    def as_ofs(self) -> dict[date, int]:
        stated = {read_day(payload.get("as_of")): place for place, payload in enumerate(self.payloads)}
        for fact in self.facts:
            stated.setdefault(fact.scope.as_of, fact.scope.payload)
        return {day: place for day, place in stated.items() if day}

    @cached_property
    def anchors(self) -> list[date]:
        """The days from which a relative period may have been counted."""
        if self.today:
            return [self.today]
        return [max(self.as_ofs), max(self.as_ofs) + timedelta(1)] if self.as_ofs else []

    @cached_property
    def days(self) -> dict[date, int]:
        """Every day that the evidence names, including the ends of its periods."""
        found = dict(self.as_ofs)
        for text, place in self.texts.items():
            for span in self._spans_in(text):
                found.setdefault(span.start, place)
                found.setdefault(span.end, place)
        for fact in self.facts:
            for day in fact.scope.period or ():
                found.setdefault(day, fact.scope.payload)
        return found

    def _spans_in(self, text: str) -> Iterable[Days]:
        if len(text) <= 35 and (day := read_day(text)):
            return [Days(day, day)]
        anchor = self.anchors[0] if self.anchors else date.today()
        dated = scan_dates(text) if len(text) > 20 or text[:4].isdigit() else ()
        return [span for mention in dated for span in mention.when.near(anchor)[:1]]


def address(link: str) -> str:
    return link.lower().split("://")[-1].removeprefix("www.").rstrip("/")


def _start(fact: Fact) -> date:
    return fact.scope.period.start if fact.scope.period else date.min


def _as_long(one: Fact, other: Fact) -> bool:
    first, second = one.scope.period, other.scope.period
    return bool(first and second and abs(first.length - second.length) <= max(first.length, second.length) // 9)


def _size(fact: Fact) -> Decimal:
    return abs(fact.value)


def _strings(data: Any, skipped: tuple[str, ...] = (), depth: int = 0) -> Iterator[str]:
    if isinstance(data, str | date):
        yield str(data)
    elif depth <= 2 * MAX_DEPTH and isinstance(data, Mapping | list | tuple):
        for item in (item for key, item in data.items() if key not in skipped) if isinstance(data, Mapping) else data:
            yield from _strings(item, depth=depth + 1)
