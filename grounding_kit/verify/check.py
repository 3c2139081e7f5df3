"""Check a text against payloads, line by line."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import date
from typing import Any

from grounding_kit.errors import LimitExceeded
from grounding_kit.verify import words
from grounding_kit.verify.citations import citations, credited
from grounding_kit.verify.claims import Sentence
from grounding_kit.verify.clauses import Clause, sentences, split
from grounding_kit.verify.evidence import Evidence
from grounding_kit.verify.layout import Line, Piece, read_lines
from grounding_kit.verify.mentions import Group, Mention, read_labels, read_mentions
from grounding_kit.verify.names import with_names
from grounding_kit.verify.plain import blanked, plain
from grounding_kit.verify.statements import Context, Statement, read_sentence, topic
from grounding_kit.verify.subjects import ANYTHING, Subject
from grounding_kit.verify.verdict import Claim, Verdict
from grounding_kit.verify.wording import is_full_sentence
lazy from grounding_kit.payload import Payload

MAX_CHARACTERS = 1_000_000
MAX_SENTENCE_WORDS = 2_000
_SAYS_PARTIAL = re.compile(
    r"so far|to[ -]date|partial|incomplete|in progress|thus far|unfinished|provisional|running|stands|currently|"
    r"as[ _](?:of|at)|through|\b[ymq]td\b|(?:not|n't) (?:yet |a )?(?:over|complete|finished|full)|still|already|"
    r"first (?:\w+ days|half)|data (?:to|ends|runs|stops)|days \d+ ?(?:to|[-–]) ?\d|only covers"
    r"|covers only|up to|until",
    re.IGNORECASE,
)
_RANK_COLUMN = re.compile(r" *(?:#|no\.?|rank|position) *", re.IGNORECASE)


def verify(
    text: str, evidence: Iterable[Payload | Mapping[str, Any]], *, question: str = "", today: date | None = None
) -> Verdict:
    """Find each claim in the text, and the fact that supports it or the reason that none does.

    `question` lets the text repeat a figure in order to deny it. `today` places "last month"; without it, the latest
    `as_of` does.
    """
    claims = Reader(text, indexed(evidence, question, today)).claims()
    return Verdict(all(claim.supported for claim in claims), claims)


def indexed(evidence: Iterable[Payload | Mapping[str, Any]], question: str, today: date | None) -> Evidence:
    return Evidence([item if isinstance(item, Mapping) else item.to_dict() for item in evidence], question, today)


class Reader:
    """Walks a text, and carries what headings, lead-ins and table headers say down to the lines under them."""

    def __init__(
        self, text: str, evidence: Evidence, *, binding: Subject = ANYTHING, nearby: Subject = ANYTHING
    ) -> None:
        if len(text) > MAX_CHARACTERS:
            raise LimitExceeded(
                f"The text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}. Check it in parts."
            )
        self.text = text
        self.evidence = evidence
        self.says_partial = bool(_SAYS_PARTIAL.search(text))
        self.outline: list[tuple[tuple[int, int], Subject]] = [((-1, 0), binding)]
        self.columns: list[tuple[Piece, list[Statement]]] = []
        told = read_labels(f"{evidence.question}\n{text}", evidence) if evidence.has_filters else ()
        evidence.named_somewhere.update(*(mention.what.keys for mention in told if isinstance(mention.what, Group)))
        asked = next(sentences(self._mentions(plain(evidence.question[:500]))), [])
        self.nearby = nearby.within(topic(read_sentence(split(asked), Context())))

    def claims(self) -> list[Claim]:
        found = [claim for line in read_lines(self.text) for claim in self._line(line)]
        return sorted(found, key=lambda claim: claim.start)

    def _line(self, line: Line) -> Iterator[Claim]:
        # Prose ranks under any heading, and items and tables under the prose that leads into them.
        rank = {"heading": (0, line.depth), "prose": (1, 0), "item": (2, line.depth)}.get(line.kind, (2, 0))
        while self.outline[-1][0] >= rank:
            self.outline.pop()
        binding = self.outline[-1][1]
        if line.kind == "header":
            self.columns = [(piece, self._statements(piece)) for piece in line.pieces]
            for piece in filter(self._has_figure, line.pieces):
                yield from self.piece(piece, Context(binding))
        elif line.kind == "row":
            yield from self._row(line.pieces, binding)
        else:
            piece = line.pieces[0]
            is_title = line.kind == "heading" or piece.text.rstrip().endswith(":")
            outer_nearby = self.nearby
            yield from self.piece(piece, Context(binding, self.nearby), is_title=is_title)
            self.outline.append((rank, _binding(self.nearby, binding, is_title or line.kind == "item")))
            self.nearby = outer_nearby if line.kind == "item" else self.nearby

    def piece(self, piece: Piece, context: Context, *, is_title: bool = False) -> Iterator[Claim]:
        cited = list(citations(piece.text, self.evidence))
        text = blanked(piece.text, ((claim.start, claim.end) for claim in cited))
        found: list[Claim] = []
        figures_only = context.header is not None and text.strip().isdigit()
        for sentence in sentences(self._mentions(text, figures_only)):
            statements = read_sentence(self._clauses(sentence), context)
            has_figure = any(statement.clause.amounts for statement in statements)
            claims = Sentence(statements, text, context.header, self.evidence, self.says_partial).claims()
            only_announces = is_title and not has_figure and not is_full_sentence(sentence)
            found += [claim for claim in claims if claim.kind == "date" or not only_announces]
            outer = ANYTHING if is_title else replace(context.nearby, groups=(), against=None)
            self.nearby = topic(statements).within(outer)
            context = replace(context, nearby=self.nearby)
        for claim in [*credited(cited, found, text, self.evidence), *found]:
            start, end = piece.start + claim.start, piece.start + claim.end
            yield replace(claim, text=self.text[start:end], start=start, end=end)

    def _mentions(self, text: str, figures_only: bool = False) -> list[Mention]:
        return with_names(read_mentions(text, self.evidence, figures_only=figures_only), self.evidence)

    def _clauses(self, sentence: list[Mention]) -> list[Clause]:
        if len(sentence) > MAX_SENTENCE_WORDS:
            raise LimitExceeded(f"A sentence has more than {MAX_SENTENCE_WORDS:,} words. Break it into lines.")
        return split(sentence)

    def _statements(self, piece: Piece) -> list[Statement]:
        return read_sentence(self._clauses(self._mentions(piece.text)), Context())

    def _has_figure(self, piece: Piece) -> bool:
        return any(amount.value for statement in self._statements(piece) for amount in statement.clause.amounts)

    def _row(self, cells: list[Piece], binding: Subject) -> Iterator[Claim]:
        columns = [*self.columns, *[(Piece(0, ""), [])] * len(cells)]
        kept = [
            (cell, column)
            for cell, column in zip(cells, columns, strict=False)
            if not _RANK_COLUMN.fullmatch(column[0].text)
        ]
        names = [self._naming(cell, column[0], first=place == 0) for place, (cell, column) in enumerate(kept)]
        row_heads = [statement for statements in names for statement in statements]
        nearby = self.nearby
        for (cell, (title, column)), naming in zip(kept, names, strict=True):
            if not naming:
                written = " ".join([title.text, *(kept[0][0].text for _ in names[0][:1])])
                header = Clause(
                    "start", [m for statement in [*column, *row_heads] for m in statement.clause.mentions], written
                )
                subject = _cell_subject(_header_subject(column), _header_subject(row_heads).within(binding))
                yield from self.piece(cell, Context(subject, nearby, header))
        self.nearby = nearby

    def _naming(self, cell: Piece, title: Piece, *, first: bool) -> list[Statement]:
        """The cell's statements, if it says which row this is and states nothing."""
        is_dimension = bool(set(words.stems(title.text)) & self.evidence.dimension_words)
        if not first and not is_dimension and cell.text.strip().isdigit():
            return []
        statements = self._statements(cell)
        if any(statement.clause.amounts for statement in statements) or (
            not first and not is_dimension and not _names_row(statements)
        ):
            return []
        return statements


def _names_row(statements: list[Statement]) -> bool:
    subject = _header_subject(statements)
    if len(statements) != 1 or statements[0].clause.cue("move", "rank") or subject.as_ofs:
        return False
    return bool(subject.periods or subject.keys or (subject.measures and len(statements[0].clause.mentions) == 1))


def _header_subject(statements: list[Statement]) -> Subject:
    subject = Subject()
    for statement in statements:
        reading = statement.readings[0]
        is_other_side = statement.clause.opener == "pivot"
        subject = replace(subject, against=subject.against or reading) if is_other_side else reading.within(subject)
    return subject


def _cell_subject(column: Subject, row: Subject) -> Subject:
    """A column called Value leaves the measure to the row."""
    is_generic = row.measures and all(words.stem(measure.name) in words.GENERIC for measure in column.measures)
    return (replace(column, measures=()) if is_generic else column).within(row)


def _binding(said: Subject, outer: Subject, is_title: bool) -> Subject:
    """A title binds the lines under it, unless it names several things of a kind, as "AAPL and MSFT" does."""
    dimensions = [dimension for group in said.groups for dimension in group.dimensions]
    groups = said.groups if is_title and len(dimensions) == len(set(dimensions)) else outer.groups
    known = tuple(group for group in groups if group.keys)
    return replace(
        said,
        groups=known or groups,
        periods=said.periods if len(said.periods) == 1 else (),
        as_ofs=said.as_ofs if is_title else (),
        against=said.against if is_title else None,
    )
