"""The English that questions about figures are made of. Nothing here belongs to any one table."""

from enum import Enum, auto

from grounding_kit.agent.question.words import root, singular


def _nouns(text: str) -> frozenset[str]:
    return frozenset(map(singular, text.split()))


def _roots(text: str) -> frozenset[str]:
    return frozenset(map(root, text.split()))


class Cue(Enum):
    HOW_MANY = auto()
    HOW_MUCH = auto()
    HOW_LONG = auto()
    AVERAGE = auto()
    MEDIAN = auto()
    TOTAL = auto()
    SHARE = auto()
    HIGHEST = auto()
    LOWEST = auto()
    EACH = auto()
    WHICH = auto()
    WHO = auto()
    WHERE = auto()
    WHEN = auto()
    WHY = auto()
    VERSUS = auto()
    CHANGE = auto()
    TREND = auto()
    YEAR_AGO = auto()
    PREVIOUS = auto()
    NOT = auto()
    THRESHOLD = auto()
    FUTURE = auto()
    IDIOM = auto()
    """Says nothing, though its words might."""


_UNITS = ("period", "day", "week", "month", "quarter")
_CUE_PHRASES = {
    Cue.HOW_MANY: "how many, number of, no of, count of, count, how often, #",
    Cue.HOW_MUCH: "how much, amount, value, worth, money, dollar, euro, pound",
    Cue.HOW_LONG: "how long, how quickly, how fast, how soon",
    Cue.AVERAGE: "average, avg, mean, typical, typically, averaged",
    Cue.MEDIAN: "median",
    Cue.TOTAL: "total, sum, combined, together, altogether, totalled, totaled, add up, added up, aggregate",
    Cue.SHARE: "share, percentage, percent, per cent, pct, proportion, fraction, portion, %",
    Cue.HIGHEST: """top, most, best, highest, largest, biggest, greatest, leading, lead, led, peak, peaked, busiest,
        strongest, max, maximum, main, number one, topped, fastest, priciest, heaviest, longest""",
    Cue.LOWEST: """bottom, least, worst, lowest, smallest, fewest, weakest, quietest, slowest, min, minimum, poorest,
        cheapest, shortest, quickest, lagged, lagging""",
    Cue.EACH: """by, per, each, every, across, wise, breakdown, break, broken, split, grouped, group by, rank, ranked,
        ranking, distribution, distributed, mix, list""",
    Cue.WHICH: "which, what, name the",
    Cue.WHO: "who, whom, whose",
    Cue.WHERE: "where",
    Cue.WHEN: "when",
    Cue.WHY: "why, drove, driving, caused, explain, what happened",
    Cue.VERSUS: """vs, v, versus, against, compare, compared, comparing, comparison, than, relative, difference, differ,
        gap, higher, lower, more, less, fewer, better, worse, bigger, larger, smaller, beat, outsell, outsold,
        outperform, outperformed, stack up, ahead, behind, side by side, next to, alongside""",
    Cue.CHANGE: """grow, grew, grown, growing, growth, growth rate, change, changed, increase, increased, decrease,
        decreased, rise, rose, risen, fall, fell, fallen, drop, dropped, decline, declined, shrink, shrank, improve,
        improved, move, moved, jump, jumped, gain, gained, delta, up or down, go up, go down, went up, went down,
        gone up, gone down, up on, down on, up from, down from""",
    Cue.TREND: "trend, trended, trending, over time, history, timeline, time series, evolve, evolved, developed",
    Cue.YEAR_AGO: ", ".join(
        f"{same} {when}"
        for same in ("", "same time", *(f"same {unit}" for unit in _UNITS))
        for when in ("a year earlier", "year earlier", "a year before", "the year before", "year before")
        + (("last year", "a year ago", "of last year", "the previous year", "prior year") if same else ())
    )
    + ", yoy, y y, year over year, year on year",
    Cue.PREVIOUS: ", ".join(f"{unit} before, {unit} earlier, preceding {unit}, {unit} over {unit}" for unit in _UNITS)
    + ", month on month, quarter on quarter, week on week, mom, qoq, wow, previous period, prior period, one before",
    Cue.NOT: """not, non, excluding, exclude, excl, ex, except, outside, without, besides, other than, apart from,
        aside from, ignoring, ignore, disregard, omit, omitting, excluded, left out,
         leaving out, leave out, minus, but, isn t, aren t, wasn t, weren t""",
    Cue.IDIOM: """all, out the door, changed hands, change hands, at all, as a whole, across the board, in all,
        all told, all in all, by the way, by any chance, for the record, off the top, any idea, a sense of, mind""",
    Cue.FUTURE: "will, going to, expect, expected, predict, projected",
    Cue.THRESHOLD: "above, below, under, exceed, exceeded, exceeding, at least, at most",
}
CUES = {
    tuple(map(singular, phrase.split())): cue for cue, phrases in _CUE_PHRASES.items() for phrase in phrases.split(",")
}

GRAINS = {unit: unit for unit in ("day", "week", "month", "quarter", "year")} | {"date": "day"}
GRAIN_ADJECTIVES = {
    "daily": "day", "weekly": "week", "monthly": "month", "quarterly": "quarter", "yearly": "year",
    "annual": "year", "annually": "year",
}  # fmt: skip
_COUNTING = "one two three four five six seven eight nine ten eleven twelve"
NUMBER_WORDS = {word: count for count, word in enumerate(_COUNTING.split(), 1)} | {"fifteen": 15, "twenty": 20}

DETERMINERS = _nouns("a an the our my your their its all any both those these")
PREPOSITIONS = _nouns("in for from at to on of with by via through within among into inside using between")
PRONOUNS = _nouns("it that there them those they this")
SPEAKERS = _nouns("i me my you thanks thank please hi hello hey cheers sorry btw thx")
GREETINGS = _nouns("good morning afternoon evening team folks guys everyone yo")
FUNCTION_WORDS = (
    DETERMINERS
    | PREPOSITIONS
    | PRONOUNS
    | SPEAKERS
    | _nouns(
        """we us and or & + is are was were be been being am do does did done doing have has had having can could would
        should shall may might how about as so if then also too just only again now up down out off over during
        throughout here s very really exactly roughly approximately around whether same one ones instead still
        actually ok okay yes well pls plz some such like ever far way lot many much alone itself overall let
        till yet kindly else each either plus well"""
    )
)
# The next two lists say nothing about which rows count. Any other word that the data does not know stops a small
# model's query, since "cancelled orders" must never be answered with all orders.
INCIDENTAL = _roots(
    """tell told show shown give gave given get got gotten need want know knew see saw look looked looking find found
    check confirm remind pull fetch send sent report display provide calculate work help ask say said put name plot
    think thought heard wonder curious interested quick quickly question answer write writing prepare preparing prep
    right correct true real actual exact whole entire full grand single different distinct unique separate various
    individual everything
    everywhere everyone anything away back altogether approximate rough ballpark final respective
    figure number data result performance perform stats statistics summary overview picture level thing stuff
    term size rundown detail info information chart table slide deck meeting review update note email board boss cfo ceo
    colleague company business firm organisation organization side wide
    order transaction invoice payment receipt sale purchase item unit piece product goods line entry row record
    customer client buyer shopper guest user passenger patient person supplier vendor store shop
    method mode type kind category region area market location segment department division city state country
    popular expensive valuable successful important period time basis wise calendar closing ending activity overall
    currently
    thousand million billion k usd eur gbp include including"""
)
# Harmless as verbs, but "shipping cost" and "spend on books" are narrower questions.
VERBS = _roots(
    """take took taken make made making bring brought earn generate produce output come came go went gone going end run
    ran sell buy spend pay cost bill charge collect receive book log register place process handle serve ship move
    achieve reach hit stand stood land post turn rake rack ring rang contribute account represent use consume incur hold
    held keep kept carry leave left remain sit sat fare manage count pass cross occur happen raise issue score rate
    employ clock total amount finish measure burn blow blew fork shell bank shift dispatch invoice
    arrive"""
)
# Asked for by one of these, a project that has no such metric says so.
MEASURES = _roots(
    """revenue turnover takings profit margin income earnings ebitda ebit loss cogs expense expenditure spending budget
    forecast target quota plan tax vat discount refund return churn retention attrition conversion headcount employee
    staff salary wage payroll inventory stock backlog cash debt arr mrr ltv cac roi roas nps satisfaction rating price
    traffic footfall visitor visit session click impression subscriber signup complaint ticket latency uptime downtime
    error defect emission commission fee interest dividend ratio overhead"""
)
MONEY = _roots("revenue turnover takings profit income earnings cost spend expense amount tax price value fee salary")
DISTINCT = _nouns("different distinct unique separate individual")
AVERAGES = _roots("average avg mean")
EMPTY_IN_A_NAME = _roots("total number average amount time period") | _roots("usd eur gbp pct percent days hours kg")
STATES = _roots("hold held keep kept carry leave left remain sit sat stand stood end finish total amount measure")
DURATIONS = _roots("time days hours minutes seconds duration delay latency wait")
STARTING = _roots("open create submit file")
HEADS = _roots("volume traffic")
RATES = _roots("rate ratio")
GENERIC_MEASURES = MONEY | _roots("sales job employment headcount usage consumption generation volume quantity")
THINGS = _roots("thing item unit piece product goods")
QUANTITIES = _roots("unit quantity qty item piece")
EVENTS = _roots("order purchase transaction invoice payment receipt sale record row entry line time bill")

SELLING = _roots("sell buy")
EARNING = _roots("take took taken make made bring brought earn rake collect generate")
SPENDING = _roots("spend pay cost bill burn")
LOSSES = _roots("lose")
LOSING = LOSSES | _roots("profitable profitability")
REVENUE_NAMES = _roots("revenue sales turnover")
COST_NAMES = _roots("spend cost expense expenditure payment")
PROFIT_NAMES = _roots("profit earnings income")

GOODS = _roots("product category item sku model brand goods article genre commodity")
PATRONS = _roots("customer client guest user passenger patient buyer shopper")
PEOPLE = PATRONS | _roots(" supplier vendor merchant payee rep salesperson employee owner agent manager artist")
ANY_PLACE = _roots("market location area place")
PLACES = _roots("region country state city store branch location site warehouse market territory")
KINDS = _roots("type kind method mode segment department division area team person")
