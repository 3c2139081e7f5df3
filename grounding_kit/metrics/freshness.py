"""Whether a source's data is older than its team allows."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Literal

from grounding_kit.metrics.calendars import DAY
from grounding_kit.metrics.definitions import duration
from grounding_kit.metrics.state import SourceState


@dataclass(frozen=True)
class Age:
    status: Literal["fresh", "warn", "error"]
    message: str


def age_of(state: SourceState, today: date) -> Age | None:
    """None where no `freshness` is set. Rows dated after today are never evidence that the data is fresh."""
    if (rules := state.dataset.freshness) is None:
        return None
    dates, label = state.dates, state.snapshot.label
    newest = dates.latest_by(today) if dates else None
    through = dates.covered_by(newest)[1] if dates and newest else date.fromisoformat(state.coverage(today).as_of)
    limits: list[tuple[Literal["error", "warn"], str | None]] = [
        ("error", rules.error_after),
        ("warn", rules.warn_after),
    ]
    for status, limit in limits:
        if limit and _age(state, through, today, to_the_hour=bool(duration(limit) % DAY)) > duration(limit):
            return Age(status, f"{label} is stale: its data ends on {through}, more than {limit} ago.")
    return Age("fresh", f"{label} is fresh: its data runs to {min(through, today)}.")


def _age(state: SourceState, through: date, today: date, to_the_hour: bool) -> timedelta:
    if not to_the_hour:
        return today - through
    zone = state.calendar.zone
    now = datetime.now(zone).replace(tzinfo=None)
    if now.date() != today:
        now = datetime.combine(today, datetime.min.time())
    return now - (_latest_moment(state, through) or datetime.combine(through, datetime.max.time()))


def _latest_moment(state: SourceState, day: date) -> datetime | None:
    if state.dates is None:
        modified = state.snapshot.version and not state.snapshot.stated_date and state.snapshot.version.modified
        return modified.astimezone(state.calendar.zone).replace(tzinfo=None) if modified else None
    if not state.dates.has_clock or state.dates.grain != "day":
        return None
    timeline = state.rows.timeline
    on_day = f"{timeline.key} >= {timeline.bound(day)} AND {timeline.key} < {timeline.bound(day + DAY)}"
    [(latest,)] = state.table.run(f"SELECT MAX({timeline.key}) FROM {state.rows.rows(timeline.joins)} WHERE {on_day}")
    return None if latest is None else timeline.read(latest).replace(tzinfo=None)
