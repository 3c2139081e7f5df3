from contextlib import suppress
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grounding_kit.errors import QueryError
from grounding_kit.metrics.definitions import Calendar
from grounding_kit.metrics.display import describe_span, format_value
from grounding_kit.metrics.periods import resolve_period

TODAY = date(2026, 8, 12)  # A Wednesday.
ORDINARY = {
    "2026-08-12 2026-08-12": ["today", "now", "12 August", "Aug 12th, 2026", "2026/8/12", "Wednesday"],
    "2026-08-11 2026-08-11": ["yesterday", "last Tuesday", "a day ago", "on the 11th of August"],
    "2026-03-25 2026-03-25": ["25/03/2026", "03/25/2026", "25-Mar-2026", "20260325"],
    "2026-08-03 2026-08-09": ["last week", "week 32", "2026-W32", "week of Aug 5", "week ending 9 August 2026"],
    "2026-08-10 2026-08-12": ["wtd", "this week so far"],
    "2026-07-01 2026-07-31": ["last month", "in July", "Jul 2026", "2026-07", "07/2026", "end of July", "July '26"],
    "2026-08-01 2026-08-31": ["this month", "August", "the current month"],
    "2025-08-01 2025-08-31": ["last August", "August last year", "same month last year"],
    "2025-09-01 2025-09-30": ["September", "Sept.", "11 months ago"],
    "2026-08-01 2026-08-12": ["MTD", "month-to-date", "so far this month", "since the start of the month"],
    "2026-04-01 2026-06-30": ["last quarter", "Q2", "q2 2026", "2026-Q2", "2Q26", "second quarter of 2026", "Apr-Jun"],
    "2025-10-01 2025-12-31": ["Q4", "Q4 last year", "last quarter of 2025", "three months ended 31 December 2025"],
    "2026-01-01 2026-06-30": ["H1", "first half of this year", "January to June", "between Jan and Jun 2026"],
    "2025-01-01 2025-12-31": ["2025", "last year", "FY25", "fiscal 2025", "calendar year 2025", "year-end 2025"],
    "2026-01-01 2026-08-12": ["ytd", "year to date", "2026 so far", "since January", "2026-01-01.."],
    "2025-01-01 2025-08-12": ["ytd 2025", "last year to date", "prior ytd"],
    "2026-08-05 2026-08-11": ["last 7 days", "the past seven days", "past week", "last 7d"],
    "2026-05-01 2026-07-31": ["last 3 months", "over the previous three full months"],
    "2025-08-01 2026-07-31": ["ttm", "trailing twelve months"],
    "2025-11-01 2026-02-28": ["Nov to Feb", "from Nov 2025 to Feb", "November - February 2026", "2025-11..2026-02"],
    "2026-05-01 2026-05-10": ["1-10 May", "May 1 to 10, 2026", "2026-05-01..2026-05-10", "first 10 days of May"],
    "0001-01-01 2025-12-31": ["before 2026", "until December 2025", "..2025", "0001-01-01..2025-12-31"],
    "2025-01-01 9999-12-31": ["2025-01-01..9999-12-31"],
}
APRIL = {
    "2025-04-01 2026-03-31": ["FY2026", "FY 2025/26", "last year", "last fiscal year", "year ended March 2026"],
    "2026-04-01 2026-06-30": ["Q1", "Q1 2027", "FY27 Q1", "FY2027-Q1", "last quarter", "calendar Q2 2026"],
    "2026-04-01 2026-08-12": ["ytd", "fiscal year to date"],
    "2026-01-01 2026-12-31": ["2026", "this calendar year"],
    "2026-02-01 2026-02-28": ["February 2026", "February FY2026", "February"],
}
# The National Retail Federation's calendar: fiscal 2023 had 53 weeks.
RETAIL = {
    "2023-01-29 2024-02-03": ["FY2023"],
    "2024-02-04 2024-05-04": ["Q1 FY2024"],
    "2024-03-03 2024-04-06": ["P2 FY2024", "fiscal March 2024"],
    "2023-12-31 2024-02-03": ["FY2023-P12"],
    "2024-01-28 2024-02-03": ["week 53 FY2023"],
    "2026-07-05 2026-08-01": ["last month"],
    "2024-03-01 2024-03-31": ["2024-03", "March 2024"],
}
CALENDARS = [
    (Calendar(), ORDINARY),
    (Calendar(fiscal_year_start="April"), APRIL),
    (Calendar(fiscal_year_start=2, fiscal_year_named_by="start", retail="4-5-4", week_start="sunday"), RETAIL),
]


@pytest.mark.parametrize(
    ("calendar", "dates", "wordings"), [(calendar, *case) for calendar, cases in CALENDARS for case in cases.items()]
)
def test_wordings(calendar, dates, wordings):
    periods = {text: resolve_period(text, TODAY, calendar) for text in wordings}
    assert {text: f"{period.start} {period.end}" for text, period in periods.items()} == dict.fromkeys(wordings, dates)


@pytest.mark.parametrize(
    "text",
    [
        *["", "the", "recently", "summer", "Q5", "2026-13", "2026-02-30", "03/04/2026", "March sales", "top 5", "12"],
        *["2026-03..2026-01", "last 0 days", "week 54 2026", "last 99999 years", "H3 2026", "since " * 50, "last"],
    ],
)
def test_what_cannot_be_read_is_an_error_with_examples(text):
    with pytest.raises(QueryError, match="Q3 2026"):
        resolve_period(text, TODAY, Calendar())


WORDS = "last this of to since end q1 fy26 2026 march 31 days week ago ytd .. - and between first fiscal 0 ended all"


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=6), st.sampled_from(CALENDARS))
def test_any_words_give_a_period_or_a_query_error(words, calendar):
    with suppress(QueryError):
        period = resolve_period(" ".join(words), TODAY, calendar[0])
        assert period.start <= period.end


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.dates(date(1990, 1, 1), date(2060, 1, 1)),
    st.sampled_from(["week", "month", "quarter", "half", "year"]),
    st.sampled_from(CALENDARS),
)
def test_units_hold_today_and_leave_no_gap(today, unit, calendar):
    this, last = (resolve_period(f"{which} {unit}", today, calendar[0]) for which in ("this", "last"))
    assert last.end + timedelta(1) == this.start <= today <= this.end


@pytest.mark.parametrize("text", ["March 2026", "Q3 2026", "2026", "2026-01-05 to 2026-02-10", "2026-03-05"])
def test_a_span_is_described_in_words_that_read_back(text):
    period = resolve_period(text, TODAY, Calendar())
    assert describe_span(period.start, period.end) == text


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        ((1264900.5, "USD"), "$1,264,900.50"),
        ((-12, "GBP"), "-£12.00"),
        ((82.7272, "%"), "82.73%"),
        ((614,), "614"),
        ((3.5, "MWh"), "3.5 MWh"),
        ((0.165556,), "0.1656"),
        ((0.00000058, "USD"), "$0.00000058"),
        ((2.5, None, 0), "3"),
        ((-0.001, None, 1), "0.0"),
        ((10**30,), f"{10**30:,}"),
    ],
)
def test_values_are_shown_as_people_write_them(arguments, shown):
    assert format_value(*arguments) == shown
