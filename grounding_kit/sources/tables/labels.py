"""The words that mark a total row, in the common European languages."""

import re

# Also run by DuckDB, so it keeps to what Python and RE2 read alike.
TOTAL_WORDS = (
    "(?:grand |sub[- ]?|sous[- ]|del|eind|tussen)?(?:total(?:s|e|es|i|t)?|totaux|totaal)|sum|summa|summe|suma"
    "|soma|somme|(?:zwischen|end|gesamt)summe|delsumma|gesamt|gesamtbetrag|(?:gesamt|teil)?ergebnis|insgesamt|zusammen|ensemble"
    "|razem|ogółem|celkem|spolu|összesen|yhteensä|i alt|ialt|ukupno|skupaj|toplam|итого|всего|разом|σύνολο"
    "|合计|合計|总计|小计|小計"
)
_WORD = re.compile(rf"(?<!\w)(?:{TOTAL_WORDS})(?!\w)", re.IGNORECASE)
_FILLER = re.compile(
    r"\b(?:g[eé]n[eé]rale?|geral|complessivo|parziale|overall|all|for|of|für|de|du|amount)\b", re.IGNORECASE
)
_SUMMARY = re.compile(
    r"\b(?:balance|\w*saldo|kontostand|solde|(?:brought|carried) forward|average|mean|durchschnitt|mittelwert|moyenne"
    r"|promedio)\b|^(?:(?:row|record) )?(?:count|rows|records|anzahl|min(?:imum)?|max(?:imum)?|median)\W*$",
    re.IGNORECASE,
)


OPENING_BALANCE = (
    "(opening|beginning|starting) balance|balance brought forward|anfangssaldo|alter kontostand|solde initial"
)
CLOSING_BALANCE = "(closing|ending) balance|balance carried forward|(end|schluss)saldo|neuer kontostand|solde final"


def is_total_label(cell: str) -> bool:
    return bool(_WORD.search(cell))


def subject_of(label: str) -> str:
    """What a label totals: `north` for `North Total`, and nothing for `Grand total:`."""
    return re.sub(r"^\W+|\W+$", "", _FILLER.sub("", _WORD.sub("", label))).casefold()


def is_summary_label(cell: str) -> bool:
    """A balance, average or count: no row of data, yet no sum of the rows either."""
    return bool(_SUMMARY.search(cell))
