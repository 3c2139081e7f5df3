"""Words that name something the evidence does not have, such as the Germany of "revenue in Germany"."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from grounding_kit.verify import units, words
from grounding_kit.verify.amounts import Amount
from grounding_kit.verify.evidence import Evidence
from grounding_kit.verify.facts import Key
from grounding_kit.verify.mentions import FULL_STOP, Group, Measure, Mention, group_of
from grounding_kit.verify.numerals import SCALES
from grounding_kit.verify.words import word_set

_NOTHING = Mention(0, 0, "", FULL_STOP)
PREPOSITIONS = word_set("in for at from on among of within across to by per")
DETERMINERS = word_set("the our your its their a an")
_VERBS = word_set("was were is are came stood reached totalled totaled hit had has made sold averaged : s")
_DEPARTMENTS = frozenset({"marketing", "accounting", "shipping"})
_HAD = word_set("was were had made sold saw recorded")
_RECORDS = word_set("data figure figures metric information records rows column value found available")
_ATTRIBUTIONS = word_set("according source sources per via")


def with_names(mentions: list[Mention], evidence: Evidence) -> list[Mention]:
    return list(_merged([_named(mentions, place, evidence) for place in range(len(mentions))]))


def _at(mentions: list[Mention], place: int) -> Mention:
    return mentions[place] if 0 <= place < len(mentions) else _NOTHING


def _named(mentions: list[Mention], place: int, evidence: Evidence) -> Mention:
    mention = mentions[place]
    word = words.stem(mention.text)
    if _says_zero(mentions, place, evidence):
        return replace(mention, what=Amount(mention.text, mention.start, mention.end, Decimal(0), in_words=True))
    if _is_foreign(mention) and _narrows(mentions[max(0, place - 3) : place], word, evidence):
        return replace(mention, what=Group(mention.text))
    if not isinstance(mention.what, Group | Measure) and _picks_a_kind(mention, _at(mentions, place + 1), evidence):
        return replace(mention, what=Group(mention.text))
    if mention.what is not None or not mention.text[0].isalpha():
        return mention
    before, after = _at(mentions, place - 1), _at(mentions, place + 1)
    if word in ("returned", "yielded") and isinstance(after.what, Amount) and after.what.unit == units.PERCENT:
        return replace(mention, what=Measure(mention.text, (frozenset(),)))
    if word not in evidence.topic_words and (keys := evidence.aliases.get(word) or _places(word, evidence)):
        return replace(mention, what=group_of(mention.text, keys, evidence))
    if _is_known(word, evidence):
        return mention
    if mention.text[0].isupper() and (keys := {key for key in evidence.tickers if _abbreviates(key[0], mention.text)}):
        return replace(mention, what=group_of(mention.text, keys, evidence))
    if isinstance(before.what, Amount) and before.what.unit is None and mention.word.endswith("s"):
        return replace(mention, what=Measure(mention.text, (frozenset(),)))
    if after.kind == "open" and isinstance(_at(mentions, place + 2).what, Group):
        return mention
    attributed = any(other.word in _ATTRIBUTIONS for other in mentions[max(0, place - 4) : place])
    if not attributed and _names_something(mention, before, after, _at(mentions, place - 2), evidence):
        return replace(mention, what=Group(mention.text))
    return mention


def _says_zero(mentions: list[Mention], place: int, evidence: Evidence) -> bool:
    """The words "had no sales" state a figure, which a missing value does not support. "No sales data" states none."""
    before, word, noun, after = (_at(mentions, place + step) for step in (-1, 0, 1, 2))
    if word.word not in ("no", "nothing") or before.word not in _HAD:
        return False
    is_zero = (
        isinstance(noun.what, Measure) and after.word not in _RECORDS if word.word == "no" else before.word == "sold"
    )
    return is_zero and not any(payload.get("reason") == "no_rows" for payload in evidence.payloads)


def _picks_a_kind(mention: Mention, after: Mention, evidence: Evidence) -> bool:
    """Plain words that narrow all the same, as in "low priority" and "new users"."""
    if mention.word in ("low", "high", "medium"):
        return after.word in evidence.dimension_words
    return mention.word in ("new", "paid") and words.stem(after.text) in ("user", "customer", "client", "visitor")


def _places(adjective: str, evidence: Evidence) -> set[Key]:
    """The labels behind "European" or "northern"."""
    endings = ("n", "an", "ern", "ese") if len(adjective) > 4 else ()
    nouns = [adjective.removesuffix(ending) for ending in endings if adjective.endswith(ending)]
    return {key for noun in nouns for key in evidence.aliases.get(noun) or {(noun,)} & evidence.dimensions.keys()}


def _narrows(before: list[Mention], word: str, evidence: Evidence) -> bool:
    """As "from new customers" does, where "from orders" only says what the data is."""
    spelt = ["", "", *(mention.word for mention in before if mention.word not in DETERMINERS | {"all"})]
    return word not in evidence.topic_words if spelt[-1] == "from" else spelt[-2] == "from" and spelt[-1].isalpha()


def _is_known(word: str, evidence: Evidence) -> bool:
    endings = [ending for ending in ("ed", "ing", "er", "est") if word.endswith(ending)]
    roots = {word.removesuffix(ending) + e for ending in endings for e in ("", "e")}
    is_plain = word in words.PLAIN or (bool(roots & words.PLAIN) and word not in _DEPARTMENTS)
    is_adverb = word.endswith("ly") and word not in ("italy", "supply", "family", "assembly")
    return is_plain or is_adverb or word in evidence.topic_words or word in SCALES or bool(units.unit_named(word))


def _abbreviates(ticker: str, name: str) -> bool:
    """As NVDA does Nvidia. A different ticker is another asset, however alike."""
    letters = re.sub(r"(.)\1", r"\1", re.sub("[^a-z]", "", ticker))
    is_ticker = name.isupper() and len(name) <= 5
    return len(letters) > 2 and not is_ticker and re.match(".*?".join(letters[:6]), name.lower()[:30]) is not None


def _names_something(mention: Mention, before: Mention, after: Mention, earlier: Mention, evidence: Evidence) -> bool:
    qualifies = isinstance(after.what, Measure) or words.stem(after.text) in evidence.dimension_words | _KINDS
    acts = after.word in _VERBS or (after.kind in ("move", "rank") and not mention.word.endswith(("ed", "ing")))
    if mention.text[0].isupper():
        opens = before.what is FULL_STOP or before.word == ":"
        introduces = after.word in DETERMINERS or after.kind == "comma" or mention.word.endswith("ed")
        return not (opens and (introduces or (after.word in PREPOSITIONS and mention.word.endswith("ing"))))
    if mention.word.endswith("ed"):
        return qualifies and before.word in DETERMINERS | {"of", "from", "for"}
    governor = earlier if before.word in DETERMINERS else before
    described = before.word in ("a", "an") or (mention.word.endswith("ing") and not qualifies)
    return not described and (qualifies or acts or governor.word in ("in", "for", "from", "among", "at"))


_KINDS = words.name_words("region segment category product store channel division department team market country line")


def _merged(mentions: list[Mention]) -> Iterator[Mention]:
    """Join the words of one name or measure, and mark the groups that follow "excluding"."""
    held: list[Mention] = []
    for mention in mentions:
        last, what = _at(held, len(held) - 1), mention.what
        whole = Mention(last.start, mention.end, f"{last.text} {mention.text}")
        if isinstance(what, Measure) and last.word == "of" and _is_foreign(_at(held, len(held) - 2)):
            held.pop()
        elif isinstance(what, Measure) and isinstance(last.what, Measure):
            held[-1] = replace(whole, what=Measure(whole.text, last.what.meanings + what.meanings))
        elif isinstance(what, Group) and isinstance(last.what, Group) and (both := _one_group(last.what, what)):
            held[-1] = replace(whole, what=replace(both, name=whole.text))
        elif isinstance(what, Group) and _follows_exception(held):
            held.append(replace(mention, what=replace(what, excluded=True)))
        else:
            held.append(mention)
    return iter(held)


def _is_foreign(mention: Mention) -> bool:
    return isinstance(mention.what, Measure) and not all(mention.what.meanings)


def _one_group(first: Group, second: Group) -> Group | None:
    if not first.keys and not second.keys:
        return first
    return replace(first, keys=first.keys & second.keys) if first.keys & second.keys else None


def _follows_exception(held: list[Mention]) -> bool:
    for mention in reversed(held[-4:]):
        if mention.kind == "except" or isinstance(mention.what, Group):
            return mention.kind == "except" or (isinstance(mention.what, Group) and mention.what.excluded)
        if mention.what is not None and mention.word not in ("and", "or", ",") and mention.kind != "dimension":
            break
    return False
