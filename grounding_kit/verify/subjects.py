"""What a clause is about: its groups, periods and measure."""

from dataclasses import dataclass, replace
from itertools import pairwise

from grounding_kit.verify.amounts import Amount
from grounding_kit.verify.clauses import Clause
from grounding_kit.verify.facts import Key
from grounding_kit.verify.mentions import AsOf, Group, Measure, Mention, Period
from grounding_kit.verify.words import word_set

_MOST_NAMES = 24
_QUALIFYING = word_set("from on for in per across among excluding including before after")


@dataclass(frozen=True)
class Subject:
    groups: tuple[Group, ...] = ()
    periods: tuple[Period, ...] = ()
    measures: tuple[Measure, ...] = ()
    as_ofs: tuple[AsOf, ...] = ()
    cues: frozenset[str] = frozenset()
    against: Subject | None = None
    """The other side of a comparison."""

    def within(self, outer: Subject) -> Subject:
        """This subject, with what it leaves unsaid taken from the outer one."""
        taken = frozenset().union(*(group.dimensions for group in self.groups))
        kept = [
            group for group in outer.groups[:_MOST_NAMES] if not group.dimensions & taken and group not in self.groups
        ]
        return Subject(
            (*self.groups, *kept),
            tuple(_placed(period, outer.periods) for period in self.periods) or outer.periods,
            self.measures or outer.measures,
            self.as_ofs or outer.as_ofs,
            self.cues,
            self.against or outer.against,
        )

    @property
    def keys(self) -> frozenset[Key]:
        return frozenset().union(*(group.keys for group in self.groups))

    def cued(self, *cues: str) -> Subject:
        return replace(self, cues=self.cues.union(cues))


ANYTHING = Subject()


def _placed(period: Period, outer: tuple[Period, ...]) -> Period:
    """March, under a heading that says 2026, is March 2026."""
    if not period.when.yearless or len(outer) != 1 or not outer[0].when.spans or outer[0].when.yearless:
        return period
    whole = outer[0].when.spans[0]
    inside = tuple(span for span in period.when.near(whole.end) if whole.holds(span))
    return replace(period, when=replace(period.when, spans=inside)) if len(inside) == 1 else period


def own_subject(clause: Clause) -> Subject:
    periods = tuple(period for period in clause.all(Period) if not _is_comparison(period, clause))
    lags = tuple(period for period in clause.all(Period) if _is_comparison(period, clause))
    periods = tuple(
        _placed(period, tuple(other for other in periods if other != period)) for period in periods[:_MOST_NAMES]
    )
    against = Subject(periods=lags) if lags else None
    points_back = any(m.word in ("the", "these", "those") and n.kind == "speech" for m, n in pairwise(clause.mentions))
    cues = clause.cues | {"listed"} if points_back else clause.cues
    groups, as_ofs = tuple(clause.all(Group)), tuple(clause.all(AsOf))
    return Subject(groups, periods, _measures(clause.mentions), as_ofs, cues, against)


def _is_comparison(period: Period, clause: Clause) -> bool:
    """The words "year on year" say what a change is from, not when a figure is."""
    names_a_time = any(word in period.name.lower() for word in ("pre", "prior", "ago", "earlier", "before", "same"))
    return period.when.is_step and clause.opener != "pivot" and not names_a_time


def _measures(mentions: list[Mention]) -> tuple[Measure, ...]:
    """The noun after the figure, or else the nearest one before it that is no part of a qualifying phrase."""
    found = [(place, mention.what) for place, mention in enumerate(mentions) if isinstance(mention.what, Measure)]
    figures = [place for place, mention in enumerate(mentions) if isinstance(mention.what, Amount)]
    figure = figures[0] if figures else len(mentions)

    def qualifies(place: int) -> bool:
        before = [
            mention.word
            for mention in mentions[max(0, place - 3) : place]
            if mention.what is None or mention.kind in ("average", "except")
        ]
        return bool(_QUALIFYING.intersection(before[-2:])) and "s" not in before[-1:]

    def distance(entry: tuple[int, Measure]) -> tuple[int, int]:
        place, gap = entry[0], entry[0] - figure
        counted = gap == 1 or (gap == 2 and mentions[place - 1].word in ("in", "of", "more", "fewer", "net", "new"))
        return (0 if counted and figures else 3 if qualifies(place) else 1 if gap < 0 else 2), abs(gap)

    if len(figures) > 1 and len(found) == len(figures):
        return tuple(measure for _, measure in found)
    nearest = [measure for _, measure in sorted(found, key=distance)[:1]]
    foreign = [measure for place, measure in found if place < figure and not measure.known and not qualifies(place)]
    return tuple(dict.fromkeys(nearest + foreign[-1:]))
