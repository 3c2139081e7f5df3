"""Web search, for catalysts only. Hits are text, and the verifier takes no figure from text."""

from datetime import UTC, datetime
from urllib.parse import urlsplit

from grounding_kit import ConfigError, Payload, SourceUnreachable

SOURCE = "web search (ddgs)"
MOST_HITS = 5
SNIPPET_CHARACTERS = 200


def search_payload(query: str) -> Payload:
    hits = [_hit(result) for result in _search(query) if urlsplit(result.get("href", "")).hostname][:MOST_HITS]
    searched_on = datetime.now(UTC).date().isoformat()
    if not hits:
        return Payload.not_found("no_rows", "the search found nothing.", as_of=searched_on, data_source=SOURCE)
    headlines = " ".join(f'"{hit["title"]}" ({hit["domain"]}).' for hit in hits)
    return Payload(
        as_of=searched_on,
        data_source=SOURCE,
        hits=hits,
        summary=f"Search hits: {headlines}",
        notes=["Search hits are undated and unchecked, and are no source for a price."],
    )


def _search(query: str) -> list[dict[str, str]]:
    try:
        from ddgs import DDGS
        from ddgs.exceptions import DDGSException
    except ImportError as error:
        raise ConfigError("Web search needs the kit's `search` extra. Add it with: pip install ddgs") from error
    try:
        return DDGS().text(query, max_results=MOST_HITS, timelimit="m")
    except DDGSException as error:
        # ddgs raises for an empty result too, and only its wording tells that from a failure.
        if str(error).startswith("No results"):
            return []
        raise SourceUnreachable(f"The web search failed: {error}") from error


def _hit(result: dict[str, str]) -> dict[str, str]:
    return {
        "title": result.get("title", ""),
        "url": result["href"],
        "domain": (urlsplit(result["href"]).hostname or "").removeprefix("www."),
        "snippet": result.get("body", "")[:SNIPPET_CHARACTERS],
    }
