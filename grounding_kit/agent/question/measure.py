"""Which metrics could answer the question. The model chooses among them."""

from grounding_kit.agent.question import english
from grounding_kit.agent.question.english import Cue
from grounding_kit.agent.question.mentions import Gap, Kind, Mention, Sentence
from grounding_kit.agent.question.vocabulary import Vocabulary
from grounding_kit.agent.question.words import name_words, root
from grounding_kit.metrics.words import listed

_COUNTS = ("count", "count_distinct")
_ADDS_UP = ("sum", "last", *_COUNTS)
_CURRENCY_SIGNS = "$€£¥₹"
_OF = ("on", "in", "for", "of", "from", "at")


def no_such_metric(asked: str, vocabulary: Vocabulary) -> Gap:
    known = [name.replace("_", " ") for name in vocabulary.store.definitions.metrics]
    shown = listed(known) if len(known) <= 12 else f"{', '.join(known[:12])} and more"
    return Gap("unknown_metric", f"no metric measures {asked}. The metrics are {shown}.")


def named_metrics(sentence: Sentence) -> list[list[str]]:
    """The candidates for each figure that is asked for by name."""
    mentions = [mention for mention in sentence.all(Kind.METRIC) if not _is_counted_in_passing(mention, sentence)]
    figures: list[list[Mention]] = []
    for mention in mentions:
        if figures and not _starts_another_figure(mention, figures[-1][-1]):
            figures[-1].append(mention)
        else:
            figures.append([mention])
    return [_with_aggregate(_one_figure(figure, sentence), figure[0], sentence) for figure in figures]


def implied_metrics(sentence: Sentence) -> list[str]:
    """With no metric named: those that fit the question's verb, and whether it counts or measures."""
    vocabulary, terms = sentence.vocabulary, sentence.vocabulary.metric_terms
    if sentence.uses(english.LOSING) or _asks_whether_it_pays(sentence):
        return terms.holding(english.PROFIT_NAMES) or _refuse("profit or loss", vocabulary)
    if counting := sentence.first(Cue.HOW_MANY):
        return _counting(counting, sentence)
    fitting = _with_aggregate(list(vocabulary.metrics), None, sentence)
    amounts = [name for name in fitting if not _is_count(name, vocabulary)] or fitting
    revenue, costs = terms.holding(english.REVENUE_NAMES), terms.holding(english.COST_NAMES)
    if _we_spend(sentence) and revenue and not costs:
        _refuse("spending", vocabulary)
    if rate := next((each for each in sentence.all(Kind.UNKNOWN) if each.next.roots & english.RATES), None):
        rates = [name for name in vocabulary.metrics if name not in _adding_up(vocabulary)]
        return rates or _refuse(repr(f"{rate.text} {rate.next.text}"), vocabulary)
    if sentence.all(Kind.UNKNOWN):
        return list(vocabulary.metrics) if fitting == _adding_up(vocabulary) else fitting
    hinted = terms.holding(_verbs(sentence))
    if sentence.uses(english.SELLING | english.EARNING) or (
        sentence.uses(english.SPENDING) and not _we_spend(sentence)
    ):
        hinted = revenue or hinted
    elif sentence.uses(english.SPENDING):
        hinted = costs or hinted
    # A team lists its main metric first, and that is what "How did we do?" asks about.
    unhinted = amounts if sentence.says(Cue.AVERAGE, Cue.MEDIAN) else amounts[:1]
    return _plainest([name for name in hinted if name in amounts] or hinted or unhinted, vocabulary)


def counted_noun(sentence: Sentence) -> Mention | None:
    """`chairs` in "How many chairs", and `orders` in "How many different online orders"."""
    counting = sentence.first(Cue.HOW_MANY)
    noun = counting.next if counting else None
    while noun and (noun.plain in ("total", "different", "of", "the", "our") or _modifies(noun)):
        noun = noun.next
    return noun


def sells_goods(vocabulary: Vocabulary) -> bool:
    return bool(vocabulary.dimension_terms.holding(english.GOODS))


def _modifies(mention: Mention) -> bool:
    noun = mention.next
    return mention.kind is Kind.VALUE and (
        noun.kind is Kind.DIMENSION or bool(noun.roots & english.EVENTS - english.SELLING)
    )


def _refuse(asked: str, vocabulary: Vocabulary) -> list[str]:
    raise no_such_metric(asked, vocabulary)


def _asks_whether_it_pays(sentence: Sentence) -> bool:
    """ "Did it make money?" is about profit, though "How much money did it make?" is not."""
    makes_money = any(each.plain == "money" and each.previous.roots & english.EARNING for each in sentence)
    return makes_money and not sentence.says(Cue.WHICH, Cue.WHO)


def _we_spend(sentence: Sentence) -> bool:
    verbs = [mention for mention in sentence if mention.roots & english.SPENDING]
    ours = [verb for verb in verbs if verb.previous.plain in ("we", "our") or verb.next.plain == "us"]
    return any(f"{verb.previous.plain} {verb.plain}" != "we bill" for verb in ours)


def _counting(cue: Mention, sentence: Sentence) -> list[str]:
    vocabulary = sentence.vocabulary
    noun = counted_noun(sentence) or cue
    countable = [name for name in _adding_up(vocabulary) if not _is_money(name, vocabulary)]
    tallies = [name for name in countable if vocabulary.metrics[name].agg in _COUNTS]
    quantities = [name for name in vocabulary.metric_terms.holding(english.QUANTITIES) if name in countable]
    sold = sentence.uses(english.SELLING)
    if noun.roots & english.EVENTS - english.SELLING or cue.plain == "how often":
        events = [name for name in vocabulary.metric_terms.holding(english.EVENTS) if name in tallies]
        rows = [name for name in tallies if vocabulary.metrics[name].agg == "count"]
        return events or rows or _refuse(f"the number of {noun.text}", vocabulary)
    counts_groups = noun.kind is Kind.DIMENSION or noun.roots & (english.PEOPLE | english.PLACES)
    if counts_groups and not (sold and noun.roots & english.THINGS and noun.previous.plain != "different"):
        _refuse(f"the number of {noun.text}", vocabulary)
    if quantities and (sold or noun.roots & english.THINGS):
        return quantities
    hinted = vocabulary.metric_terms.holding(_verbs(sentence))
    return [name for name in hinted if name in countable] or countable or _refuse("that count", vocabulary)


def _is_counted_in_passing(mention: Mention, sentence: Sentence) -> bool:
    """`orders` in "How much did we make on orders?", and `sales` in "How many sales?" where sales are money."""
    vocabulary = sentence.vocabulary
    if mention is counted_noun(sentence):
        return all(_has_currency(name, vocabulary) for name in mention.metrics)
    if not sentence.says(Cue.HOW_MUCH) or sentence.says(Cue.CHANGE, Cue.VERSUS, Cue.HOW_MANY):
        return False
    in_money = any(each.says(Cue.HOW_MUCH) and each.plain != "amount" and each.next is not mention for each in sentence)
    return in_money and mention.is_neutral and all(_is_count(name, vocabulary) for name in mention.metrics)


def _starts_another_figure(mention: Mention, last: Mention) -> bool:
    start = mention
    while start.previous.says(Cue.AVERAGE, Cue.MEDIAN, Cue.TOTAL, Cue.HOW_MANY, Cue.HOW_MUCH):
        start = start.previous
    linked = start.joined_to is not None or (
        start.introduction.plain in ("to", "with") and start.introduction.previous is last
    )
    return linked and not set(mention.metrics) & set(last.metrics)


def _one_figure(mentions: list[Mention], sentence: Sentence) -> list[str]:
    """Several names for one figure, as in "sales tax" or "units in stock": the less ordinary word decides."""
    if shared := [name for name in mentions[0].metrics if all(name in other.metrics for other in mentions)]:
        return shared
    for mention in mentions[1:]:
        related = mention.previous in mentions or mention.introduction.plain in _OF
        if not (related or mention.roots & (english.SPENDING | english.SELLING)):
            names = listed([repr(each.text) for each in mentions])
            raise Gap("unclear_question", f"the question ties {names} together, which one query cannot. Ask for each.")
    unusual = [mention for mention in mentions if not mention.is_neutral] or mentions
    specific = [mention for mention in unusual if not mention.roots <= english.GENERIC_MEASURES] or unusual
    return list(dict.fromkeys(name for mention in specific for name in mention.metrics))


def _with_aggregate(names: list[str], mention: Mention | None, sentence: Sentence) -> list[str]:
    """Keeps to the aggregate that is asked for: a sum never answers a question about an average."""
    vocabulary = sentence.vocabulary
    alone = len(sentence.all(Kind.METRIC)) <= 1 or not any(each.joined_to for each in sentence.all(Kind.METRIC))
    cues = [
        each for each in sentence if each.says(Cue.AVERAGE, Cue.MEDIAN, Cue.TOTAL) and (alone or each.next is mention)
    ]
    cues = [
        each for each in cues if each.cue is not Cue.TOTAL or (each.plain in ("total", "sum") and each.next is mention)
    ]
    if not cues:
        return _plainest(names, vocabulary) if mention else _adding_up(vocabulary) or names
    cue = cues[0]
    columns = {vocabulary.metrics[name].column for name in names} - {None}
    siblings = [name for name, metric in vocabulary.metrics.items() if metric.column in columns]
    if mention:
        siblings += vocabulary.metric_terms.holding(mention.roots)
    for choices in (names, siblings):
        if fitting := [name for name in dict.fromkeys(choices) if _aggregates_as(name, cue, vocabulary)]:
            return fitting
    raise no_such_metric(f"the {cue.text.lower()} {mention.text if mention else 'asked for'}", vocabulary)


def _aggregates_as(name: str, cue: Mention, vocabulary: Vocabulary) -> bool:
    metric = vocabulary.metrics[name]
    if cue.roots & vocabulary.metric_terms.roots[name] and cue.cue is not Cue.TOTAL:
        return True
    wanted = {Cue.AVERAGE: ("avg", None), Cue.MEDIAN: ("median",), Cue.TOTAL: (*_ADDS_UP, None)}[cue.cue or Cue.TOTAL]
    is_derived_sum = metric.agg is None and metric.numerator is None and "/" not in (metric.expr or "")
    return (metric.agg in wanted or (cue.plain.startswith("typical") and metric.agg == "median")) and not (
        is_derived_sum and cue.cue is Cue.AVERAGE
    )


def _plainest(names: list[str], vocabulary: Vocabulary) -> list[str]:
    """With no word such as "average", a total is meant."""
    return [name for name in names if vocabulary.metrics[name].agg in _ADDS_UP] or names


def _adding_up(vocabulary: Vocabulary) -> list[str]:
    return [name for name, metric in vocabulary.metrics.items() if metric.agg in _ADDS_UP]


def _is_count(name: str, vocabulary: Vocabulary) -> bool:
    is_quantity = vocabulary.metric_terms.roots[name] & english.QUANTITIES and not _is_money(name, vocabulary)
    return vocabulary.metrics[name].agg in _COUNTS or bool(is_quantity)


def _has_currency(name: str, vocabulary: Vocabulary) -> bool:
    unit = vocabulary.store.unit(name) or ""
    return bool(unit) and (unit in _CURRENCY_SIGNS or (len(unit) == 3 and unit.isupper()))


def _is_money(name: str, vocabulary: Vocabulary) -> bool:
    own = {root(word) for word in name_words(name)}
    if vocabulary.metrics[name].agg in _COUNTS or own & english.QUANTITIES:
        return False
    return (
        _has_currency(name, vocabulary)
        or bool(own & english.MONEY)
        or (bool(own & english.REVENUE_NAMES) and bool(vocabulary.metric_terms.holding(english.QUANTITIES)))
    )


def _verbs(sentence: Sentence) -> set[str]:
    """Ordinary words that may echo a metric's name, as `rated` does `rating`."""
    ordinary = [mention for mention in sentence.all(Kind.FILLER) if not mention.is_function_word]
    return {each for mention in ordinary for each in mention.roots} - english.PEOPLE - english.THINGS
