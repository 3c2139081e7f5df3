"""The words that one source knows: its metrics, its dimensions and their values."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import combinations
from typing import NamedTuple

from grounding_kit.agent.question import english
from grounding_kit.agent.question.other_names import SAME_VALUE
from grounding_kit.agent.question.traits import Traits, traits_of
from grounding_kit.agent.question.words import name_words, phrase_key, plain_words, root
from grounding_kit.metrics.definitions import Described, Dimension, Metric
from grounding_kit.metrics.store import MetricStore
from grounding_kit.metrics.words import MONTH_NAMES

INDEXED_VALUES = 20_000
"""Of each dimension, the most frequent. Rarer ones are searched for when a question holds an unknown word."""
FEW_VALUES = 60
# Part of a name that has one of these is another thing: Virginia is not West Virginia.
_DISTINGUISHING = {"north", "south", "east", "west", "central", "new", "non", "not", "no"}
SUFFIXES = {"name", "id", "code", "number", "no", "title", "description"}


class Value(NamedTuple):
    dimension: str
    text: str


class Terms:
    """Finds metrics or dimensions by a whole term, or by one of its words."""

    def __init__(self, things: dict[str, Metric] | dict[str, Dimension]) -> None:
        self.roots: dict[str, set[str]] = {}
        self.plain_roots: dict[str, set[str]] = {}
        """Of the terms that are a single word."""
        self.words: set[str] = set()
        self.initials: dict[str, list[str]] = {}
        self._whole: dict[str, dict[str, int]] = defaultdict(dict)
        for name, thing in things.items():
            terms = list(_terms(name, thing, thing.column))
            self.words.update(word for _, words in terms for word in words)
            self.roots[name] = {root(word) for _, words in terms for word in words} - english.FUNCTION_WORDS
            self.plain_roots[name] = {root(words[0]) for _, words in terms if len(words) == 1}
            for rank, words in terms:
                self._whole[phrase_key(words)].setdefault(name, rank)
                self.initials.setdefault(_initials(words), [name])

    def named(self, key: str) -> list[str]:
        """A name or label outranks a column, which outranks a synonym."""
        ranks = self._whole.get(key, {})
        return [name for name, rank in ranks.items() if rank == min(ranks.values())]

    def holding(self, roots: Iterable[str]) -> list[str]:
        wanted = set(roots)
        return [name for name, own in self.roots.items() if own & wanted]


def _terms(name: str, thing: Described, column: str | None) -> Iterable[tuple[int, list[str]]]:
    spellings = [(0, name), (0, thing.label), (2, column), *((3, synonym) for synonym in thing.synonyms)]
    for rank, spelling in spellings:
        if words := name_words(spelling or ""):
            yield rank, words
        if len(words) > 1 and words[-1] in SUFFIXES and isinstance(thing, Dimension):
            yield rank + (1 if words[-1] == "name" else 4), words[:-1]
        telling = [word for word in words if root(word) not in english.EMPTY_IN_A_NAME]
        if telling and isinstance(thing, Metric):
            yield 5, telling  # `cost` of `total cost usd`.
        # `lead time` of `average lead time days`.
        for start, end in combinations(range(len(words) + 1), 2) if rank == 0 else ():
            if 1 < end - start < len(words) and not {words[start], words[end - 1]} & english.FUNCTION_WORDS:
                yield 6, words[start:end]


def _initials(words: list[str]) -> str:
    return "".join(word[0] for word in words if word not in english.FUNCTION_WORDS) or "?"


class Vocabulary:
    def __init__(self, store: MetricStore, source: str) -> None:
        definitions = store.definitions
        self.store = store
        self.source = source
        self.metrics = {name: it for name, it in definitions.metrics.items() if definitions.source_of(name) == source}
        self.dimensions = definitions.sources[source].dimensions
        self.metric_terms = Terms(self.metrics)
        self.dimension_terms = Terms(self.dimensions)
        self.traits = self._traits()
        self.own_roots = self._subject_roots()
        self.sizes: dict[str, int] = {}
        self.initials: dict[str, list[Value]] = defaultdict(list)
        self._values: dict[str, list[Value]] = defaultdict(list)
        self._by_root: dict[str, list[tuple[Value, list[str]]]] = defaultdict(list)
        for name, dimension in self.dimensions.items():
            stored = store.values(source, name, limit=INDEXED_VALUES)
            self.sizes[name] = len(stored)
            self._learn(name, stored)
            for alias, text in dimension.aliases.items():
                self._values[phrase_key(plain_words(alias))].append(Value(name, text))

    def values(self, key: str) -> list[Value]:
        return next((self._values[same] for same in [key, *SAME_VALUE.get(key, [])] if same in self._values), [])

    def values_holding(self, words: Sequence[str], *, few_only: bool) -> list[Value]:
        """Values of which these words are a part: any part where a dimension has few values, or else the start."""
        roots = [root(word) for word in words]
        few, many = [], []
        for value, own in self._by_root.get(roots[0], []):
            if self.sizes[value.dimension] > FEW_VALUES:
                many += [value] if phrase_key(own[: len(words)]) == phrase_key(words) else []
            elif set(roots) <= set(map(root, own)) and not _DISTINGUISHING & (set(own) - set(words) - set(roots)):
                few.append(value)
        return few or ([] if few_only else many)

    @cached_property
    def profits(self) -> list[str]:
        """`income` may be a word for revenue too, and then names no profit."""
        named = self.metric_terms.holding(english.PROFIT_NAMES)
        return [name for name in named if not self.metric_terms.plain_roots[name] & english.REVENUE_NAMES]

    def search(self, phrase: str) -> bool:
        """Whether a dimension too large to index holds values like this, which are now known."""
        large = [name for name, size in self.sizes.items() if size == INDEXED_VALUES]
        return any([self._learn(name, self.store.values(self.source, name, search=phrase, limit=5)) for name in large])  # noqa: C419

    @cached_property
    def spellings(self) -> list[str]:
        """What a mistyped word may have been."""
        in_values = {word for entries in self._by_root.values() for _, words in entries for word in words}
        known = in_values | self.metric_terms.words | self.dimension_terms.words
        return sorted(filter(str.isalpha, known | {month.lower() for month in MONTH_NAMES} | set(english.GRAINS)))

    def _traits(self) -> dict[str, Traits]:
        roots, has_quantities = self.metric_terms.roots, bool(self.metric_terms.holding(english.QUANTITIES))
        return {
            name: traits_of(name, metric, self.store.unit(name), roots[name], has_quantities=has_quantities)
            for name, metric in self.metrics.items()
        }

    def _subject_roots(self) -> set[str]:
        """Words for what the whole source is about, which therefore narrow nothing: its name and its units."""
        units = " ".join(self.store.unit(name) or "" for name in self.metrics)
        energy = "power energy electricity" if re.search(r"\b[kMGT]?Wh?\b", units) else ""
        in_name = set(map(root, name_words(self.source))).difference(*self.metric_terms.roots.values())
        return (in_name | set(map(root, name_words(f"{units} {energy}")))) - english.MEASURES

    def _learn(self, dimension: str, stored: Iterable[str]) -> bool:
        learnt = False
        for text in stored:
            value, words = Value(dimension, text), plain_words(text)
            if words and value not in (same := self._values[phrase_key(words)]):
                same.append(value)
                learnt = True
                few = self.sizes[dimension] <= FEW_VALUES
                if few:
                    for aside in re.findall(r"\((.+?)\)", text):  # US West (Oregon)
                        self._values[phrase_key(plain_words(aside))].append(value)
                    self.initials[_initials(words)].append(value)
                for word in set(words if few else words[:1]):
                    self._by_root[root(word)].append((value, words))
        return learnt


def vocabularies(store: MetricStore) -> list[Vocabulary]:
    """One for each source that has metrics, kept until the data changes."""
    return _vocabularies(store, store.fingerprint())


@lru_cache(maxsize=4)
def _vocabularies(store: MetricStore, fingerprint: str) -> list[Vocabulary]:
    sources = dict.fromkeys(map(store.definitions.source_of, store.definitions.metrics))
    return [Vocabulary(store, source) for source in sources]
