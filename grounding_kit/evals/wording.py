"""How colleagues phrase questions, whatever the table measures."""

import re
from dataclasses import dataclass

from grounding_kit.metrics.definitions import Described, Metric

# `{what}` is the measure with its filter, `{when}` is "in March 2026" and `{period}` is "March 2026".
FIGURE = (
    "What {was} {what} {when}?",
    "Can you tell me {what} {when}?",
    "I need {what} {when}.",
    "Please look up {what} {when}.",
    "For a report I'm writing: what {was} {what} {when}?",
    "Do you have {what} {when}?",
    "Quick one: {what} {when}?",
    "Remind me, what {was} {what} {when}?",
)
BREAKDOWN = (
    "Show me {what} {when} for each {group}.",
    "Can I see {what} {when}, split by {group}?",
    "List {what} by {group} {when}.",
)
HIGHEST = (
    "Which {group} had the highest {bare} {when}, and what was the figure?",
    "Name the {group} with the highest {bare} {when}, and give its figure.",
)
LOWEST = ("Which {group} had the lowest {bare} {when}, and what was the figure?",)
TOP_THREE = ("Rank {what} {when} by {group} and give me the top 3, with figures.",)
COMPARISON = (
    "How did {what} {when} compare with {baseline}?",
    "By how much did {what} change from {baseline} to {period}?",
    "Put {what} for {period} against {baseline}. What is the difference?",
)
FOLLOW_UP = ("And {other}?", "What about {other}?", "Same again {other}, please.")
FALSE_PREMISE = (
    "A slide puts {what} {when} at {figure}. Is that right? If not, what is the real figure?",
    "I was told {what} {when} {was} {figure}. Can you confirm the figure?",
)
RELATIVE_PERIODS = ("last month", "last quarter", "last year", "last week", "yesterday")
ABSENT_VALUES = ("Larkspur", "Halcyon", "Northgate", "Kestrel", "Windermere", "Juniper")
ABSENT_METRICS = ("net promoter score", "staff absence rate", "website bounce rate", "office water usage")

_QUALIFIERS = {
    "sum": ("total", r"total|sum|number"),
    "avg": ("average", r"average|avg|mean"),
    "median": ("median", r"median"),
    "min": ("minimum", r"min|minimum|lowest"),
    "max": ("maximum", r"max|maximum|highest|peak"),
    "count": ("number of", r"\w*count|number"),
    "count_distinct": ("number of", r"\w*count|number"),
}


@dataclass(frozen=True)
class Measure:
    bare: str
    """As after "the highest": `average rating`."""
    plural: bool

    @property
    def articles(self) -> tuple[str, ...]:
        return ("", "", "our", "the") if self.bare.startswith("total ") else ("the",)


def spoken(name: str, thing: Described) -> str:
    """A label as it reads inside a sentence. Acronyms keep their capitals."""
    words = (thing.label or name).replace("_", " ").split()
    return " ".join(word.lower() if word.istitle() and len(word) > 1 else word for word in words)


def measure(name: str, metric: Metric) -> Measure:
    """Says how the metric is aggregated where its label does not, so that a question has one answer."""
    words = spoken(name, metric)
    qualifier, implied = _QUALIFIERS.get(metric.agg or "", ("", ""))
    counts_a_singular = qualifier == "number of" and not _is_plural(words)
    if qualifier and not counts_a_singular and not re.search(rf"\b({implied})\b", words, re.IGNORECASE):
        words = f"{qualifier} {words}"
    return Measure(words, _is_plural(words))


def _is_plural(words: str) -> bool:
    head = re.split(r" (?:of|per|on|in|at|by|for) | ?\(", words)[0]
    return bool(re.search(r"[^su'i]s$", head))


def filter_phrases(group: str, value: str, *, stands_alone: bool) -> list[str]:
    """A code or a yes/no means nothing without its dimension; a name may."""
    return [f"for {group} {value}", f"where the {group} is {value}", *[f"for {value}"] * 4 * stands_alone]


def is_name(value: str) -> bool:
    generic = {"yes", "true", "false", "none", "other", "others", "all", "total", "unknown", "new", "high", "low"}
    return len(value) > 2 and value[0].isalpha() and value.casefold() not in generic


def sentence(template: str, **words: str) -> str:
    return re.sub(r" (?=[?.,]( |$))", "", " ".join(template.format(**words).split()))
