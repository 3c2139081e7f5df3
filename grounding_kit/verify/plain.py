"""Text with its markup taken out and every character left in its place."""

import re
from collections.abc import Iterable

from grounding_kit.verify.amounts import Amount, scan_amounts
from grounding_kit.verify.dates import TIME_OF_DAY, scan_dates

BLANK = "\0"
LIST_MARKER = re.compile(r"^[ \t>]*(?:[-*+•]|(?:#+ )?\**\(?\d{1,3}[.)]\**)[ \t]+(?=\S)", re.MULTILINE)
LINK = re.compile(
    r"https?://[^\s<>()\[\]\"|]*[^\s<>()\[\]\"|.,;:!?']"
    r"|(?<![\w.-])(?:[\w-]{1,63}\.){1,5}"
    r"(?:com|org|net|io|gov|edu|news|info|example|co|uk|csv|tsv|xlsx?|ods|db|sqlite3?|duckdb|parquet|json)\b"
    r"(?:/[^\s<>()\[\]\"|]*[^\s<>()\[\]\"|.,;:!?'])?"
)
SENTENCE_END = re.compile(
    r"(?<!\bvs)(?<!\be\.g)(?<!\bi\.e)(?<!pprox)(?<!prev)(?<!excl)(?<!\b[A-Z])(?<!\bNo)[.!?][\"')]{0,3} ++(?![a-z]{2})"
)
_LOOKALIKES = str.maketrans("\u00a0\u202f\u2009\t\r*`−‑’‘“”％", "       --''\"\"%", "")
_INVISIBLE = re.compile(
    r"(?i:(?<=gain)|(?<=profit))/\(?[Ll]oss\)?"  # A column of either sign.
    r"|(?<![^\W_])_{1,3}|_{1,3}(?![^\W_])|</?[a-z]{1,6} ?/?>|\\(?=[$|_.#-])|\[\^?\d{1,2}\]"
)


def plain(text: str) -> str:
    return _INVISIBLE.sub(lambda found: " " * len(found[0]), text.translate(_LOOKALIKES))


def blanked(text: str, spans: Iterable[tuple[int, int]], filler: str = BLANK) -> str:
    characters: list[str] = []
    for start, end in spans:
        characters = characters or list(text)
        characters[start:end] = filler * (end - start)
    return "".join(characters) or text


def find_amounts(text: str) -> list[Amount]:
    """The amounts that a text states. List markers, dates, links and names that hold digits are none."""
    rest = plain(blanked(text, (marker.span() for marker in LIST_MARKER.finditer(text)), " "))
    rest = blanked(rest, (link.span() for link in LINK.finditer(rest)))
    rest = blanked(rest, (mention[:2] for mention in scan_dates(rest)))
    rest = blanked(rest, (clock.span() for clock in TIME_OF_DAY.finditer(rest)))
    return [amount for amount in scan_amounts(rest) if not is_figure_of_speech(amount, rest)]


def is_figure_of_speech(amount: Amount, text: str) -> bool:
    """As in "one of them", "the top 3" and "a 50-day average"."""
    before = text[max(0, amount.start - 8) : amount.start].lower()
    if amount.unit is None and re.search(r"(?:\b(?:top|bottom|no\.|rank|ranked|step|s&p|http) |#)$", before):
        return amount.value < 1000
    if re.fullmatch(r"\w+-(?:day|week|month|year|hour)", amount.text, re.IGNORECASE):
        return True
    return amount.text.lower() == "one"
