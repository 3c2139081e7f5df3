"""Greetings and asides, such as "I have a call tomorrow", which are no part of the question."""

from grounding_kit.agent.question import english
from grounding_kit.agent.question.english import Cue
from grounding_kit.agent.question.mentions import Mention

_NARROWING = ("only", "just", "mean", "specifically", "focus", "filter", "limit", "restrict", "keep", "include")
_TURNS_TO_ASK = ("need", "want", "wondered", "wondering", "could", "can", "so")
_SPEAKS_OF_THE_ASKER = ("i", "my", "need", "it", "this", "asking", "asked", "wants", "thanks", "sorry")


def without_chatter(mentions: list[Mention]) -> list[Mention]:
    clauses: list[list[Mention]] = []
    for mention in mentions:
        word = mention.words[0]
        if not clauses or word.opens_sentence or word.before in (",", "-", "–", "—") or word.plain in _TURNS_TO_ASK:
            clauses.append([])
        clauses[-1].append(mention)
    kept = [clause for clause in clauses if not _is_chatter(clause)]
    if not any(mention.period for clause in kept for mention in clause):
        kept = [clause for clause in clauses if clause in kept or any(mention.period for mention in clause)]
    return [mention for clause in kept or clauses for mention in clause]


def _is_chatter(clause: list[Mention]) -> bool:
    if any(map(_bears_on_the_query, clause)):
        return False
    is_greeting = all(mention.plain in english.GREETINGS | english.FUNCTION_WORDS for mention in clause)
    is_aside = any(mention.words[0].plain in _SPEAKS_OF_THE_ASKER for mention in clause)
    # A bare "In the Nordics." narrows the question, but a whole sentence that names nothing in the data does not.
    opening = clause[0].words[0]
    is_sentence = opening.opens_sentence and len(clause) > 4 and opening.plain not in english.PREPOSITIONS
    return is_greeting or is_aside or is_sentence


def _bears_on_the_query(mention: Mention) -> bool:
    word = mention.words[0]
    names_data = not mention.is_neutral and (mention.values or mention.dimensions or word.is_name)
    asks = mention.cue is not None and mention.cue not in (Cue.WHO, Cue.WHEN, Cue.EACH)
    return bool(names_data or mention.metrics or asks or word.plain in _NARROWING or mention.roots & english.MEASURES)
