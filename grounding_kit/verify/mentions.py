"""One line of text read into what it mentions: amounts, groups, periods, measures and cues."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from grounding_kit.verify import units, words
from grounding_kit.verify.amounts import Amount, hedge_before, scan_amounts
from grounding_kit.verify.cues import CUES, FRACTIONS, MULTIPLES, ORDINALS, Cue
from grounding_kit.verify.dates import TIME_OF_DAY, DateMention, When, joined, scan_dates
from grounding_kit.verify.evidence import Evidence
from grounding_kit.verify.facts import Key
from grounding_kit.verify.numerals import NUMBER_WORDS
from grounding_kit.verify.plain import SENTENCE_END, blanked, is_figure_of_speech
from grounding_kit.verify.words import word_set


@dataclass(frozen=True)
class Group:
    """A name in the text, with the labels it may mean. One that the evidence lacks has none."""

    name: str
    keys: frozenset[Key] = frozenset()
    dimensions: frozenset[str] = frozenset()
    excluded: bool = False


@dataclass(frozen=True)
class Period:
    name: str
    when: When
    ends: tuple[When, When] | None = None
    """The two ends of "from January to March"."""


@dataclass(frozen=True)
class AsOf:
    name: str
    when: When
    through: bool
    """Whether the words fit the end of a period too, as "through 30 June" does."""


@dataclass(frozen=True)
class Measure:
    """A run of words naming a measure. Each has the words of the evidence that it may mean, which may be none."""

    name: str
    meanings: tuple[frozenset[str], ...]

    @property
    def known(self) -> bool:
        return all(self.meanings)


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    text: str
    what: Amount | Group | Period | AsOf | Measure | Cue | None = None

    @property
    def word(self) -> str:
        return self.text.lower()

    @property
    def kind(self) -> str | None:
        return self.what.kind if isinstance(self.what, Cue) else None


_STATING = word_set("was is were are total equal reached answer")
_ACTS = re.compile(r" +(?:(?:\w+ed|had|was|has|made|sold|led|is)\b|(?:and|or) [A-Z])")
FULL_STOP = Cue("full stop")
_TOKEN = re.compile(
    rf"\b(?:[Ii]n|[Oo]ff)-[a-z]+|\b[^\W_]+-ups\b|\bP/[A-Z]\b|{words.WORD.pattern}"
    r"|->|[,;:()\[\]&—–→▲▼↑↓📈📉%]|(?<= )[-/](?= )|(?<=\0)-(?=\0)"
)
_AS_OF = re.compile(
    r"\b(?:(?:as[ _-](?:of|at)|updated|refreshed|dated)(?: on| the close on| date)?(?: is| was)?"
    r"|(?P<through>through|thru|until|up to|(?:data|figures|current|runs?|ends?|ending|month|year) (?:to|on)))"
    r"[ :=\"]*(?:the )?$",
    re.IGNORECASE,
)
_RATIO = re.compile(
    rf"\b(?:(?P<multiple>{'|'.join(MULTIPLES)})(?![- ](?:digit|check|count))"
    r"|(?<!first )(?<!second )(?<!the )(?<!and )(?<!and a )(?:a |one[ -])?half"
    r"(?![ -](?:a |year|(?:of )?the (?:week|month|quarter|year) ))"
    rf"|(?P<count>a|one|two|three|four)[ -](?P<part>{'|'.join(FRACTIONS)})s?"
    r"(?! of a | ago| earlier| of (?:growth|decline)))\b",
    re.IGNORECASE,
)
_TERM = re.compile(
    r"\b(\d{1,3})[- ]?(?:day|week|month|year|d|w|y)\b(?= +(?:\w+ )?(?:average|sma|ma|high|low)\b)", re.IGNORECASE
)
_FEW = rf"\d\d?|{'|'.join(NUMBER_WORDS)}"
_TOP_FEW = re.compile(
    rf"\b(?:(top|bottom)[ -]({_FEW})|(?<=the )({_FEW}) (largest|biggest|top|best|highest|leading|smallest|lowest))\b",
    re.IGNORECASE,
)


def read_mentions(text: str, evidence: Evidence, *, figures_only: bool = False) -> list[Mention]:
    """In a cell that holds `figures_only`, 2019 is a quantity."""
    if not text.strip():
        return []
    found = list(read_labels(text, evidence))
    for reader in (_terms, _ratios, _periods, _amounts):
        if not (figures_only and reader is _periods):
            found += reader(blanked(text, ((mention.start, mention.end) for mention in found)), evidence)
    rest = blanked(text, (_with_hedge(mention, text) for mention in found))
    found += [Mention(stop.start(), stop.end(), ".", FULL_STOP) for stop in SENTENCE_END.finditer(rest)]
    found += [Mention(token.start(), token.end(), token[0]) for token in _TOKEN.finditer(rest)]
    return list(_phrases(sorted(found, key=lambda mention: mention.start), evidence))


def _with_hedge(mention: Mention, text: str) -> tuple[int, int]:
    hedged = isinstance(mention.what, Amount) and mention.what.hedge
    return hedge_before(text, mention.start)[1] if hedged else mention.start, mention.end


def group_of(name: str, keys: set[Key], evidence: Evidence) -> Group:
    return Group(name, frozenset(keys), frozenset().union(*(evidence.dimensions[key] for key in keys)))


def read_labels(text: str, evidence: Evidence) -> Iterator[Mention]:
    tokens = list(words.WORD.finditer(text))
    stems = [words.stem(token[0]) for token in tokens]
    place = 0
    while place < len(tokens):
        size = 1
        for length in evidence.phrase_lengths.get(stems[place], ()):
            key = tuple(stems[place : place + length])
            start, end = tokens[place].start(), tokens[place + len(key) - 1].end()
            if key in evidence.dimensions and _is_label(key, text, start, end, evidence):
                spelling = evidence.spellings[key]
                start -= spelling[0] == text[start - 1 : start] == "("
                end += spelling[-1] == text[end : end + 1] == ")"
                yield Mention(start, end, text[start:end], group_of(text[start:end], {key}, evidence))
            elif key in evidence.dimension_keys and _is_dimension(
                stems[max(0, place - 1) : place], stems[place + length : place + length + 1], evidence
            ):
                yield Mention(start, end, text[start:end], Cue("dimension"))
            elif key in evidence.sources and len(key) > 1:
                yield Mention(start, end, text[start:end], Cue("source"))
            elif key in evidence.suggested and _reads_as_name(key, scan_amounts(text[start:end]), evidence):
                yield Mention(start, end, text[start:end], Group(text[start:end]))
            else:
                continue
            size = length
            break
        place += size


def _is_dimension(before: list[str], after: list[str], evidence: Evidence) -> bool:
    """As in "by customer" and "order priority High", where the same words alone might name a measure."""
    return before == ["by"] or (
        before in (["for"], ["and"], ["excluding"]) and any(word in evidence.phrase_lengths for word in after)
    )


def _is_label(key: Key, text: str, start: int, end: int, evidence: Evidence) -> bool:
    """A label that is also a common word or an amount counts only where it is plainly used as a name."""
    written, spelling = text[start:end], evidence.spellings[key]
    before, after = text[max(0, start - 40) : start], text[end : end + 40]
    if re.match(r"[.,]\d| ?%", after) or re.search(r"(?:[$€£]|\d[.,-])$", before):
        return False
    heads_line = not before.strip(" (") and re.match(r"[ ).]*(?::|$)", after)
    if set(words.stems(before)[-1:]) & evidence.dimension_words or (heads_line and (len(key) == 1 or ":" in after)):
        return True
    if amounts := scan_amounts(spelling):
        is_code = written == spelling and spelling.isalnum() and not spelling.isdigit()
        return is_code or _reads_as_name(key, amounts, evidence)
    is_common = len(key) == 1 and (key[0] in words.PLAIN or key in CUES or key[0] in evidence.measure_words)
    return not is_common or _stands_as_name(written, spelling, before, after, evidence)


def _reads_as_name(key: Key, amounts: list[Amount], evidence: Evidence) -> bool:
    """As "Store 12" and "Cola 330ml" do. A cell that reads "Revenue was 900" must not hide that figure."""
    states_figure = set(key) & (words.MEASURES | evidence.measure_words | _STATING)
    is_sum = any(amount.currencies or amount.unit == units.PERCENT or amount.scale > 1 for amount in amounts)
    return 1 < len(key) <= 8 and not states_figure and not is_sum


def _stands_as_name(written: str, spelling: str, before: str, after: str, evidence: Evidence) -> bool:
    """For labels such as Books, Other and IT. A capital proves nothing at the start of a sentence."""
    word = words.stem(written)
    opens = not before.strip() or before.rstrip()[-1] in ".!?"
    if written == "A":
        return not opens
    if written.isupper() or not (opens or written.islower()):
        return written.isupper() or not spelling.isupper()
    is_content = word not in evidence.measure_words and (word,) not in CUES and len(written) > 3
    if opens and written == spelling and is_content and not re.match(r",| (?:the|a|an|we|it)\b", after):
        return True
    names_kind = set(words.stems(after)[:1]) & (evidence.dimension_words | evidence.measure_words)
    return word != "a" and bool(names_kind or _ACTS.match(after))


def _terms(text: str, evidence: Evidence) -> Iterator[Mention]:
    """The 50 of "50-day average" is part of a measure's name, and the 3 of "top 3" part of a ranking."""
    for found in _TERM.finditer(text):
        if "52" in found[1] or any(word.isdigit() for word in evidence.measure_words):
            yield Mention(*found.span(), found[0], Measure(found[0], (evidence.measure_words & {found[1]},)))
    for found in _TOP_FEW.finditer(text):
        end, few = (found[1] or found[4]).lower(), (found[2] or found[3]).lower()
        count = int(few) if few.isdigit() else NUMBER_WORDS[few]
        yield Mention(*found.span(), found[0], replace(CUES[end,], place=-count))


def _ratios(text: str, evidence: Evidence) -> Iterator[Mention]:
    for found in _RATIO.finditer(text):
        if found["multiple"]:
            above, below = MULTIPLES[found["multiple"].lower()]
        elif found["part"]:
            above, below = NUMBER_WORDS.get(found["count"].lower(), 1), FRACTIONS[found["part"].lower()]
        else:
            above, below = 1, 2
        ratio = Decimal(above) / below
        hedge, _ = hedge_before(text, found.start())
        amount = Amount(found[0], *found.span(), ratio, units.TIMES, ratio / 7, hedge=hedge, in_words=True)
        if not re.match(r" (?:a )?(?:million|billion|thousand)", text[found.end() : found.end() + 12]):
            yield Mention(*found.span(), found[0], amount)


def _periods(text: str, evidence: Evidence) -> Iterator[Mention]:
    dated = list(scan_dates(text, evidence.anchors))
    while dated:
        last = dated.pop()
        if dated and (whole := joined(text, dated[-1], last)):
            first = dated.pop()
            name = text[first.start : last.end]
            yield Mention(first.start, last.end, name, Period(name, whole, (first.when, last.when)))
        else:
            yield _period(text, last)


def _period(text: str, found: DateMention) -> Mention:
    name = text[found.start : found.end]
    marker = _AS_OF.search(text, max(0, found.start - 30), found.start)
    is_day = bool(found.when.spans) and found.when.spans[0].length == 1
    if marker and (is_day or not marker["through"]) and not (found.when.lag and not found.when.spans):
        return Mention(marker.start(), found.end, name, AsOf(name, found.when, bool(marker["through"])))
    since = text[max(0, found.start - 6) : found.start].lower() == "since "
    return Mention(found.start, found.end, name, Period(name, replace(found.when, since=since)))


def _amounts(text: str, evidence: Evidence) -> Iterator[Mention]:
    clocks = [Mention(*clock.span(), clock[0], Cue("clock")) for clock in TIME_OF_DAY.finditer(text)]
    yield from clocks
    text, previous_end = blanked(text, ((clock.start, clock.end) for clock in clocks)), -9
    for amount in scan_amounts(text):
        # In "5% above $200", the word joins two figures.
        joins = amount.hedge in ("over", "under") and hedge_before(text, amount.start)[1] - previous_end <= 1
        previous_end = amount.end
        if is_figure_of_speech(amount, text) or _is_mere_word(amount, text, evidence):
            yield Mention(amount.start, amount.end, amount.text, Cue("speech"))
        else:
            yield Mention(amount.start, amount.end, amount.text, replace(amount, hedge=None) if joins else amount)


def _is_mere_word(amount: Amount, text: str, evidence: Evidence) -> bool:
    """A small number word counts as a figure where it counts something that data counts."""
    is_small = amount.in_words and amount.value <= 12 and amount.value != 0
    if not is_small or amount.currencies or amount.unit not in (None, "day", "week", "month", "year"):
        return False
    is_picked = amount.value == 2 or re.match(r" \w+ with the ", text[amount.end : amount.end + 40])
    some = "the|these|those|other|remaining" if is_picked else "these|those|other|remaining"
    if amount.unit or re.search(rf"(?i)\b(?:{some}) $", text[max(0, amount.start - 10) : amount.start]):
        return amount.unit not in evidence.measure_words
    following = re.match(r" +(\w+)", text[amount.end : amount.end + 30])
    noun = words.stem(following[1]) if following else "in"
    return noun not in words.MEASURES | evidence.measure_words | evidence.dimension_words | {"in", "on", "at", "for"}


def _phrases(mentions: list[Mention], evidence: Evidence) -> Iterator[Mention]:
    """Give plain words their meaning as cues and measures. One word may be both, as "average" is."""
    spelt = [mention.word if mention.what is None else "" for mention in mentions]
    place = 0
    while place < len(mentions):
        mention = mentions[place]
        phrase = next((phrase for size in (4, 3, 2, 1) if (phrase := tuple(spelt[place : place + size])) in CUES), ())
        measure = _measure(mention, evidence) if mention.what is None and len(phrase) <= 1 else None
        cue = CUES.get(phrase)
        if cue and cue.kind == "rank" and place and spelt[place - 1] in ORDINALS:
            cue = replace(cue, place=ORDINALS[spelt[place - 1]])
        if (
            measure
            and measure.known
            and mention.word.endswith("ed")
            and _heads_a_name(spelt[place + 1 : place + 2], evidence)
        ):
            cue = None
        if measure and (not cue or measure.known):
            yield replace(mention, what=measure)
        if cue and not (measure and measure.known and cue.kind in ("rank", "future", "if", "end")):
            yield Mention(mention.start, mentions[place + len(phrase) - 1].end, " ".join(phrase), cue)
        if not cue and not measure:
            yield mention
        place += len(phrase) or 1


def _heads_a_name(following: list[str], evidence: Evidence) -> bool:
    """As `cost` does in "contracted cost", which tells of no contraction."""
    return any(words.stem(word) in evidence.measure_words for word in following)


def _measure(mention: Mention, evidence: Evidence) -> Measure | None:
    word = words.stem(mention.text)
    forms = {word} if word in evidence.measure_words else words.name_words(word) if word in _SHORTENED else set()
    if word.endswith("ed"):
        forms = forms or {word[:-1], word[:-2], word[:-3]} & evidence.measure_words - words.GENERIC
    if meanings := (forms - _GLUE or words.family(word)) & evidence.measure_words:
        return Measure(mention.text, (frozenset(meanings),))
    if (word in _BASES and _BASES & evidence.measure_words) or (word == "opened" and evidence.tickers):
        return Measure(mention.text, (frozenset(),))
    if word == mention.word and word in evidence.topic_words:
        return None
    is_measure = "/" in mention.text or (word in words.MEASURES and word not in words.VERB_MEASURES)
    return Measure(mention.text, (frozenset(),)) if is_measure else None


_SHORTENED = word_set("aov avg sma max")
_BASES = frozenset({"net", "gross", "operating"})
_GLUE = word_set("of on in per to by at for and the a from total day month year week time last first")
