"""Words that say how to take a figure, and words that join one clause to the next."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Cue:
    kind: str
    sense: int = 0
    """1 for up or top, -1 for down or bottom."""
    valued: bool = False
    """Whether the sense is good or bad, which for a cost is the opposite of up or down."""
    pivot: bool = False
    """Whether what follows is the other side of a comparison."""
    place: int = 1


_PHRASES = {
    Cue("move", 1): (
        "up, rose, rise, rises, risen, rising, grew, grow, grows, grown, growing, increase, increased, increases, "
        "increasing, climbed, climb, climbs, climbing, jumped, jump, jumps, jumping, gained, gaining, gain, gains, "
        "surged, surge, soared, spiked, spike, rallied, rally, advanced, expanded, widened, rebounded, rebounding, "
        "rebound, recovered, recovering, uptick, upward, upwards, uptrend, higher, uplift, bump, boost, lift, hike, "
        "picked up, accelerated, ▲, ↑, 📈"
    ),
    Cue("move", -1): (
        "down, negative growth, fell, fall, falls, fallen, falling, dropped, drop, drops, dropping, declined, "
        "decline, declines, declining, decreased, decrease, decreases, decreasing, dipped, dip, dips, dipping, "
        "slipped, slipping, slid, slide, sliding, shrank, shrunk, shrinking, sank, plunged, plummeted, tumbled, "
        "slumped, slump, crashed, contracted, contraction, eased, easing, narrowed, reduced, cut, reduction, "
        "retreated, softened, shed, downturn, downward, downtrend, lower, pulled back, pullback, ▼, ↓, 📉"
    ),
    Cue("move", 1, valued=True): "improved, improvement, improving, strengthened",
    Cue("move", -1, valued=True): "worsened, worsening, deteriorated, weakened",
    Cue("move", 0): (
        "flat, unchanged, held steady, was steady, was stable, remained stable, remained steady, no change, stayed "
        "the same, little changed"
    ),
    Cue("move", 0, pivot=True): "same as, equal to, level with, on par with, in line with, matched, tied with",
    Cue("move", 1, pivot=True): (
        "ahead of, above, exceeded, exceeds, exceeding, outsold, outsells, "
        "outstripped, outpaced, outpacing, outperformed, "
        "outperforming, outearned, beat, beats, beating, surpassed, surpassing, overtook, followed by"
    ),
    Cue("move", -1, pivot=True): (
        "behind, below, trailed, trails, trailing, lagged, lags, lagging, underperformed, short of, fell short of, "
        "missed"
    ),
    Cue("than", 1): "more, greater, larger, bigger",
    Cue("than", -1): "less, fewer, smaller, cheaper",
    Cue("than", 1, valued=True): "better, stronger",
    Cue("than", -1, valued=True): "worse, weaker",
    Cue("change"): "change, changed, changes, moved, move, swing, difference, gap, delta, δ, variance, differed",
    Cue("change", 1): "growth",
    Cue("rank", 1): (
        "led, lead, leads, leader, leading, top, topped, highest, largest, biggest, greatest, most, peak, peaked, "
        "peaking, busiest, maximum, high, fastest, steepest, sharpest, ranked first, ranks first, came first, first "
        "place, was first, number one, dominated, dominates, record high, priciest"
    ),
    Cue("rank", -1): (
        "lowest, smallest, least, fewest, bottom, bottomed, trough, minimum, low, quietest, slowest, came last, "
        "ranked last, ranks last, last place, was last, finished last, in last, laggard, cheapest, brought up the "
        "rear"
    ),
    Cue("rank", 1, valued=True): "best, strongest",
    Cue("rank", -1, valued=True): "worst, weakest",
    Cue("rank", 1, place=2): "runner up, second place, came second, ranked second, ranks second, was second, is second",
    Cue("rank", 1, place=3): "third place, came third, ranked third, ranks third, was third, is third",
    Cue("not"): "not, t, never, no, neither, nor, cannot, unable, rather than, instead of, unavailable",
    Cue("flow"): "sold, shipped, received, ordered, bought",
    Cue("ever"): "all time, ever, a record, new record, on record",
    Cue("grain"): "daily, weekly, monthly, a day, a week, a month",
    Cue("add", 1): "added, adding, adds",
    Cue("streak"): "consecutive, in a row, straight",
    Cue("loss"): "lost, negative, overdrawn, overdraft, deficit, in the red, shortfall",
    Cue("total"): "total, totals, overall, in all, altogether",
    Cue("wide"): (
        "company, companywide, company wide, business, globally, global, worldwide, firm wide, group wide, grand "
        "total, across all, across the board, all, everywhere, organisation, organization"
    ),
    Cue("together"): "together, combined, between them, jointly, collectively",
    Cue("every"): "every, each, both, steadily, consistently, throughout",
    Cue("average"): "average, averaged, averaging, averages, avg, per",
    Cue("share"): (
        "share, shares, accounted for, accounts for, accounting for, made up, makes up, making up, proportion"
    ),
    Cue("range"): "range, ranged, ranges, ranging, between, varied",
    Cue("partial"): (
        "so far, to date, partial, partly, partially, incomplete, in progress, "
        "thus far, unfinished, provisional, running, "
        "stands, currently, still, yet, part month, already, tracking, intraday"
    ),
    Cue("same"): "same, comparable, equivalent, corresponding, like for like",
    Cue("complete"): (
        "full, whole, entire, complete, completed, final, finished, ended, closed, closing, close, all of, end of, "
        "month end, year end, quarter end"
    ),
    Cue("prior"): "previous, prev, previously, prior, earlier, before that, baseline, preceding",
    Cue("end"): "latest, most recent, last, now, current, started, starting, began, start, beginning",
    Cue("future"): (
        "will, ll, should, expect, expects, expected, forecast, forecasts, projected, projection, predict, "
        "predicted, on track, on pace, on course, likely, set to, going to, anticipated, anticipate, poised"
    ),
    Cue("maybe"): "could, may, might",
    Cue("if"): (
        "if, would, unless, whether, reverse, reverses, reversed, reversal, "
        "invalidate, invalidates, invalidated, support, "
        "resistance, watch, risk, risks, level"
    ),
    Cue("except"): (
        "excluding, excl, except, not counting, not including, aside from, outside, outside of, other than, apart "
        "from, without, non, ex"
    ),
    Cue("stop"): ";",
    Cue("and"): "and, &, or, but, while, whereas, although, though, then, before, after, —, –, -, /, so",
    Cue("comma"): ",",
    Cue("open"): "(, [",
    Cue("close"): "), ]",
    Cue("aside"): "driven, including, of which, thanks to, due to, because of, helped by, offset by",
    Cue("pivot", pivot=True): "than, vs, versus, against, compared with, compared to, relative to, out of",
    Cue("arrow"): "→, ->",
}
CUES = {tuple(phrase.split()): cue for cue, phrases in _PHRASES.items() for phrase in phrases.split(", ")}
ORDINALS = {"second": 2, "2nd": 2, "third": 3, "3rd": 3, "fourth": 4, "4th": 4, "fifth": 5, "5th": 5, "next": 2}
MULTIPLES = {
    **dict.fromkeys(("double", "doubled", "doubling", "twice"), (2, 1)),
    **dict.fromkeys(("triple", "tripled", "tripling", "trebled", "thrice"), (3, 1)),
    **dict.fromkeys(("quadruple", "quadrupled"), (4, 1)),
    **dict.fromkeys(("halved", "halving"), (1, 2)),
}
FRACTIONS = {"third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
