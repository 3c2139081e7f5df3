"""Questions such as "and APAC?", which lean on the one before."""

from dataclasses import replace

from grounding_kit.agent.question import english
from grounding_kit.agent.question.english import Cue
from grounding_kit.agent.question.mentions import Kind, Sentence
from grounding_kit.agent.question.reading import Reading
from grounding_kit.agent.question.when import When

_CONTINUATIONS = ("and", "what about", "how about", "same", "now", "also", "only", "just", "but", "then", "ok")


def is_follow_up(sentence: Sentence) -> bool:
    text = " ".join(mention.plain for mention in sentence)
    if any(f"{text} ".startswith(f"{opening} ") for opening in _CONTINUATIONS):
        return True
    has_metric, has_period = bool(sentence.all(Kind.METRIC)), bool(sentence.all(Kind.PERIOD))
    # In a question that is whole, "it" and "that" are mere grammar: "Is it true that sales fell in May?"
    pronouns = ("there", "them") if has_metric and has_period else english.PRONOUNS
    if any(each.plain in pronouns and each.previous.plain not in ("were", "are", "is") for each in sentence):
        return True
    has_verb = any(mention.plain in ("did", "do", "was", "were") for mention in sentence)
    return not (has_metric or has_verb or asks_for_a_measure(sentence)) or (sentence.says(Cue.WHY) and not has_period)


def asks_for_a_measure(sentence: Sentence) -> bool:
    return sentence.says(Cue.HOW_MANY, Cue.AVERAGE, Cue.MEDIAN) or sentence.uses(english.LOSING | english.SPENDING)


def carry_over(reading: Reading, previous: Reading, sentence: Sentence) -> Reading:
    """What a follow-up names replaces its like; the rest stays."""
    new, old = reading.filters, previous.filters
    regrouped = {name for options in reading.shape.groups for name in options}
    replaced = {*new.where, *new.where_not, *regrouped}
    filters = replace(
        new,
        where={name: values for name, values in old.where.items() if name not in replaced} | new.where,
        where_not={name: values for name, values in old.where_not.items() if name not in replaced} | new.where_not,
        share_of=new.share_of or (old.share_of if not regrouped else None),
    )
    when = reading.when
    if sentence.says(Cue.VERSUS) and len(when.periods) == 1 and not when.compare and previous.when.periods:
        when = When(previous.when.periods, when.periods[0])
    elif not when.periods and not when.all_time:
        when = When(previous.when.periods, when.compare or previous.when.compare)
    keeps_shape = not reading.shape.groups and not any(options[0] in new.where for options in previous.shape.groups)
    shape = replace(previous.shape) if keeps_shape else reading.shape
    if keeps_shape and shape.groups and (cue := sentence.first(Cue.HIGHEST, Cue.LOWEST)):
        size = shape.top or shape.bottom or 1
        shape.top, shape.bottom = (size, None) if cue.says(Cue.HIGHEST) else (None, size)
    return replace(reading, filters=filters, when=when, shape=shape)
