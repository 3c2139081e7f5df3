"""The English that reports are written in: words that name a measure, and words that name nothing."""

import re
from functools import lru_cache

from grounding_kit.metrics.words import fold

WORD = re.compile(r"[^\W_]+(?:\+\+|#)?")


@lru_cache(maxsize=1 << 14)
def stem(word: str) -> str:
    """One form for a word's cases, accents and plural."""
    word = re.sub("is(?=ed$|ation)", "iz", fold(word)).replace("-up", "up").replace("/", "")
    if len(word) <= 3 or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "ches", "shes", "xes")) else word.removesuffix("s")


def stems(text: str) -> tuple[str, ...]:
    return tuple(map(stem, WORD.findall(text)))


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _set(words: str) -> frozenset[str]:
    return frozenset(stems(words))


_SHORT_FORMS = {
    "avg": "average",
    "mean": "average",
    "aov": "average order value aov",
    "sma": "moving average sma",
    "ma": "moving average",
    "max": "high",
    "maximum": "high",
    "highest": "high",
    "peak": "high",
    "min": "low",
    "minimum": "low",
    "lowest": "low",
    "qty": "quantity",
    "num": "count",
    "n": "count",
    "cnt": "count",
    "rev": "revenue",
    "amt": "amount",
    "prev": "prior",
    "previous": "prior",
    "pct": "percent",
    "percentage": "percent",
}


@lru_cache(maxsize=1 << 12)
def name_words(name: str) -> frozenset[str]:
    """The words of a key or a metric's name, such as avg_orderValue or sma50."""
    name = re.sub(r"(?i)fifty_?two", "52_", name)
    parts = stems(re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[a-z]{2})(?=\d)|(?<=\d)[dwmy]\b", " ", name))
    return frozenset(word for part in parts for word in _SHORT_FORMS.get(part, part).split())


# A word may stand for any of its family that the evidence has. With none there, it names another measure.
_FAMILIES = [
    _set(family)
    for family in (
        "revenue sales turnover takings receipts",
        "units quantity volume items pieces sales sold",
        "revenue sales sold",
        "orders transactions purchases sales",
        "profit earnings income loss pnl profitable unprofitable",
        "profitable margin",
        "gain loss pnl profit",
        "cost costs spend spending spent expenses expenditure bill charges outlay opex",
        "price close closing closed quote trading trades traded",
        "stock inventory hand",
        "stock inventory units items",
        "headcount employees staff people workforce",
        "customers clients buyers shoppers accounts",
        "users visitors people",
        "visits sessions traffic",
        "tickets cases issues",
        "errors failures",
        "latency response",
        "refunds returns refunded",
        "savings saved",
        "debt owed borrowed",
        "burn burned",
        "return performance roi",
        "salary pay wages payroll compensation",
        "signups registrations subscribers",
        "subscribers members subscriptions",
        "usage consumption",
        "output production generation",
        "uptime availability",
        "churn attrition",
        "balance cash",
        "weight allocation",
        "target budget plan goal quota",
        "rating score",
        "temperature temp",
        "open opened opening",
        "rain rainfall precipitation",
    )
]
_LONE_MEASURES = _set(
    "margin ebitda ebit tax discount conversion retention bookings arr mrr capex debt assets liabilities dividend "
    "yield eps cap capitalisation capitalization valuation volatility drawdown clicks impressions views downloads "
    "leads shipments deliveries invoices payments fees commission backlog pipeline complaints incidents defects "
    "requests downtime emissions freight shipping cogs deposits loans interest inflation unemployment population "
    "cancellations occupancy utilisation utilization nps median"
)
MEASURES = _LONE_MEASURES.union(*_FAMILIES) - _set("hand people performance plan issues cases interest response")
VERB_MEASURES = _set("sold closed closing trading trades traded open opened opening")
"""These name a measure only where the evidence has it."""
COUNTS = _set(
    "count number units quantity volume items orders transactions customers clients users visitors visits sessions "
    "tickets headcount employees signups subscribers members shares requests errors rows clicks views incidents lots "
    "stock inventory"
)
SUMMED = COUNTS | _set("revenue sales profit cost spend expenses amount total refunds net gross")
RATES = _set("rate ratio share margin conversion churn retention yield weight uptime growth return percent")
GENERIC = _set("value amount total count number rows result sum figure metric measure level n")
QUALIFIERS = _set("average median high low open target budget forecast drawdown")
"""A field whose name holds one of these is told apart from its siblings by it."""
LOWER_IS_BETTER = _set(
    "cost spend expenses errors failures latency response churn attrition refunds complaints incidents defects "
    "downtime debt loss emissions backlog unemployment cancellations wait time duration delay"
)


def family(word: str) -> frozenset[str]:
    return frozenset().union(*(members for members in _FAMILIES if word in members))


PLAIN = _set(
    """
    a an the this that these those it its they their them we our us you your i me my he she his her there here which
    who whose what when where why how whether if then than as so such same other another else own each every all any
    both either neither some many much few several more most less least no not none nor only just also too very quite
    rather still yet already again once ever never always often now and or but while whereas although though however
    because since until unless despite meanwhile therefore thus hence otherwise instead besides moreover furthermore
    nevertheless nonetheless likewise plus minus in on at to for from of by with within without into onto over under
    above below between among amongst across through throughout during before after around about against per via up
    down out off upon toward towards versus vs behind ahead beyond along alongside near next last first second third
    fourth fifth final latest recent current present prior previous earlier later early late mid new old past future
    is are was were be been being am has have had having do does did done will would shall should can could may might
    must s t d ll re ve m isn aren wasn weren hasn haven hadn doesn don didn won cannot let come came go goes went
    gone get got give gave given take took taken make made bring brought see saw seen show shown stand stood sit sat
    run ran hold held keep kept put set hit sell sold buy bought paid say said tell told find found know known think
    mean meant look seem appear remain stay reach record report post book log total generate earn deliver contribute
    account represent add include exclude cover end start begin began finish land work use need want ask note please
    check try compare rank follow move lead led leave left lost lose rose fell grew achieve produce average amount
    equal register handle receive process serve carry pull clock manage mark reflect indicate suggest drive drove
    driven offset split break sum round base bear trade close open sent send ship stands according figure number value
    count level rate ratio percent percentage point share portion part proportion result outcome data dataset source
    file table row column sheet database system query tool payload evidence information metric measure answer question
    summary overview snapshot breakdown detail highlight takeaway key insight finding headline analysis review update
    status performance performer trend comparison change difference gap delta variance movement picture story context
    background commentary conclusion recap bottom top line short brief briefing quick glance tl dr caveat warning
    important disclaimer outlook risk verdict recommendation action observation driver contributor contribution rest
    remainder remaining whole entire full complete partial incomplete overall altogether combined together aggregate
    cumulative grand subtotal net gross actual absolute relative exact approx rough nominal company business firm
    group organisation organization team global worldwide wide board side front term basis day daily week weekly month
    monthly quarter quarterly year yearly annual period time date window span stretch range half hour minute moment
    session morning afternoon evening today calendar fiscal financial far ago running ongoing region regional segment
    category product market store channel area division department country location site territory type item unit one
    ones place position spot leader winner laggard runner tier order lot single individual good bad great strong weak
    solid healthy modest slight small large big huge high low best worst better worse sharp steep steady stable flat
    clear main major minor notable significant positive negative available unavailable right correct true false yes
    sure okay ok sorry thanks unfortunately indeed well like case fact contrast addition turn general particular
    reference course way respect regard perspective scale size mix progress news thing red black live intraday real
    local dollar currency money worth terms decline increase decrease drop fall rise growth peak trough dip jump gain
    swing pace momentum support resistance stop entry upside downside macro catalyst cautious caution tactical
    accumulate edge condition signal advice instrument research reversal trigger history usd utc ytd yoy qoq mom kpi
    cfo ceo fyi nb na n eod sql api csv ticker symbol name adjusted blend consolidate
    """
)
"""Words that name no group and no measure. Any other word in a name's place is taken for a name."""
