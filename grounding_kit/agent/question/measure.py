"""Which metrics could answer the question. The model chooses among them."""

from collections.abc import Callable, Iterable
from typing import NoReturn

from grounding_kit.agent.question import english
from grounding_kit.agent.question.english import Cue
from grounding_kit.agent.question.mentions import Gap, Kind, Mention, Sentence
from grounding_kit.agent.question.traits import Traits
from grounding_kit.agent.question.vocabulary import Vocabulary
from grounding_kit.metrics.words import listed

_METRICS_TOLD = 12
_OF = ("on", "in", "for", "of", "from", "at")
_AGGREGATES = (Cue.AVERAGE, Cue.MEDIAN, Cue.TOTAL)


def no_such_metric(asked: str, vocabulary: Vocabulary) -> Gap:
    known = [name.replace("_", " ") for name in vocabulary.store.definitions.metrics]
    shown = known if len(known) <= _METRICS_TOLD else [*known[:_METRICS_TOLD], "more"]
    return Gap("unknown_metric", f"no metric measures {asked}. The metrics are {listed(shown)}.")


def counted_noun(sentence: Sentence) -> Mention | None:
    """`chairs` in "How many chairs", and `orders` in "How many different online orders"."""
    counting = sentence.first(Cue.HOW_MANY)
    noun = counting.next if counting else None
    while noun and (noun.plain in ("total", "of", "the", "our", *english.DISTINCT) or _modifies_next(noun)):
        noun = noun.next
    return noun


def asks_how_long(sentence: Sentence) -> bool:
    is_about_speed = any(each.plain in ("fastest", "slowest", "quickest") for each in sentence)
    return sentence.says(Cue.HOW_LONG) or (
        is_about_speed and not sentence.says(Cue.CHANGE) and not sentence.uses(english.SELLING)
    )


def _events_asked_for(sentence: Sentence) -> Mention | None:
    """`payments` in "payments last month", which asks for their number though it does not say so."""
    if sentence.says(Cue.HOW_MUCH, Cue.AVERAGE, Cue.MEDIAN, Cue.TOTAL):
        return None
    nouns = [
        each for each in sentence.all(Kind.FILLER) if each.roots & (english.EVENTS - english.SELLING - english.SPENDING)
    ]
    return next((each for each in nouns if each.is_subject and each.words[-1].plain.endswith("s")), None)


class Measures:
    def __init__(self, sentence: Sentence) -> None:
        self._sentence = sentence
        self._vocabulary = sentence.vocabulary
        self._terms = sentence.vocabulary.metric_terms
        self._all = list(sentence.vocabulary.metrics)

    def named(self) -> list[list[str]]:
        """The candidates for each figure that is asked for by name."""
        figures: list[list[Mention]] = []
        for mention in self._sentence.all(Kind.METRIC):
            if self._is_named_in_passing(mention):
                continue
            if figures and not _starts_another_figure(mention, figures[-1][-1]):
                figures[-1].append(mention)
            else:
                figures.append([mention])
        for mention in self._sentence.all(Kind.METRIC):
            if mention.previous.plain == "per":
                self._refuse(f"a figure per {mention.text}")
        if len(figures) == 1:
            names = self._in_money_if_asked(self._more_exactly(_one_figure(figures[0]), figures[0]))
            return [self._aggregated(names, self._sentence.all(Kind.CUE), figures[0][0])]
        return [self._aggregated(_one_figure(each), [each[0].previous], each[0]) for each in figures]

    def implied(self) -> list[str]:
        """With no metric named: those that fit the question's verb, and whether it counts or measures."""
        sentence = self._sentence
        if sentence.uses(english.LOSING) or _asks_whether_it_pays(sentence):
            return self._vocabulary.profits or self._refuse("profit or loss")
        if asks_how_long(sentence):
            durations = self._that(lambda it: it.duration)
            typical = self._that(lambda it: it.average, durations) or durations
            return self._most_echoed(typical) or typical or self._refuse("how long that took")
        if noun := counted_noun(sentence) or _events_asked_for(sentence):
            return self._for_the_verb(self._counting(noun))
        if sentence.says(Cue.AVERAGE, Cue.MEDIAN):
            averages = self._aggregated(self._all, sentence.all(Kind.CUE), None)
            return self._most_echoed(averages) or averages
        return self._for_the_verb(self._measuring())

    def _measuring(self) -> list[str]:
        sentence = self._sentence
        amounts = self._that(lambda it: it.adds_up and not it.counts) or self._all
        revenue, costs = (self._plainly(names, amounts) for names in (english.REVENUE_NAMES, english.COST_NAMES))
        if _we_spend(sentence) and revenue and not costs:
            self._refuse("spending")
        # "What did we invoice?" asks neither for the number of invoices nor for their average.
        acts = any(each.previous.plain == "we" and each.roots & english.EVENTS for each in sentence)
        wants_a_total = acts or sentence.says(Cue.HOW_MUCH, Cue.TOTAL)
        echoed = self._most_echoed(self._that(lambda it: it.adds_up and not it.tally) if wants_a_total else self._all)
        by_verb: list[str] = []
        if sentence.uses(english.SPENDING):
            by_verb = costs if _we_spend(sentence) else revenue or costs
        elif sentence.uses(english.SELLING | english.EARNING) and not sentence.uses(english.QUANTITIES):
            by_verb = revenue
        # A team lists its main metric first, and that is what "How did we do?" asks about.
        return self._totals_first(by_verb or echoed or amounts[:1])

    def _counting(self, noun: Mention) -> list[str]:
        sentence = self._sentence
        countable = self._that(lambda it: it.adds_up and not it.money)
        if noun.roots & (english.EVENTS - english.SELLING) or noun.previous.plain == "how often":
            tallies = self._that(lambda it: it.tally)
            events = [name for name in self._terms.holding(english.EVENTS) if name in tallies]
            rows = [name for name in tallies if self._vocabulary.metrics[name].agg == "count"]
            return self._most_echoed(tallies) or events or rows or self._refuse(f"the number of {noun.text}")
        if noun.kind is Kind.DIMENSION and (
            own := [name for name in self._terms.holding(noun.roots) if name in countable]
        ):
            return self._most_echoed(own) or own
        counts_things = bool(noun.roots & english.THINGS) and noun.previous.plain not in english.DISTINCT
        counts_groups = noun.kind is Kind.DIMENSION or noun.roots & (english.PEOPLE | english.PLACES)
        if counts_groups and not (counts_things and sentence.uses(english.VERBS - english.STATES)):
            self._refuse(f"the number of {noun.text}")
        quantities = self._that(lambda it: it.quantity, countable)
        is_of_goods = counts_things or sentence.uses(english.SELLING) or self._is_goods(noun)
        pool = quantities if quantities and is_of_goods else countable
        return self._most_echoed(pool) or pool or self._refuse("that count")

    def _is_goods(self, noun: Mention) -> bool:
        goods = self._vocabulary.dimension_terms.holding(english.GOODS)
        return any(value.dimension in goods for value in noun.values)

    def _is_named_in_passing(self, mention: Mention) -> bool:
        """`orders` in "How much did we make on orders?", and `sales` in "How many sales?" where sales are money."""
        sentence, names = self._sentence, mention.metrics
        if sentence.says(Cue.HOW_LONG):
            return not self._that(lambda it: it.duration, names)
        if mention is counted_noun(sentence):
            return self._that(lambda it: it.in_currency, names) == names
        if sentence.says(Cue.CHANGE, Cue.VERSUS, Cue.HOW_MANY):
            return False
        in_money = any(each.plain == "how much" and each.next is not mention for each in sentence)
        return in_money and self._that(lambda it: it.counts if mention.is_neutral else it.tally, names) == names

    def _more_exactly(self, names: list[str], mentions: list[Mention]) -> list[str]:
        """A longer name whose words are spread out, as `units shipped` in "How many units did we ship?"."""
        longer = [name for name in self._all if all(each.roots <= self._terms.roots[name] for each in mentions)]
        best = self._most_echoed([*names, *self._that(lambda it: it.adds_up, longer)])
        return self._for_the_verb([name for name in names if name in best] or best or names)

    def _in_money_if_asked(self, names: list[str]) -> list[str]:
        """Units do not answer "What is the stock worth?"."""
        if self._sentence.says(Cue.HOW_MUCH):
            names = self._that(lambda it: not it.tally, names) or names
        asks = any(each.says(Cue.HOW_MUCH) and each.plain not in ("how much", "amount") for each in self._sentence)
        asks = asks or any(each.plain == "cost" for each in self._sentence.all(Kind.FILLER))
        if not asks or self._that(lambda it: it.counts, names) != names:
            return names
        amounts = self._that(lambda it: it.adds_up and not it.counts)
        related = [name for name in amounts if any(self._terms.roots[name] & self._terms.roots[one] for one in names)]
        is_level = self._that(lambda it: it.level, names)
        return related or ([] if is_level else amounts[:1]) or self._refuse("that in money")

    def _aggregated(self, names: list[str], cues: Iterable[Mention], mention: Mention | None) -> list[str]:
        """Keeps to the aggregate that is asked for: a sum never answers a question about an average."""
        asked = [each for each in cues if each.says(Cue.AVERAGE, Cue.MEDIAN)]
        asked += [each for each in cues if each.plain in ("total", "sum") and each.next is mention]
        if not asked:
            return self._totals_first(names)
        metrics = self._vocabulary.metrics
        columns = {metrics[name].column for name in names} - {None}
        siblings = [name for name in self._all if metrics[name].column in columns]
        for choices in (names, siblings, self._terms.holding(mention.roots if mention else ())):
            if fitting := [name for name in choices if self._aggregates_as(name, asked[0])]:
                return fitting
        raise no_such_metric(
            f"the {asked[0].text.lower()} {mention.text if mention else 'asked for'}", self._vocabulary
        )

    def _aggregates_as(self, name: str, cue: Mention) -> bool:
        traits = self._vocabulary.traits[name]
        is_median = self._vocabulary.metrics[name].agg == "median" or "median" in self._terms.roots[name]
        if cue.cue is Cue.AVERAGE:
            return traits.average or (is_median and cue.plain.startswith("typical"))
        return is_median if cue.cue is Cue.MEDIAN else traits.adds_up

    def _most_echoed(self, names: list[str]) -> list[str]:
        """Those that share the most words with the question, as `rating` does with "rated"; none if none does."""
        telling = [each for each in self._sentence.all(Kind.METRIC, Kind.FILLER) if not each.is_function_word]
        telling += [each for each in self._sentence if each.says(Cue.HOW_MUCH) and len(each.words) == 1]
        said = {root for each in telling for root in each.roots} - english.PEOPLE - english.EMPTY_IN_A_NAME
        shared = {name: len(said & self._terms.roots[name]) for name in names}
        return [name for name, count in shared.items() if count and count == max(shared.values())]

    def _for_the_verb(self, names: list[str]) -> list[str]:
        """What was shipped is a flow, and what we have is a level."""
        moves = self._sentence.uses(english.VERBS - english.STATES)
        stands = any(each.plain in ("do", "are", "is", "have") for each in self._sentence)
        stands = stands or self._sentence.uses(english.STATES)
        return self._that(lambda it: not it.level if moves else it.level or not stands, names) or names

    def _plainly(self, roots: frozenset[str], names: list[str]) -> list[str]:
        """The metrics called one of these, or failing that, with one in a longer name."""
        holding = [name for name in self._terms.holding(roots) if name in names]
        return [name for name in holding if self._terms.plain_roots[name] & roots] or holding

    def _totals_first(self, names: list[str]) -> list[str]:
        """With no word such as "average", a total is meant."""
        return self._that(lambda it: it.adds_up, names) or names

    def _that(self, test: Callable[[Traits], bool], names: list[str] | None = None) -> list[str]:
        return [name for name in (self._all if names is None else names) if test(self._vocabulary.traits[name])]

    def _refuse(self, asked: str) -> NoReturn:
        raise no_such_metric(asked, self._vocabulary)


def _modifies_next(mention: Mention) -> bool:
    noun = mention.next
    is_noun = noun.kind in (Kind.DIMENSION, Kind.METRIC) or bool(noun.roots & (english.EVENTS - english.SELLING))
    return mention.kind is Kind.VALUE and is_noun


def _asks_whether_it_pays(sentence: Sentence) -> bool:
    """Whether it is "Did it make money?", which is about profit, and not "Which made the most money?"."""
    makes_money = any(each.plain == "money" and each.previous.roots & english.EARNING for each in sentence)
    return makes_money and not sentence.says(Cue.WHICH, Cue.WHO)


def _we_spend(sentence: Sentence) -> bool:
    verbs = [mention for mention in sentence if mention.roots & english.SPENDING]
    ours = [verb for verb in verbs if verb.previous.plain in ("we", "our") or verb.next.plain == "us"]
    return any(f"{verb.previous.plain} {verb.plain}" not in ("we bill", "we billed") for verb in ours)


def _starts_another_figure(mention: Mention, last: Mention) -> bool:
    start = mention
    while start.previous.says(*_AGGREGATES, Cue.HOW_MANY, Cue.HOW_MUCH):
        start = start.previous
    is_compared = start.introduction.plain in ("to", "with") and start.introduction.previous is last
    return (start.joined_to is not None or is_compared) and not set(mention.metrics) & set(last.metrics)


def _one_figure(mentions: list[Mention]) -> list[str]:
    """Several names for one figure, as in "sales tax" or "units in stock": the less ordinary word decides."""
    if shared := [name for name in mentions[0].metrics if all(name in other.metrics for other in mentions)]:
        return shared
    for mention in mentions[1:]:
        related = mention.previous in mentions or mention.roots <= english.PATRONS or mention.introduction.plain in _OF
        if not (related or mention.roots & (english.SPENDING | english.SELLING)):
            names = listed([repr(each.text) for each in mentions])
            raise Gap("unclear_question", f"the question ties {names} together, which one query cannot. Ask for each.")
    unusual = [mention for mention in mentions if not mention.is_neutral] or mentions
    specific = [mention for mention in unusual if not mention.roots <= english.GENERIC_MEASURES] or unusual
    return list(dict.fromkeys(name for mention in specific for name in mention.metrics))
