"""Text that repeats the evidence: links, headlines, file names, notes and errors."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from grounding_kit.verify import words
from grounding_kit.verify.evidence import Evidence, Hit, address
from grounding_kit.verify.plain import LINK, SENTENCE_END, blanked
from grounding_kit.verify.verdict import Claim

_QUOTED = re.compile(r'"(?P<quoted>[^"\n]{1,400})"|\[(?P<linked>[^\[\]\n]{1,400})\](?=\(http)')
_REPORTS = re.compile(r"\b(?:headlines?|article|story|news|titled|reports|wrote)\b", re.IGNORECASE)
_CODE = re.compile(r"^[ (]*(?:(?:notes?|warning|error|caveat|DATA_NOT_FOUND) *[:.-] *)+", re.IGNORECASE)
_HEADLINE_WORDS = 4


def citations(line: str, evidence: Evidence) -> Iterator[Claim]:
    """Their words are the evidence's own, so the caller reads no further claims in them."""
    for read in (_notes, _headlines, _links):
        claims = list(read(line, evidence))
        line = blanked(line, ((claim.start, claim.end) for claim in claims))
        yield from claims


def credited(cited: list[Claim], claims: list[Claim], line: str, evidence: Evidence) -> Iterator[Claim]:
    """A file that is named beside a sentence's figures must be the source of one of them."""
    ends = [stop.end() for stop in SENTENCE_END.finditer(line)] if cited else []
    sources: dict[int, set[str]] = defaultdict(set)
    for claim in claims:
        if claim.kind == "amount" and claim.payload is not None:
            sources[bisect(ends, claim.start)].add(str(evidence.payloads[claim.payload].get("data_source")))
    for claim in cited:
        used = sources[bisect(ends, claim.start)]
        is_source = claim.payload is not None and {"metric", "value"} <= evidence.payloads[claim.payload].keys()
        if claim.kind == "citation" and is_source and used and not any(claim.text in source for source in used):
            reason = f"These figures are from {', '.join(sorted(used))}."
            claim = replace(claim, supported=False, fact=None, payload=None, reason=reason)
        yield claim


def _notes(line: str, evidence: Evidence) -> Iterator[Claim]:
    if not evidence.notes:
        return
    ends = [0, *(stop.end() for stop in SENTENCE_END.finditer(line)), len(line)]
    for start, end in [(0, len(line)), *pairwise(ends)]:
        sentence = line[start:end]
        for wording in (sentence, _CODE.sub("", sentence)):
            if (payload := evidence.notes.get(words.stems(wording))) is not None:
                yield Claim(sentence.strip(), start, end, "note", True, "A payload says so.", payload=payload)
                if end - start == len(line):
                    return
                break


def _headlines(line: str, evidence: Evidence) -> Iterator[Claim]:
    cited = {address(link[0]) for link in LINK.finditer(line)}
    is_news = bool(evidence.hits or _REPORTS.search(line) or any("hits" in payload for payload in evidence.payloads))
    for found in _QUOTED.finditer(line):
        title = found["quoted"] or found["linked"]
        key = words.stems(title)
        hits = [
            hit
            for hit in evidence.hits
            if _is_from(key, hit.title) or (_is_from(key, hit.snippet) and not re.search(r"\d", title))
        ]
        if hits and (hit := next((hit for hit in hits if not cited or _is_cited(hit, cited)), None)):
            yield _quoting(hit, title, *found.span())
        elif hits:
            yield Claim(title, *found.span(), "citation", False, reason=f"That headline is from {hits[0].domain}.")
        elif is_news and len(key) >= _HEADLINE_WORDS and not (key in evidence.dimensions or LINK.fullmatch(title)):
            yield Claim(title, *found.span(), "citation", False, reason="No search hit has this headline.")
        else:
            continue
        line = blanked(line, [found.span()])
    for hit in evidence.hits:
        start = line.lower().find(hit.title.lower()) if hit.title and _is_cited(hit, cited) else -1
        if start >= 0:
            yield _quoting(hit, hit.title, start, start + len(hit.title))


def _quoting(hit: Hit, title: str, start: int, end: int) -> Claim:
    return Claim(title, start, end, "citation", True, f"{hit.title} ({hit.domain})", payload=hit.payload)


def _is_from(quoted: tuple[str, ...], text: str) -> bool:
    whole = words.stems(text)
    return bool(quoted) and (
        quoted == whole or (len(quoted) >= _HEADLINE_WORDS and f" {' '.join(quoted)} " in f" {' '.join(whole)} ")
    )


def _is_cited(hit: Hit, cited: set[str]) -> bool:
    return bool(cited & {address(hit.url), address(hit.url).partition("/")[0], address(hit.domain)})


def _links(line: str, evidence: Evidence) -> Iterator[Claim]:
    for found in LINK.finditer(line):
        if words.stems(found[0]) in evidence.dimensions:
            continue
        payload = evidence.links.get(address(found[0]))
        if payload is None:
            yield Claim(found[0], *found.span(), "citation", False, reason="No payload has this link or source.")
        else:
            yield Claim(found[0], *found.span(), "citation", True, "A payload names it.", payload=payload)
